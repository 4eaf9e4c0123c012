package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/simd"
)

// parseFast is Parse for an event whose fields are in the apiserver's order. It takes each
// where it stands and searches for none, which saves a fifth of the time from a line to its
// Audit. If it gives up, the slow path sets all of a again.
func (a *Audit) parseFast(e *kubelog.Event) bool {
	f := e.Fields
	if fastpath.Disabled || len(f) < 6 {
		return false
	}
	hasEvent := string(f[0].Key) == "level" && string(f[1].Key) == "auditID" && string(f[2].Key) == "stage"
	hasRequest := string(f[3].Key) == "requestURI" && string(f[4].Key) == "verb" && string(f[5].Key) == "user.username"
	if !hasEvent || !hasRequest {
		return false
	}
	a.Bodies.raw = e.Raw
	a.ID = f[1].Value.Text()
	a.Stage = AuditStage(intern.String(f[2].Value.Text()))
	a.URI = f[3].Value.Text()
	a.Verb = intern.String(f[4].Value.Text())
	a.User = f[5].Value.Text()

	w := &fieldWalker{fields: f, at: 6}
	w.take("user.uid")
	w.take("user.groups")
	w.take("user.extra")
	a.ImpersonatedUser = w.takeLong("impersonatedUser.username").Text()
	w.takeLong("impersonatedUser.groups")
	a.Remote = lastAddress(w.take("sourceIPs").Text())
	a.UserAgent = w.take("userAgent").Text()

	o := &a.Object
	o.Resource = intern.String(w.takeLong("objectRef.resource").Text())
	o.Namespace = w.takeLong("objectRef.namespace").Text()
	o.Name = w.take("objectRef.name").Text()
	w.take("objectRef.uid")
	o.Group = intern.String(w.takeLong("objectRef.apiGroup").Text())
	w.takeLong("objectRef.apiVersion")
	w.takeLong("objectRef.resourceVersion")
	o.Subresource = w.takeLong("objectRef.subresource").Text()

	w.takeLong("responseStatus.status")
	a.Error = w.takeLong("responseStatus.message").Text()
	a.Reason = intern.String(w.takeLong("responseStatus.reason").Text())
	w.takeLong("responseStatus.details")
	code := w.takeLong("responseStatus.code")
	a.Status = httpStatus(code.Text())
	a.LongRunning = a.isLongRunning()

	start, _, hasStart := arena.Of(e.Arena).ReadTime(w.takeLong("requestReceivedTimestamp").Text())
	end, _, hasEnd := arena.Of(e.Arena).ReadTime(w.take("stageTimestamp").Text())
	badStatus := a.Status == 0 && code != &missingValue
	if !hasStart || !hasEnd || len(a.ID) == 0 || badStatus {
		return false
	}
	a.Start = start
	a.Took = 0
	a.HasTook = a.Stage != AuditRequestReceived
	if a.HasTook {
		a.Took = end.Sub(start)
	}

	w.takeLong("authorization.k8s.io/decision")
	w.takeLong("authorization.k8s.io/reason")
	rest := f[w.at:]
	for i := range rest {
		if !isAnnotationKey(rest[i].Key) {
			return false
		}
	}
	return a.setLatency(e, rest) == nil
}

// A fieldWalker goes through fields whose order is known.
type fieldWalker struct {
	fields kubelog.Fields
	at     int
}

// take passes the next field if it has that key, of 8 to 16 bytes, and returns its value.
// Otherwise the value is missing.
func (w *fieldWalker) take(key string) *kubelog.Value {
	if uint(w.at) < uint(len(w.fields)) {
		if f := &w.fields[w.at]; simd.Is(f.Key, key) {
			w.at++
			return &f.Value
		}
	}
	return &missingValue
}

// takeLong is take for a key of 16 to 32 bytes.
func (w *fieldWalker) takeLong(key string) *kubelog.Value {
	if uint(w.at) < uint(len(w.fields)) {
		if f := &w.fields[w.at]; simd.IsLong(f.Key, key) {
			w.at++
			return &f.Value
		}
	}
	return &missingValue
}
