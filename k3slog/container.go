package k3slog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/klog"
)

// A Container is a step in the life of a container, in the log of containerd or CRI-O, or the
// kernel's word that one ran out of memory.
//
//	CreateContainer within sandbox "7a1d" for &ContainerMetadata{Name:web,Attempt:2,} returns container id "9f3e"
//	received exit event container_id:"9f3e" id:"9f3e" pid:812 exit_status:1 exited_at:{seconds:1741338902}
//	Created container 9f3e: shop/web-0/web
//
// Most steps have only the ID. ContainerCreated ties that to a name, and to a [Sandbox] or a pod.
type Container struct {
	_      struct{}
	Action ContainerAction
	// Pod has the names in CRI-O's lines, and the UID in the kernel's.
	Pod  klog.Pod
	Name kubelog.Text `attr:"container"`
	// ID can be that of a sandbox, for ContainerExited.
	ID        kubelog.Text `attr:"container_id"`
	SandboxID kubelog.Text
	// Attempt counts the earlier containers of that name in the pod. Only containerd logs it.
	Attempt int
	// ExitCode is that of ContainerExited, which CRI-O and the first releases of containerd 1.6 and 1.7 do not log.
	ExitCode    int           `attr:",if=hasExitCode()"`
	GracePeriod time.Duration // of ContainerStopping
	Error       kubelog.Text
}

func (r *Container) hasExitCode() bool { return r.Action == ContainerExited }

// A ContainerAction is what happened in a [Container] record.
type ContainerAction string

// The actions of a [Container] record.
const (
	ContainerCreating   ContainerAction = "creating"
	ContainerCreated    ContainerAction = "created"
	ContainerStarting   ContainerAction = "starting"
	ContainerStarted    ContainerAction = "started"
	ContainerFailed     ContainerAction = "failed" // to be created or to start
	ContainerStopping   ContainerAction = "stopping"
	ContainerStopped    ContainerAction = "stopped"
	ContainerStopFailed ContainerAction = "stop_failed"
	ContainerKilled     ContainerAction = "killed" // as its grace period ran out, or was 0
	ContainerExited     ContainerAction = "exited"
	ContainerOOM        ContainerAction = "oom" // one of its processes was killed for lack of memory
)

// A containerWording is the start of a message, and what follows it.
type containerWording struct {
	action ContainerAction
	shape  containerShape
}

type containerShape uint8

const (
	containerdCreate  containerShape = iota // SANDBOX" for METADATA
	containerdRequest                       // ID" and how it ended
	containerdEvent                         // a protobuf message
	crioDescription                         // NAMESPACE/POD/CONTAINER
	crioID                                  // ID, and maybe ": " and a description
	crioError
	kernelCgroup
)

var (
	containerWordings = phrase.NewTable(map[string]containerWording{
		`CreateContainer within sandbox "`: {ContainerCreating, containerdCreate},
		`StartContainer for "`:             {ContainerStarting, containerdRequest},
		`StopContainer for "`:              {ContainerStopping, containerdRequest},
		`Kill container "`:                 {ContainerKilled, containerdRequest},
		"received exit event ":             {ContainerExited, containerdEvent},
		"received container exit event ":   {ContainerExited, containerdEvent},
		"TaskExit event ":                  {ContainerExited, containerdEvent},
		"TaskOOM event ":                   {ContainerOOM, containerdEvent},

		"Creating container: ":             {ContainerCreating, crioDescription},
		"Attempting to create container: ": {ContainerCreating, crioDescription},
		"Created container ":               {ContainerCreated, crioID},
		"Starting container: ":             {ContainerStarting, crioID},
		"Started container":                {ContainerStarted, crioID},
		"Stopping container: ":             {ContainerStopping, crioID},
		"Stopping container ":              {ContainerKilled, crioID},
		"Stopped container ":               {ContainerStopped, crioID},
		"Container creation error: ":       {ContainerFailed, crioError},

		"oom-kill:constraint=": {ContainerOOM, kernelCgroup},
		"Task in /":            {ContainerOOM, kernelCgroup},
	})
	containerCues = catalog.Cues{FirstBytes: "[", Start: containerWordings.Phrases()}
)

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *Container) Parse(e *kubelog.Event) error {
	message := kernelMessage(e)
	w, n := containerWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	found := Container{Action: w.action, Error: c.ErrorField()}
	switch w.shape {
	case containerdCreate:
		found.readCreate(&c)
	case containerdRequest:
		found.readRequest(&c)
	case containerdEvent:
		found.readEvent(&c)
	case crioDescription:
		found.Pod, found.Name = described(c.Tail())
	case crioID:
		found.readCRIO(&c)
	case crioError:
		found.Error = decode.Clip(bytes.TrimSpace(c.Rest))
	case kernelCgroup:
		found.readCgroup(&c)
	}
	if len(found.ID)+len(found.Name)+len(found.Pod.UID) == 0 && w.shape != crioError {
		return kubelog.ErrFormat
	}
	*r = found
	return c.Err
}

