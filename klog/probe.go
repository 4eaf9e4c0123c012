package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A ProbeFailure is a probe of a container that the kubelet ran without success.
//
//	"Probe failed" probeType="Liveness" pod="shop/web-0" containerName="web" probeResult="failure" output="HTTP probe failed with statuscode: 500"
//	Liveness probe for "web-0_shop(1b2c):web" failed (failure): HTTP probe failed with statuscode: 500
type ProbeFailure struct {
	_      struct{}
	Action ProbeAction
	Probe  ProbeKind
	// Namespace and Name are the pod's.
	Namespace, Name, Container kubelog.Text
	// Error is, for ProbeFailed, the probe's output.
	Error kubelog.Text
}

// A ProbeAction is what happened in a [ProbeFailure].
type ProbeAction string

// The actions of a [ProbeFailure].
const (
	ProbeFailed  ProbeAction = "failed"
	ProbeErrored ProbeAction = "errored" // it could not be run, and does not count against the container
)

// A ProbeKind is what a probe is for.
type ProbeKind string

// The probes that a container can have.
const (
	ProbeLiveness  ProbeKind = "liveness"
	ProbeReadiness ProbeKind = "readiness"
	ProbeStartup   ProbeKind = "startup"
)

var (
	probeWordings = phrase.NewTable(map[string]ProbeAction{"Probe failed": ProbeFailed, "Probe errored": ProbeErrored})
	probeKinds    = phrase.NewTable(map[string]ProbeKind{"Liveness": ProbeLiveness, "Readiness": ProbeReadiness, "Startup": ProbeStartup})
	probeCues     = catalog.Cues{Start: append(probeWordings.Phrases(), probeKinds.Phrases()...)}
)

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *ProbeFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	c := cursor.At(e, message)
	if kind, n := probeKinds.Match(message); n > 0 {
		c.Rest = message[n:]
		return p.parseText(&c, kind)
	}
	action, n := probeWordings.Match(message)
	if n == 0 || len(c.Text("probeType")) == 0 {
		return kubelog.ErrFormat
	}
	*p = ProbeFailure{Action: action, Container: c.Text("containerName"), Error: c.Text("output")}
	p.Namespace, p.Name = cursor.Reference(e.Fields.Get("pod"))
	p.Probe, _ = probeKinds.Match(c.Text("probeType"))
	if p.Probe == "" {
		c.Fail("probeType", c.Text("probeType"))
	}
	if action == ProbeErrored {
		p.Error = c.ErrorField()
	}
	c.Need("pod", p.Name)
	return c.Err
}

// parseText reads the printf wording after its first word.
func (p *ProbeFailure) parseText(c *cursor.Cursor, kind ProbeKind) error {
	if !c.Skip(` probe for "`) {
		return kubelog.ErrFormat
	}
	pod := c.Until(":")
	container := c.Until(`" `)
	var action ProbeAction
	switch {
	case c.Skip("failed"):
		action = ProbeFailed
	case c.Skip("errored"):
		action = ProbeErrored
	default:
		return kubelog.ErrFormat
	}
	c.Until(": ")
	*p = ProbeFailure{Action: action, Probe: kind, Container: container, Error: c.Tail()}
	p.Namespace, p.Name = splitPod(pod)
	return nil
}

// splitPod reads "NAME_NAMESPACE(UID)", as the kubelet's printf lines name a pod.
func splitPod(pod []byte) (namespace, name kubelog.Text) {
	before, after, _ := bytes.Cut(pod[:word.Index(pod, 0, '(')], []byte{'_'})
	return decode.Clip(after), decode.Clip(before)
}
