package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An Audit is one stage of a request, from the apiserver's audit log. Every event in
// [FormatAudit] is one. A request has up to three: count those that are [Audit.Done].
//
//	{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a7","stage":"ResponseComplete","requestURI":"/api/v1/pods","verb":"list",...}
//	2025-03-07T09:15:02.12Z AUDIT: id="a7" stage="ResponseComplete" ip="192.0.2.9" method="list" ...
//
// What has no place here is in the event's Fields, such as "user.groups" and
// "authorization.k8s.io/decision". The bodies are in neither: see [Audit.RequestBody].
type Audit struct {
	_ struct{}

	// ID is also in the request's trace, HTTPRequest and Timeout. A client can choose
	// it, so it can repeat.
	ID    kubelog.Text `attr:"audit_id"`
	Stage AuditStage
	// Verb is an API verb such as "list", or else the HTTP method in lower case.
	Verb string
	URI  kubelog.Text

	// User is who authenticated, and is empty if that failed. ImpersonatedUser is whom
	// they acted as.
	User, ImpersonatedUser kubelog.Text
	// Remote is the address of the peer, which may be a proxy. It has no port.
	UserAgent, Remote kubelog.Text

	// Status is the HTTP status, or 0 before there is one. GKE logs it only for a failure.
	// Reason, such as "Forbidden",
	// and Error are those of an API error. Error can quote the request's values.
	Status int
	Reason string
	Error  kubelog.Text

	// Start is when the request arrived, and Took the time from then to this stage.
	// HasTook is false at AuditRequestReceived, in legacy text, in GKE's log and after a cut.
	Start   time.Time
	Took    time.Duration `attr:",if=HasTook"`
	HasTook bool          `attr:"-"`
	Object  Object
	// LongRunning is set for a watch, an exec and the like, whose Took is a lifetime
	// and no latency.
	LongRunning bool
	// Latency holds the parts of a request of over 500 ms that the apiserver measured,
	// from 1.24. They overlap and leave gaps, and some releases log none.
	Latency []AuditLatency `attr:",group=auditLatencies"`
	// Bodies is what [Audit.RequestBody] and [Audit.ResponseBody] read.
	Bodies AuditBodies `attr:"-" json:"-"`
}

// An AuditStage is how far a request had come.
type AuditStage string

// The stages. The audit policy can omit any of them.
const (
	AuditRequestReceived  AuditStage = "RequestReceived"
	AuditResponseStarted  AuditStage = "ResponseStarted" // of a long-running request, or one that was turned away early
	AuditResponseComplete AuditStage = "ResponseComplete"
	AuditPanic            AuditStage = "Panic" // in place of AuditResponseComplete
)

// An AuditLatency is an annotation apiserver.latency.k8s.io/NAME.
type AuditLatency struct {
	_ struct{}
	// Name is such as "total", "etcd", "mutating-webhook" or "apf-queue-wait".
	Name string
	Took time.Duration
}

// Done reports whether a is the last event of its request. A request that fails
// authentication, or has a bad timeout, ends at AuditResponseStarted.
func (a *Audit) Done() bool {
	if a.Stage == AuditResponseStarted {
		return a.Status == 401 || (a.Status == 400 && !a.LongRunning)
	}
	return a.Stage == AuditResponseComplete || a.Stage == AuditPanic
}

// LatencyOf returns the part of Latency with that name, or 0.
func (a *Audit) LatencyOf(name string) time.Duration {
	for _, part := range a.Latency {
		if part.Name == name {
			return part.Took
		}
	}
	return 0
}

