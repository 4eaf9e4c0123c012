// Package typed turns the library's typed records into attributes, named as
// tojson names the keys of its "record".
package typed

import (
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
)

const (
	prefix = "kubelog.record."
	// AuditID is the attribute that names a request to the API server.
	AuditID = prefix + "audit_id"
)

// Records holds one record of each type, to be parsed into again and again.
type Records struct {
	kinds []kind
}

// NewRecords returns Records for one goroutine.
func NewRecords() *Records { return &Records{append(etcdKinds(), kubernetesKinds()...)} }

// AddTo adds the typed record of e, if it has one, to m.
func (r *Records) AddTo(m pcommon.Map, e *kubelog.Event) {
	for _, add := range r.kinds {
		if add(m, e) {
			return
		}
	}
}

// A kind adds the attributes of e if that is of its type, and reports whether it was.
type kind func(m pcommon.Map, e *kubelog.Event) bool

// kindOf returns the kind that parses into a T and has write say what that holds.
func kindOf[T any, P interface {
	*T
	Parse(*kubelog.Event) error
}](name string, write func(writer, P)) kind {
	record := P(new(T))
	return func(m pcommon.Map, e *kubelog.Event) bool {
		err := record.Parse(e)
		if err == kubelog.ErrFormat {
			return false
		}
		m.EnsureCapacity(m.Len() + 16 + min(len(e.Fields), attr.MaxFields)) // for the rest of e too
		w := writer{m}
		w.string("type", name)
		write(w, record)
		if err != nil {
			w.string("problem", err.Error())
		}
		return true
	}
}

// A writer leaves out a value that has nothing to say, and never replaces one.
type writer struct{ m pcommon.Map }

func (w writer) string(key, s string) {
	if s != "" {
		attr.AddString(w.m, prefix+key, s)
	}
}

func (w writer) text(key string, t kubelog.Text) { w.string(key, string(t)) }

func (w writer) int(key string, n int64) {
	if n != 0 {
		attr.AddInt(w.m, prefix+key, n)
	}
}

func (w writer) bool(key string, b bool) {
	if v, had := w.m.GetOrPutEmpty(prefix + key); !had {
		v.SetBool(b)
	}
}

func (w writer) took(d time.Duration) { w.int("took_ns", int64(d)) }

func (w writer) member(key string, id etcdlog.MemberID) {
	if id != 0 {
		w.string(key, id.String())
	}
}

func (w writer) object(group, resource string, namespace, name kubelog.Text) {
	w.string("group", group)
	w.string("resource", resource)
	w.text("namespace", namespace)
	w.text("name", name)
}

func (w writer) key(k *etcdlog.Key) {
	w.text("key", k.Raw)
	w.object(k.Group, k.Resource, k.Namespace, k.Name)
}
