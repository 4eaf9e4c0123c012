package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/attrs"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A PodSyncError says that the kubelet could not bring a pod to its wanted state, and will try again.
//
//	"Error syncing pod, skipping" err="failed to \"StartContainer\" for \"web\" with ErrImagePull: \"ERROR\"" pod="shop/web-0" podUID="1b2c"
//	Error syncing pod 1b2c ("web-0_shop(1b2c)"), skipping: network is not ready: ERROR
type PodSyncError struct {
	_   struct{}
	Pod Pod
	// Step is what the kubelet tried, such as "StartContainer" or "CreatePodSandbox". It is
	// empty if the sync failed before any step.
	Step string
	// Container is empty for a step of the sandbox.
	Container kubelog.Text
	// Reason is the kubelet's word, as a container's status shows it: "CrashLoopBackOff",
	// "ErrImagePull". Without a Step it is [ReasonNetworkNotReady], [ReasonFailedMount] or empty.
	Reason string
	// Cause is the [kubelog.InnermostError] of Error.
	Cause, Error kubelog.Text
	// Others holds the steps that failed as well.
	Others []StepFailure `attr:",list=stepFailures"`
}

// The reasons of a [PodSyncError] without a step. They are those of the Events for the same failures.
const (
	ReasonNetworkNotReady = "NetworkNotReady"
	ReasonFailedMount     = "FailedMount"
)

// A StepFailure is a further step that failed in a [PodSyncError], which explains the fields.
type StepFailure struct {
	_            struct{}
	Step         string
	Container    kubelog.Text
	Reason       string
	Cause, Error kubelog.Text
}

// AppendAttrs implements [kubelog.Attrs].
func (f *StepFailure) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	list := attrs.List(dst)
	list.String("step", f.Step)
	list.Text("container", f.Container)
	list.String("reason", f.Reason)
	list.Text("cause", f.Cause)
	list.Error(f.Error)
	return list
}

// stepFailures is a list of failures as [kubelog.Attrs].
type stepFailures []StepFailure

func (all *stepFailures) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	for i := range *all {
		dst = append(dst, kubelog.GroupAttr("", &(*all)[i]))
	}
	return dst
}

const (
	podSyncWording = "Error syncing pod"
	stepStart      = `failed to "`
	// maxOtherSteps bounds PodSyncError.Others.
	maxOtherSteps = 64
)

var reasonsWithoutStep = phrase.NewTable(map[string]string{
	"network is not ready":                ReasonNetworkNotReady,
	"unmounted volumes=":                  ReasonFailedMount,
	"timeout expired waiting for volumes": ReasonFailedMount,
})

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *PodSyncError) Parse(e *kubelog.Event) error {
	c := cursor.At(e, cursor.Message(e))
	switch {
	case !c.Skip(podSyncWording):
		return kubelog.ErrFormat
	case c.Skip(", skipping"):
		*p = PodSyncError{Pod: podInFields(e)}
		c.Rest = c.ErrorField()
	case c.Skip(" ") && c.Past(` ("`):
		*p = PodSyncError{Pod: podInText(c.Until(`"), skipping: `))}
	default:
		return kubelog.ErrFormat
	}
	c.Need("pod", p.Pod.Name)
	if word.HasPrefix(c.Rest, "["+stepStart) {
		c.Skip("[")
	}
	if !word.HasPrefix(c.Rest, stepStart) {
		p.Error = c.Need("err", c.Tail())
		p.Cause = kubelog.InnermostError(p.Error)
		p.Reason, _ = reasonsWithoutStep.Match(p.Error)
		return c.Err
	}
	first := nextStep(&c)
	p.Step, p.Container, p.Reason = first.Step, first.Container, first.Reason
	p.Cause, p.Error = first.Cause, first.Error
	for len(p.Others) < maxOtherSteps && word.HasPrefix(c.Rest, ", "+stepStart) {
		c.Skip(", ")
		p.Others = arena.Append(c.Arena(), p.Others, nextStep(&c))
	}
	return c.Err
}

var reasonBytes = word.NewClass(word.Upper + word.Lower + " ")

// nextStep reads: failed to "STEP" for "TARGET" with REASON: "ERROR".
func nextStep(c *cursor.Cursor) StepFailure {
	c.Skip(stepStart)
	f := StepFailure{Step: intern.String(c.Until(`" for "`))}
	if target := c.Until(`" with `); f.Step == "StartContainer" || f.Step == "KillContainer" {
		f.Container = target
	}
	if n := reasonBytes.Span(c.Rest); word.HasPrefix(c.Rest[n:], `: "`) {
		f.Reason = intern.String(c.Until(": "))
		f.Error = c.Next("err").Quoted()
	} else { // old versions can have an error in place of the reason
		f.Error = c.Until(", " + stepStart)
	}
	f.Cause = kubelog.InnermostError(f.Error)
	return f
}
