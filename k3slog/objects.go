package k3slog

import (
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// maxObjects bounds the objects of one event.
const maxObjects = 256

// Objects finds the Kubernetes objects that an event is about, wherever the event
// names them:
//
//   - in its typed record, by an etcd key, a URI or an audit event's reference;
//   - in the fields of a trace;
//   - in klog's references, such as pod="shop/web-0".
//
// The zero value is ready, and allocates nothing once warm. It is not safe for
// concurrent use, and must not be copied once used.
type Objects struct {
	_ struct{}

	found []klog.Object
	buf   []byte // text that was copied

	records Records
	attrs   []kubelog.Attr
	trace   trace.Trace
	key     etcdlog.Key
	uri     klog.Object
	names   intern.Table
}

// Of returns up to 256 objects that e is about, each once. They are valid while e is,
// and until the next call.
//
// A list is an Object without a Name. A part that e does not tell is empty: an etcd
// key has no Group for a built-in resource, and a lock or a [SyncError] has no Resource.
// So to group events by object, compare Namespace and Name, and Resource where both have one.
func (o *Objects) Of(e *kubelog.Event) []klog.Object {
	o.found = o.found[:0]
	o.buf = o.buf[:0]
	if record, _ := o.records.Parse(e); record != nil {
		o.addRecord(record)
	} else if o.trace.Parse(e) != kubelog.ErrFormat {
		for i := range o.trace.Spans {
			o.addSpan(&o.trace.Spans[i])
		}
	}
	if e.Format == klog.FormatText || e.Format == klog.FormatJSON {
		o.addReferences(e.Fields)
	}
	return o.found
}

func (o *Objects) addRecord(record kubelog.Record) {
	var object klog.Object
	o.attrs = record.AppendAttrs(o.attrs[:0])
	for i := range o.attrs {
		switch a := &o.attrs[i]; a.Key {
		case "group":
			object.Group = o.names.String(o.textOf(a))
		case "resource":
			object.Resource = o.names.String(o.textOf(a))
		case "namespace":
			object.Namespace = o.textOf(a)
		case "name":
			object.Name = o.textOf(a)
		case "subresource":
			object.Subresource = o.textOf(a)
		case "lock":
			object.Namespace, object.Name = cursor.SplitName(o.textOf(a))
		}
	}
	// These say by their type what they name.
	switch record.(type) {
	case *klog.ProbeFailure, *klog.Eviction:
		o.addNamed("", "pods", object.Namespace, object.Name)
	case *klog.APIUnavailable:
		o.addNamed("", "services", object.Namespace, object.Name)
	default:
		o.add(object)
	}
}

func (o *Objects) textOf(a *kubelog.Attr) kubelog.Text {
	start := len(o.buf)
	o.buf = a.AppendTo(o.buf)
	return decode.Clip(o.buf[start:])
}

func (o *Objects) addSpan(s *trace.Span) {
	if o.trace.Format == etcdlog.FormatZap || o.trace.Format == etcdlog.FormatZapConsole {
		key := s.Fields.Get("range_begin").Text()
		if len(key) == 0 {
			key = s.Fields.Get("key").Text()
		}
		o.key.Parse(key, s.Fields.Get("range_end").Text())
		o.addKey()
		return
	}
	o.uri.Parse(s.Fields.Get("url").Text())
	o.add(klog.Object{Group: o.uri.Group, Resource: o.uri.Resource, Namespace: o.uri.Namespace, Name: o.uri.Name, Subresource: o.uri.Subresource})
	if o.key.ParseSpan(s.Name, s.Fields) == nil {
		o.addKey()
	}
}

func (o *Objects) addKey() {
	o.add(klog.Object{Group: o.key.Group, Resource: o.key.Resource, Namespace: o.key.Namespace, Name: o.key.Name})
}

func (o *Objects) addNamed(group, resource string, namespace, name kubelog.Text) {
	if len(name) > 0 {
		o.add(klog.Object{Group: group, Resource: resource, Namespace: namespace, Name: name})
	}
}

// add adds object, or completes an earlier mention of it.
func (o *Objects) add(object klog.Object) {
	if object.Resource == "" && len(object.Name) == 0 {
		return
	}
	for i := range o.found {
		known := &o.found[i]
		if known.Name.Equal(object.Name) && known.Namespace.Equal(object.Namespace) &&
			agree(known.Resource, object.Resource) && agree(known.Group, object.Group) {
			known.Group = cmp.Or(known.Group, object.Group)
			known.Resource = cmp.Or(known.Resource, object.Resource)
			return
		}
	}
	if len(o.found) < maxObjects {
		o.found = append(o.found, object)
	}
}

// agree reports whether a and b are the same, as far as both are known.
func agree(a, b string) bool { return a == b || a == "" || b == "" }
