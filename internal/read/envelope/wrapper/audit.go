package wrapper

import (
	"bytes"
	"strconv"
	"time"

	"github.com/kubelog/kubelog/internal/scan/apipath"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file writes the audit events of AKS's tables and of GKE as the apiserver would have:
//
//	{"AuditId":"a7","Verb":"list","RequestUri":"/api/v1/pods","User":"{\"username\":\"ann\"}",...}
//	{"protoPayload":{"methodName":"io.k8s.core.v1.pods.list","resourceName":"core/v1/pods",...},"timestamp":"..."}

const auditStart = `{"kind":"Event","apiVersion":"audit.k8s.io/v1"`

// isAKSAudit takes any row that has the request, since a query may project only some columns.
func isAKSAudit(e *Entry) bool {
	isRow := e.IsProven() || (e.ofCarrier && e.Has(Time))
	return isRow && e.Has(auditVerb) && e.Has(auditURI)
}

// isGKEAudit is false for the entries of Google's other services, which have the same keys.
func isGKEAudit(e *Entry) bool {
	return e.Has(gkeMethod) && (string(e.Text(gkeService)) == "k8s.io" || word.HasPrefix(e.Text(gkeMethod), "io.k8s."))
}

// IsAudit reports whether the entry is an audit event under other keys.
func (e *Entry) IsAudit() bool { return isAKSAudit(e) || isGKEAudit(e) }

// An auditWriter writes the values of an entry under the apiserver's keys, and in its order.
type auditWriter struct {
	objectWriter
	*Entry
}

func appendAudit(e *Entry, dst []byte) []byte {
	w := auditWriter{objectWriter{append(dst, auditStart...), len(dst)}, e}
	if isGKEAudit(e) {
		w.writeGKE()
	} else {
		w.writeAKS()
	}
	return w.close()
}

func (w *auditWriter) writeAKS() {
	w.text("level", w.unescaped(auditLevel))
	w.text("auditID", w.unescaped(auditID))
	w.text("stage", w.unescaped(auditStage))
	w.text("requestURI", w.unescaped(auditURI))
	w.text("verb", w.unescaped(auditVerb))
	w.json("user", auditUser)
	w.json("sourceIPs", auditAddresses)
	w.text("userAgent", w.unescaped(auditAgent))
	w.json("objectRef", auditObject)
	w.json("responseStatus", auditStatus)
	w.json("requestObject", auditRequest)
	w.json("responseObject", auditResponse)
	w.time("requestReceivedTimestamp", auditBegin)
	w.time("stageTimestamp", auditEnd)
	w.json("annotations", auditAnnotations)
}

// writeGKE leaves out the start of the request, which GKE does not log.
func (w *auditWriter) writeGKE() {
	w.text("auditID", w.unescaped(auditID))
	if string(w.Text(gkeFirst)) == "true" && string(w.Text(gkeLast)) != "true" {
		w.text("stage", []byte("ResponseStarted"))
	} else {
		w.text("stage", []byte("ResponseComplete"))
	}
	w.path = appendGKEPath(w.path[:0], w.unescaped(gkeResource))
	w.text("requestURI", w.path)
	method := w.unescaped(gkeMethod)
	w.text("verb", method[bytes.LastIndexByte(method, '.')+1:])
	w.user("user", gkePrincipal)
	w.user("impersonatedUser", gkeImpersonated)
	if address := w.unescaped(auditAddresses); len(address) > 0 {
		w.key([]byte("sourceIPs"))
		w.out = append(appendQuoted(append(w.out, '['), address), ']')
	}
	w.text("userAgent", w.unescaped(auditAgent))
	w.objectRef(apipath.Split(w.path))
	w.gkeStatus()
	w.json("requestObject", auditRequest)
	w.json("responseObject", auditResponse)
	w.time("stageTimestamp", Time)
	w.json("annotations", auditAnnotations)
}

// appendGKEPath appends the path for a resourceName: "core/v1/nodes", "apps/v1/deployments", or
// the path itself without its first slash.
func appendGKEPath(dst, name []byte) []byte {
	group, rest, _ := bytes.Cut(name, []byte{'/'})
	switch {
	case len(name) == 0:
		return dst
	case string(group) == "core":
		return append(append(dst, "/api/"...), rest...)
	case string(group) != "api" && word.HasShape(rest, "v0") && bytes.IndexByte(rest, '/') >= 0:
		return append(append(dst, "/apis/"...), name...)
	}
	return append(append(dst, '/'), name...)
}

func (w *auditWriter) user(key string, r Role) {
	if name := w.unescaped(r); len(name) > 0 {
		user := w.open(key)
		user.text("username", name)
		w.end(user)
	}
}

func (w *auditWriter) objectRef(p apipath.Parts) {
	if len(p.Resource) == 0 {
		return
	}
	ref := w.open("objectRef")
	ref.text("resource", p.Resource)
	ref.text("namespace", p.Namespace)
	ref.text("name", p.Name)
	ref.text("apiGroup", p.Group)
	ref.text("apiVersion", p.Version)
	ref.text("subresource", p.Subresource)
	w.end(ref)
}

// httpStatuses has, for each of gRPC's codes, the HTTP status that Google's APIs give it. Success
// has none, since that could be 200, 201 or 101, and nor has "unknown".
var httpStatuses = [...]int{1: 499, 3: 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401}

// gkeStatus prefers the code of the Status that the apiserver answered with, if that was logged.
func (w *auditWriter) gkeStatus() {
	grpcCode, _ := number.Small(w.Text(gkeCode))
	if grpcCode == 0 || grpcCode >= len(httpStatuses) {
		return
	}
	code := httpStatuses[grpcCode]
	if logged, _ := number.Small(w.Text(gkeResponseCode)); 400 <= logged && logged <= 599 {
		code = logged
	}
	status := w.open("responseStatus")
	status.text("status", []byte("Failure"))
	status.text("message", w.unescaped(gkeError))
	if code != 0 {
		status.key([]byte("code"))
		status.out = strconv.AppendInt(status.out, int64(code), 10)
	}
	w.end(status)
}

// json adds an object or a list. In most exports of a table, that is in a string. Any other text
// is added as it is, such as the words that stand for a body which was too large.
func (w *auditWriter) json(key string, r Role) {
	value := w.Raw(r)
	if word.HasPrefix(value, `"`) {
		value = w.unescaped(r)
	}
	isJSON := word.HasPrefix(value, "{") || word.HasPrefix(value, "[")
	switch {
	case isJSON && jsonscan.Valid(value):
		w.member([]byte(key), value)
	case string(value) != "null" && string(value) != "None": // which is how Azure's command prints null
		w.text(key, value)
	}
}

// time adds a time in RFC 3339, however a viewer has printed it. One that cannot be read is added as it is.
func (w *auditWriter) time(key string, r Role) {
	t, lacks := w.timeOf(r, 0)
	layout := "2006-01-02T15:04:05.000000Z07:00"
	switch lacks {
	case 0:
		t = t.In(time.UTC)
	case stamp.NoZone:
		layout = "2006-01-02T15:04:05.000000"
	default:
		w.text(key, w.unescaped(r))
		return
	}
	w.key([]byte(key))
	w.out = append(t.AppendFormat(append(w.out, '"'), layout), '"')
}