// Parse fills in a from e, or returns [kubelog.ErrFormat] for another kind of event.
func (a *Audit) Parse(e *kubelog.Event) error {
	if e.Format != FormatAudit {
		return kubelog.ErrFormat
	}
	if a.parseFast(e) {
		return nil
	}
	var v auditValues
	v.find(e.Fields)

	a.Bodies.raw = e.Raw
	a.ID = v.get(keyAuditID).Text()
	a.Stage = AuditStage(intern.String(v.get(keyStage).Text()))
	a.Verb = intern.String(v.get(keyVerb).Text())
	a.URI = v.get(keyRequestURI).Text()
	a.User = v.get(keyUsername).Text()
	a.ImpersonatedUser = v.get(keyImpersonatedName).Text()
	a.UserAgent = v.get(keyUserAgent).Text()
	a.Remote = lastAddress(v.get(keySourceIPs).Text())
	a.Status = httpStatus(v.get(keyCode).Text())
	a.Reason = intern.String(v.get(keyReason).Text())
	a.Error = v.get(keyMessage).Text()

	if legacy := !v.has(keyLevel) && !v.has(keyResource) && e.Err == nil; legacy {
		a.Object.Parse(a.URI)
	} else {
		a.Object.Namespace = nil
		a.Object.Group = intern.String(v.get(keyAPIGroup).Text())
		a.Object.Resource = intern.String(v.get(keyResource).Text())
		a.Object.Name = v.get(keyName).Text()
		a.Object.Subresource = v.get(keySubresource).Text()
	}
	if v.has(keyNamespace) {
		a.Object.Namespace = v.get(keyNamespace).Text()
	}
	a.LongRunning = a.isLongRunning()

	timeErr := a.setTimes(e, &v)
	latencyErr := a.setLatency(e, e.Fields)
	switch {
	case len(a.ID) == 0:
		return badAuditField(e, &v, keyAuditID)
	case a.Status == 0 && v.has(keyCode):
		return badAuditField(e, &v, keyCode)
	case timeErr != nil:
		return timeErr
	}
	return latencyErr
}

func badAuditField(e *kubelog.Event, v *auditValues, key auditKey) error {
	return decode.BadField(e, auditKeyNames[key], v.get(key).Text())
}

// lastAddress returns the last string of a JSON array, or legacy text's only address.
// An address has no escapes.
func lastAddress(text kubelog.Text) kubelog.Text {
	if !word.HasPrefix(text, "[") {
		return text
	}
	end := len(text) - 1
	for end > 0 && text[end] != '"' {
		end--
	}
	return decode.Clip(text[bytes.LastIndexByte(text[:end], '"')+1 : end])
}

func (a *Audit) setTimes(e *kubelog.Event, v *auditValues) error {
	a.Took = 0
	a.HasTook = false
	var ok bool
	a.Start, _, ok = arena.Of(e.Arena).ReadTime(v.get(keyStart).Text())
	switch {
	case !ok && v.has(keyStart):
		return badAuditField(e, v, keyStart)
	case !ok, !v.has(keyEnd), a.Stage == AuditRequestReceived:
		return nil
	}
	end, _, ok := arena.Of(e.Arena).ReadTime(v.get(keyEnd).Text())
	if !ok {
		return badAuditField(e, v, keyEnd)
	}
	a.Took = end.Sub(a.Start)
	a.HasTook = true
	return nil
}

// setLatency sets a.Latency from fields, which are some of those of e.
func (a *Audit) setLatency(e *kubelog.Event, fields kubelog.Fields) (err error) {
	a.Latency = nil
	for i := range fields {
		field := &fields[i]
		if !word.HasPrefix(field.Key, latencyPrefix) {
			continue
		}
		took, ok := field.Value.Duration()
		if !ok {
			err = decode.BadField(e, string(field.Key), field.Value.Text())
			continue
		}
		a.Latency = arena.Append(arena.Of(e.Arena), a.Latency, AuditLatency{Name: intern.String(field.Key[len(latencyPrefix):]), Took: took})
	}
	return err
}

func (a *Audit) isLongRunning() bool {
	switch string(a.Object.Subresource) {
	case "attach", "exec", "proxy", "log", "portforward", "instantiatebinary": // the last is OpenShift's
		return true
	}
	isStream := a.Verb == "watch" || a.Verb == "proxy" || word.HasPrefix(a.URI, "/debug/pprof/")
	isUpgraded := a.Status == 101 // as for the console of a virtual machine
	return isUpgraded || isStream || a.Object.Resource == "imagestreamimports"
}

// auditLatencies is a group of latencies as [kubelog.Attrs].
type auditLatencies []AuditLatency

func (l *auditLatencies) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	for _, part := range *l {
		dst = append(dst, kubelog.DurationAttr(part.Name, part.Took))
	}
	return dst
}
