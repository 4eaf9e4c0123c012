package klog

import (
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A ProbeFailure is a probe of a container that the kubelet ran without success.
//
//	"Probe failed" probeType="Liveness" pod="shop/web-0" containerName="web" probeResult="failure" output="HTTP probe failed with statuscode: 500"
//	Liveness probe for "web-0_shop(1b2c):web" failed (failure): HTTP probe failed with statuscode: 500
type ProbeFailure struct {
	_      struct{}
	Action ProbeAction
	Probe  ProbeKind
	// Namespace, Name and UID are the pod's.
	Namespace, Name, UID, Container kubelog.Text
	// Error is, for ProbeFailed, the probe's output.
	Error kubelog.Text
}

// A ProbeAction is what happened in a [ProbeFailure].
type ProbeAction string

// The actions of a [ProbeFailure].
const (
	ProbeFailed  ProbeAction = "failed"
	ProbeErrored ProbeAction = "errored" // it could not be run, and does not count against the container
	ProbeRestart ProbeAction = "restart" // it has failed so often that the container is stopped
)

// A ProbeKind is what a probe is for.
type ProbeKind string

// The probes that a container can have.
const (
	ProbeLiveness  ProbeKind = "liveness"
	ProbeReadiness ProbeKind = "readiness"
	ProbeStartup   ProbeKind = "startup"
)

const (
	restartWording       = "Message for Container of pod"
	printfRestartWording = `Container "`
)

var (
	probeWordings = phrase.NewTable(map[string]ProbeAction{"Probe failed": ProbeFailed, "Probe errored": ProbeErrored})
	probeKinds    = phrase.NewTable(map[string]ProbeKind{"Liveness": ProbeLiveness, "Readiness": ProbeReadiness, "Startup": ProbeStartup})
	probeCues     = catalog.Cues{Start: slices.Concat(probeWordings.Phrases(), probeKinds.Phrases(), []string{restartWording, printfRestartWording})}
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
	if n == 0 {
		return p.parseRestart(e, &c)
	}
	if len(c.Text("probeType")) == 0 {
		return kubelog.ErrFormat
	}
	*p = ProbeFailure{Action: action, Container: c.Text("containerName"), Error: c.Text("output")}
	p.setPod(podInFields(e))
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
	p.setPod(podInText(pod))
	return nil
}

// parseRestart reads the message for a container, of which only this one is about a probe:
//
//	"Message for Container of pod" containerName="web" pod="shop/web-0" containerMessage="Container web failed liveness probe, will be restarted"
//	Container "web" ({"docker" "9f3e"}) of pod web-0_shop(1b2c): Container web failed liveness probe, will be restarted
func (p *ProbeFailure) parseRestart(e *kubelog.Event, c *cursor.Cursor) error {
	pod := podInFields(e)
	switch {
	case c.Skip(restartWording):
		c.Rest = c.Text("containerMessage")
	case c.Skip(printfRestartWording) && c.Past(") of pod "):
		pod = podInText(c.Until(": "))
	default:
		return kubelog.ErrFormat
	}
	c.Skip("Init ")
	c.Until(" ") // "Container"
	container := c.Until(" failed ")
	kind := ProbeKind(intern.String(c.Until(" probe, will be restarted")))
	if kind != ProbeLiveness && kind != ProbeStartup {
		return kubelog.ErrFormat
	}
	*p = ProbeFailure{Action: ProbeRestart, Probe: kind, Container: container}
	p.setPod(pod)
	return nil
}

func (p *ProbeFailure) setPod(pod Pod) { p.Namespace, p.Name, p.UID = pod.Namespace, pod.Name, pod.UID }
