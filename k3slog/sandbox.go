package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/klog"
)

// A Sandbox is a step in the life of a pod's sandbox, which holds its network, in the log of
// containerd or CRI-O. Its SandboxStarted is the line that ties a pod to the runtime's ids.
//
//	RunPodSandbox for &PodSandboxMetadata{Name:web-0,Uid:1b2c,Namespace:shop,Attempt:0,} returns sandbox id "7a1d"
//	Ran pod sandbox 7a1d with infra container: shop/web-0/POD
type Sandbox struct {
	_      struct{}
	Action SandboxAction
	// Pod is empty for the steps of a stop. CRI-O logs no UID.
	Pod klog.Pod
	// ID is empty until it has started.
	ID kubelog.Text `attr:"sandbox_id"`
	// Attempt counts the pod's earlier sandboxes. Only containerd logs it.
	Attempt int
	Error   kubelog.Text
}

// A SandboxAction is what happened in a [Sandbox] record.
type SandboxAction string

// The actions of a [Sandbox] record.
const (
	SandboxStarting   SandboxAction = "starting"
	SandboxStarted    SandboxAction = "started"
	SandboxFailed     SandboxAction = "failed" // to start
	SandboxStopping   SandboxAction = "stopping"
	SandboxStopped    SandboxAction = "stopped"
	SandboxStopFailed SandboxAction = "stop_failed"
)

// A sandboxWording is the start of a message, and the way to read the rest.
type sandboxWording struct {
	action SandboxAction
	crio   bool
}

var sandboxWordings = phrase.NewTable(map[string]sandboxWording{
	"RunPodSandbox for ":   {action: SandboxStarting}, // or as it ends
	"RunPodsandbox for ":   {action: SandboxStarting},
	`StopPodSandbox for "`: {action: SandboxStopping},

	"Running pod sandbox: ":                                {SandboxStarting, true},
	"Attempting to run pod sandbox with infra container: ": {SandboxStarting, true},
	"Ran pod sandbox ":                                     {SandboxStarted, true},
	"Stopping pod sandbox: ":                               {SandboxStopping, true},
	"Stopped pod sandbox: ":                                {SandboxStopped, true},
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *Sandbox) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	w, n := sandboxWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*s = Sandbox{Action: w.action, Error: c.ErrorField()}
	switch {
	case w.crio && w.action == SandboxStarting:
		s.Pod, _ = described(c.Tail())
	case w.crio:
		s.ID = c.Need("id", c.Until(" with infra container: "))
		s.Pod, _ = described(c.Tail())
	case w.action == SandboxStopping:
		s.ID = c.Need("id", c.Until(`"`))
		s.Action = byOutcome(c.Rest, SandboxStopping, SandboxStopped, SandboxStopFailed)
	default:
		s.readRun(&c)
	}
	return c.Err
}

func (s *Sandbox) readRun(c *cursor.Cursor) {
	s.Pod.Name = c.Need("name", protoField(c.Rest, "Name", "name"))
	s.Pod.Namespace = protoField(c.Rest, "Namespace", "namespace")
	s.Pod.UID = protoField(c.Rest, "Uid", "uid")
	s.Attempt = protoNumber(c, "Attempt", "attempt")
	switch {
	case c.Past(` returns sandbox id "`):
		s.Action = SandboxStarted
		s.ID = c.Until(`"`)
	case word.HasSuffix(c.Rest, " failed, error"), word.HasSuffix(c.Rest, " failed"):
		s.Action = SandboxFailed
	}
}

// byOutcome chooses by the end of a message with which containerd logs a request or its result.
func byOutcome[Action ~string](rest []byte, asked, done, failed Action) Action {
	switch {
	case word.HasPrefix(rest, " returns "):
		return done
	case word.HasPrefix(rest, " failed"):
		return failed
	}
	return asked
}

// described reads CRI-O's "NAMESPACE/POD/CONTAINER".
func described(text []byte) (pod klog.Pod, container kubelog.Text) {
	namespace, rest, _ := bytes.Cut(text, []byte{'/'})
	name, last, _ := bytes.Cut(rest, []byte{'/'})
	return klog.Pod{Namespace: decode.Clip(namespace), Name: decode.Clip(name)}, decode.Clip(last)
}

var (
	protoKeyBytes   = word.NewClass(word.Upper + word.Lower + "_")
	protoValueBytes = word.NewClass(word.Upper + word.Lower + word.Digits + "-._")
)

// protoField returns a name or a number from a protobuf message. containerd prints those with the keys of
// Go, as in {Name:web,Attempt:1,}, or with those of protobuf and without zeros, as in name:"web" attempt:1.
func protoField(text []byte, goKey, protoKey string) kubelog.Text {
	for {
		before, after, found := bytes.Cut(text, []byte{':'})
		if !found {
			return nil
		}
		if key := before[len(protoKeyBytes.TrimEnd(before)):]; string(key) == goKey || string(key) == protoKey {
			value := bytes.TrimPrefix(after, []byte{'"'})
			return decode.Clip(value[:protoValueBytes.Span(value)])
		}
		text = after
	}
}

func protoNumber(c *cursor.Cursor, goKey, protoKey string) int {
	text := protoField(c.Rest, goKey, protoKey)
	if len(text) == 0 {
		return 0
	}
	return int(int32(c.Value(protoKey, text).Int())) // an exit status is logged without its sign
}
