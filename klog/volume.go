package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A VolumeFailure is a volume that could not be attached, mounted or taken away. It is tried again.
//
//	Operation for "KEY" failed. No retries permitted until TIME. Error: MountVolume.SetUp failed for volume "config" (UniqueName: "NAME") pod "web-0" (UID: "1b2c") : ERROR
//	"Unable to attach or mount volumes for pod; skipping pod" err="unmounted volumes=[config], ..." pod="shop/web-0"
//
// A healthy pod can have a few of these as it starts.
type VolumeFailure struct {
	_      struct{}
	Action VolumeAction
	// Operation is as logged, such as "MountVolume.SetUp" or "AttachVolume.Attach", or empty.
	Operation string
	// Volume is a name in the pod, or that of a PersistentVolume. For VolumeGaveUp it has all that
	// are not mounted, with spaces between them.
	Volume kubelog.Text
	// Pod has no Namespace but for VolumeGaveUp. An attachment names a Node instead.
	Pod   Pod
	Node  kubelog.Text
	Error kubelog.Text
}

// A VolumeAction is what failed in a [VolumeFailure].
type VolumeAction string

// The actions of a [VolumeFailure].
const (
	VolumeMount   VolumeAction = "mount" // also the kubelet's wait for an attachment
	VolumeUnmount VolumeAction = "unmount"
	VolumeAttach  VolumeAction = "attach"
	VolumeDetach  VolumeAction = "detach"
	VolumeGaveUp  VolumeAction = "gave_up" // the pod has waited two minutes, and its sync starts again
)

var (
	volumeWordings = phrase.NewTable(map[string]VolumeAction{
		`Operation for "`: VolumeMount, // or as its error says
		"Unable to attach or mount volumes for pod": VolumeGaveUp,
		"Unable to mount volumes for pod":           VolumeGaveUp,
	})
	volumeOperations = phrase.NewTable(map[string]VolumeAction{
		"UnmountVolume": VolumeUnmount, "UnmountDevice": VolumeUnmount, "UnmapVolume": VolumeUnmount, "UnmapDevice": VolumeUnmount,
		"AttachVolume": VolumeAttach, "DetachVolume": VolumeDetach,
	})
)

// Parse fills in v from e, or returns [kubelog.ErrFormat] for another kind of event.
func (v *VolumeFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := volumeWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	if action == VolumeGaveUp {
		v.readGaveUp(e, &c)
		return c.Err
	}
	if !c.Past("). Error: ") {
		return kubelog.ErrFormat
	}
	if word.HasPrefix(c.Rest, `"`) { // up to 1.20
		c.Rest = c.Next("error").Quoted()
	}
	what := c.Until(` for volume "`)
	if len(c.Rest) == 0 {
		return kubelog.ErrFormat
	}
	v.readOperation(what, &c)
	return c.Err
}

// readOperation reads what follows the words before the volume's name.
func (v *VolumeFailure) readOperation(what kubelog.Text, c *cursor.Cursor) {
	*v = VolumeFailure{Action: VolumeMount, Volume: c.Until(`" (UniqueName: "`), Error: what}
	if action, n := volumeOperations.Match(what); n > 0 {
		v.Action = action
	}
	if operation, rest := cursor.SplitFirstWord(what); word.HasPrefix(rest, "failed") {
		v.Operation = intern.String(operation)
	}
	c.Until(`") `)
	switch {
	case c.Skip(`pod "`):
		name := c.Until(`" (UID: "`)
		v.Pod.UID = c.Until(`")`)
		if !name.Equal(v.Pod.UID) { // as it is once the pod is gone
			v.Pod.Name = name
		}
	case c.Skip(`from node "`), c.Skip(`on node "`):
		v.Node = c.Until(`"`)
	}
	if c.Past(": ") {
		v.Error = c.Tail()
	}
}

func (v *VolumeFailure) readGaveUp(e *kubelog.Event, c *cursor.Cursor) {
	*v = VolumeFailure{Action: VolumeGaveUp, Pod: podInFields(e), Error: c.ErrorField()}
	if c.Skip(` "`) {
		v.Pod = podInText(c.Until(`": `))
		c.TrimSuffix("; skipping pod")
		v.Error = c.Tail()
	}
	c.Need("pod", v.Pod.Name)
	c.Rest = v.Error
	if c.Past("unmounted volumes=[") {
		v.Volume = c.Until("]")
	}
}
