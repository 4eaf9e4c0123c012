package k3slog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// An ImagePull is the start or the end of a pull, in the log of containerd or CRI-O. It names no pod.
//
//	PullImage "registry.example.com/web:1" returns image reference "sha256:5e8c"
//	Pulling image: registry.example.com/web:1
type ImagePull struct {
	_      struct{}
	Action PullAction
	// Image is as the kubelet asked for it. At the end of a pull, CRI-O gives a digest in place of the tag.
	Image kubelog.Text
	// Request is CRI-O's id for the pull, which its start and its end share.
	Request kubelog.Text
	// Took and Size, in bytes, are set for PullMeasured.
	Took  time.Duration
	Size  int64
	Error kubelog.Text
}

// A PullAction is what happened in an [ImagePull].
type PullAction string

// The actions of an [ImagePull].
const (
	PullStarted  PullAction = "started"
	PullFinished PullAction = "finished"
	PullFailed   PullAction = "failed"
	// PullMeasured comes before PullFinished from containerd 1.7. It is the only line for a sandbox's image.
	PullMeasured PullAction = "measured"
)

var pullWordings = phrase.NewTable(map[string]PullAction{
	`PullImage "`:     PullStarted, // or as it ends
	`Pulled image "`:  PullMeasured,
	"Pulling image: ": PullStarted,
	"Pulled image: ":  PullFinished,
})

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *ImagePull) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := pullWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	if isCRIO := message[n-1] != '"'; isCRIO {
		*p = ImagePull{Action: action, Image: c.Need("image", c.Tail()), Request: c.Text("id")}
		return c.Err
	}
	*p = ImagePull{Action: action, Image: c.Need("image", c.Until(`"`)), Error: c.ErrorField()}
	switch {
	case action == PullStarted:
		p.Action = byOutcome(c.Rest, PullStarted, PullFinished, PullFailed)
	case c.Past(`, size "`):
		p.Size = c.Next("size").Int()
		p.Took = c.After(" in ", "took").Duration()
	}
	return c.Err
}
