package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/attrs"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A PodActivity is a routine step in the life of a pod or its containers, as the kubelet sees it.
// All but PodAdmitting and PodMounting need verbosity 2.
//
//	"SyncLoop ADD" source="api" pods=["shop/web-0"]
//	"Generic (PLEG): container finished" podID="1b2c" containerID="9f3e" exitCode=1
//	Killing container "docker://9f3e" with a 30 second grace period
type PodActivity struct {
	_      struct{}
	Action PodAction
	Pod    Pod
	// Others holds up to 1,024 further pods that were added, deleted or removed at once.
	Others []Pod `attr:",list=pods"`
	// Container is the name, which only PodContainerStopping has. ContainerID can be that of the sandbox.
	Container, ContainerID kubelog.Text
	ExitCode               int           `attr:",if=hasExitCode()"`
	GracePeriod            time.Duration // of PodContainerStopping
}

func (p *PodActivity) hasExitCode() bool { return p.Action == PodContainerExited }

// A PodAction is what happened in a [PodActivity].
type PodAction string

// The actions of a [PodActivity].
const (
	PodAdded     PodAction = "added" // a kubelet that starts again says so of all its pods
	PodAdmitting PodAction = "admitting"
	PodMounting  PodAction = "mounting" // once for each volume
	PodDeleting  PodAction = "deleting"
	PodRemoved   PodAction = "removed" // it is gone from the API

	PodContainerStarted  PodAction = "container_started"
	PodContainerStopping PodAction = "container_stopping"
	PodContainerExited   PodAction = "container_exited" // with its code
	PodContainerDied     PodAction = "container_died"   // the same, as an event for the pod
)

// pods is a list of pods as [kubelog.Attrs].
type pods []Pod

func (all *pods) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	for i := range *all {
		dst = append(dst, kubelog.GroupAttr("", (*podAttrs)(&(*all)[i])))
	}
	return dst
}

type podAttrs Pod

func (p *podAttrs) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	list := attrs.List(dst)
	list.Text("namespace", p.Namespace)
	list.Text("name", p.Name)
	list.Text("uid", p.UID)
	return list
}

const maxOtherPods = 1 << 10

var activityWordings = phrase.NewTable(map[string]PodAction{
	"SyncLoop ADD": PodAdded, "SyncLoop (ADD, ": PodAdded,
	"SyncLoop DELETE": PodDeleting, "SyncLoop (DELETE, ": PodDeleting,
	"SyncLoop REMOVE": PodRemoved, "SyncLoop (REMOVE, ": PodRemoved,

	"Topology Admit Handler": PodAdmitting,
	"operationExecutor.VerifyControllerAttachedVolume started for volume ": PodMounting,

	"SyncLoop (PLEG): ":                  PodContainerStarted, // or died
	"Killing container ":                 PodContainerStopping,
	"Generic (PLEG): container finished": PodContainerExited,
})

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *PodActivity) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := activityWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	found := PodActivity{Action: action, Pod: podInFields(e)}
	switch action {
	case PodAdmitting:
		found.Pod.Namespace, found.Pod.Name = c.Text("podNamespace"), c.Text("podName")
	case PodMounting:
		c.Past(`") pod "`)
		found.Pod.Name = c.Until(`" (UID: "`)
		found.Pod.UID = c.Until(`")`)
	case PodContainerStarted:
		found.readPLEGEvent(&c)
	case PodContainerStopping:
		found.readStopping(&c)
	case PodContainerExited:
		found.Pod.UID = c.Text("podID")
		found.ContainerID = c.Text("containerID")
		found.ExitCode = int(int32(c.Field("exitCode").Int()))
	default:
		found.readPods(&c, e.Fields.Get("pods"))
	}
	if found.Action == "" || len(found.Pod.Name)+len(found.ContainerID) == 0 {
		return kubelog.ErrFormat
	}
	*p = found
	return c.Err
}

// readPods reads ["shop/a","shop/b"] or [shop/a shop/b], or in printf text "a_shop(1b2c), b_shop(3d4e)".
func (p *PodActivity) readPods(c *cursor.Cursor, list kubelog.Value) {
	if list.Kind() == kubelog.KindArray {
		for elem := range list.Elems() {
			p.addPod(c, podInValue(elem))
		}
		return
	}
	text := list.Text()
	if c.Past(`): "`) {
		text = c.Tail()
	}
	for elem := range bytes.FieldsSeq(text) {
		p.addPod(c, podInValue(kubelog.StringValue(bytes.Trim(elem, `[]",`))))
	}
}

func (p *PodActivity) addPod(c *cursor.Cursor, pod Pod) {
	switch {
	case len(p.Pod.Name) == 0:
		p.Pod = pod
	case len(p.Others) < maxOtherPods:
		p.Others = arena.Append(c.Arena(), p.Others, pod)
	}
}

// readPLEGEvent reads an event in any of its spellings:
//
//	&pleg.PodLifecycleEvent{ID:"1b2c", Type:"ContainerDied", Data:"9f3e"}
//	&{ID:1b2c Type:ContainerDied Data:9f3e}
//	{"ID":"1b2c","Type":"ContainerDied","Data":"9f3e"}
func (p *PodActivity) readPLEGEvent(c *cursor.Cursor) {
	event := c.Text("event")
	if c.Skip(`"`) {
		p.Pod = podInText(c.Until(`", event: `))
		event = c.Tail()
	}
	p.Pod.UID = wordAfter(event, "ID")
	p.ContainerID = wordAfter(event, "Data")
	switch string(wordAfter(event, "Type")) {
	case "ContainerStarted":
	case "ContainerDied":
		p.Action = PodContainerDied
	default:
		p.Action = ""
	}
}

var idBytes = word.NewClass(word.Upper + word.Lower + word.Digits + "-")

// wordAfter returns the value of a key in a struct, whether Go has printed that as JSON or not.
func wordAfter(text []byte, key string) kubelog.Text {
	at := cursor.Index(text, key)
	if at < 0 {
		return nil
	}
	value := bytes.TrimLeft(text[at+len(key):], `": `)
	return decode.Clip(value[:idBytes.Span(value)])
}

func (p *PodActivity) readStopping(c *cursor.Cursor) {
	switch {
	case string(c.Rest) == "with a grace period":
		p.Container = c.Text("containerName")
		p.ContainerID = withoutRuntime(c.Text("containerID"))
		p.GracePeriod = time.Duration(c.Field("gracePeriod").Small()) * time.Second
	case c.Skip(`"`) && word.HasSuffix(c.Rest, " second grace period"):
		p.ContainerID = withoutRuntime(c.Until(`" with `))
		c.Skip("a ")
		p.GracePeriod = time.Duration(c.Next("grace period").Small()) * time.Second
	default:
		p.Action = ""
	}
}