func (r *Container) readCreate(c *cursor.Cursor) {
	r.SandboxID = c.Until(`" for `)
	r.Name = protoField(c.Rest, "Name", "name")
	r.Attempt = protoNumber(c, "Attempt", "attempt")
	switch {
	case c.Past(` returns container id "`):
		r.Action = ContainerCreated
		r.ID = c.Until(`"`)
	case word.HasSuffix(c.Rest, " failed"):
		r.Action = ContainerFailed
	}
}

func (r *Container) readRequest(c *cursor.Cursor) {
	r.ID = c.Until(`"`)
	switch {
	case c.Skip(" with timeout "):
		r.GracePeriod = time.Duration(c.Next("timeout").Small()) * time.Second
	case r.Action == ContainerStarting:
		r.Action = byOutcome(c.Rest, ContainerStarting, ContainerStarted, ContainerFailed)
	case r.Action == ContainerStopping:
		r.Action = byOutcome(c.Rest, ContainerStopping, ContainerStopped, ContainerStopFailed)
	}
}

// readEvent leaves the ID empty for the end of an exec, such as a probe's, which has an id of its own.
func (r *Container) readEvent(c *cursor.Cursor) {
	id := protoField(c.Rest, "ContainerID", "container_id")
	if r.Action == ContainerOOM || id.Equal(protoField(c.Rest, "ID", "id")) {
		r.ID = id
	}
	r.ExitCode = protoNumber(c, "ExitStatus", "exit_status")
}

var hexDigits = word.NewClass(word.Digits + "abcdef")

// minIDLength is that of the short form in which tools print an id.
const minIDLength = 12

// readCRIO leaves the ID empty for the lines of other programs that start with the same words.
func (r *Container) readCRIO(c *cursor.Cursor) {
	if len(c.Rest) == 0 {
		r.ID, r.SandboxID = c.Text("containerID"), c.Text("sandboxID")
		r.Pod, r.Name = described(c.Text("description"))
		return
	}
	c.Skip(" ")
	n := hexDigits.Span(c.Rest)
	id := decode.Clip(c.Rest[:n])
	c.Rest = c.Rest[n:]
	if n < minIDLength || (r.Action == ContainerKilled && !c.Skip(" with stop signal timed out")) {
		return
	}
	r.ID = id
	switch {
	case r.Action == ContainerKilled:
	case c.Skip(": "):
		r.Pod, r.Name = described(c.Tail())
	case c.Skip(" (timeout: "):
		r.GracePeriod = c.Next("timeout").Duration()
	}
}

// readCgroup finds the pod and the container in the path of the victim's cgroup:
//
//	/kubepods/burstable/podUID/ID
//	/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-podUID.slice/cri-containerd-ID.scope
//
// In the second, the UID has underscores for its dashes.
func (r *Container) readCgroup(c *cursor.Cursor) {
	c.Past("task_memcg=")
	c.Rest = c.Rest[:word.IndexEither(c.Rest, 0, ',', ' ')]
	if !c.Past("kubepods") || (!c.Past("/pod") && !c.Past("-pod")) {
		return
	}
	n := uidBytes.Span(c.Rest)
	r.Pod.UID = c.Arena().Copy(c.Rest[:n])
	for i, b := range r.Pod.UID {
		if b == '_' {
			r.Pod.UID[i] = '-'
		}
	}
	for rest := c.Rest[n:]; len(rest) > 0; rest = rest[max(n, 1):] {
		n = hexDigits.Span(rest)
		if n >= minIDLength {
			r.ID = decode.Clip(rest[:n])
		}
	}
}

var uidBytes = word.NewClass(word.Digits + "abcdef-_")
