package k3slog

import (
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/arena"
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
//   - in klog's references, such as pod="shop/web-0", and in a printed ObjectReference.
//
// The zero value is ready, and allocates nothing once warm. It is not safe for
// concurrent use, and must not be copied once used.
type Objects struct {
	_ struct{}

	records Records
	attrs   []kubelog.Attr

	// Of the event at hand.
	found []klog.Object
	arena *arena.Arena
}

// Of returns up to 256 objects that e is about, each once. They are valid as long as e is.
//
// A list is an Object without a Name or a UID. Some of the kubelet's lines know a pod only by the latter. A part that e does not tell is empty: an etcd
// key has no Group for a built-in resource, and a lock or a [SyncError] has no Resource.
// So to group events by object, compare Namespace and Name, and Resource where both have one.
func (o *Objects) Of(e *kubelog.Event) []klog.Object {
	o.found = nil
	o.arena = arena.Of(e.Arena)
	switch record, _ := o.records.Parse(e); record := record.(type) {
	case nil:
	case *trace.Trace:
		for i := range record.Spans {
			o.addSpan(&record.Spans[i], record.Format)
		}
	default:
		o.addRecord(record)
	}
	if e.Format == klog.FormatText || e.Format == klog.FormatJSON {
		o.addReferences(e.Fields)
		o.addPrintedReferences(e)
	}
	return o.found
}

func (o *Objects) addRecord(record kubelog.Record) {
	var object klog.Object
	var node kubelog.Text
	o.attrs = record.AppendAttrs(o.attrs[:0])
	for i := range o.attrs {
		switch a := &o.attrs[i]; a.Key {
		case "group":
			object.Group = intern.String(o.textOf(a))
		case "resource":
			object.Resource = intern.String(o.textOf(a))
		case "namespace":
			object.Namespace = o.textOf(a)
		case "name":
			object.Name = o.textOf(a)
		case "uid":
			object.UID = o.textOf(a)
		case "kind":
			kind, _ := resourceOf(o.textOf(a))
			object.Group, object.Resource = kind.group, kind.resource
		case "node":
			node = o.textOf(a)
		case "subresource":
			object.Subresource = o.textOf(a)
		case "lock":
			object.Namespace, object.Name = cursor.SplitName(o.textOf(a))
		}
	}
	// These say by their type what they name.
	switch record := record.(type) {
	case *klog.ProbeFailure, *klog.Eviction, *klog.PodSyncError, *klog.PodStartup, *klog.PodRejection, *klog.VolumeFailure,
		*klog.HookFailure, *klog.Scheduling, *Sandbox, *Container:
		o.addPod(klog.Pod{Namespace: object.Namespace, Name: object.Name, UID: object.UID})
	case *klog.PodActivity:
		o.addPod(record.Pod)
		for _, other := range record.Others {
			o.addPod(other)
		}
	case *klog.APIUnavailable:
		o.addNamed("", "services", object.Namespace, object.Name)
	default:
		o.add(object)
	}
	o.addNamed("", "nodes", nil, node)
}

func (o *Objects) textOf(a *kubelog.Attr) kubelog.Text {
	buf := o.arena.Text()
	start := len(*buf)
	*buf = a.AppendTo(*buf)
	return decode.Clip((*buf)[start:])
}

func (o *Objects) addSpan(s *trace.Span, format kubelog.Format) {
	var key etcdlog.Key
	if format == etcdlog.FormatZap || format == etcdlog.FormatZapConsole {
		start := s.Fields.Get("range_begin").Text()
		if len(start) == 0 {
			start = s.Fields.Get("key").Text()
		}
		key.Parse(start, s.Fields.Get("range_end").Text())
	} else {
		var requested klog.Object
		requested.Parse(s.Fields.Get("url").Text())
		o.add(requested)
		_ = key.ParseSpan(s.Name, s.Fields) // without a key, it stays empty
	}
	o.add(klog.Object{Group: key.Group, Resource: key.Resource, Namespace: key.Namespace, Name: key.Name})
}

func (o *Objects) addNamed(group, resource string, namespace, name kubelog.Text) {
	if len(name) > 0 {
		o.add(klog.Object{Group: group, Resource: resource, Namespace: namespace, Name: name})
	}
}

func (o *Objects) addPod(p klog.Pod) {
	if len(p.Name)+len(p.UID) > 0 {
		o.add(klog.Object{Resource: "pods", Namespace: p.Namespace, Name: p.Name, UID: p.UID})
	}
}

// add adds object, or completes an earlier mention of it.
func (o *Objects) add(object klog.Object) {
	if object.Resource == "" && len(object.Name) == 0 {
		return
	}
	for i := range o.found {
		known := &o.found[i]
		if isSame(known, &object) {
			known.Namespace, known.Name, known.UID = either(known.Namespace, object.Namespace), either(known.Name, object.Name), either(known.UID, object.UID)
			known.Group = cmp.Or(known.Group, object.Group)
			known.Resource = cmp.Or(known.Resource, object.Resource)
			return
		}
	}
	if len(o.found) < maxObjects {
		o.found = arena.Append(o.arena, o.found, object)
	}
}

func isSame(a, b *klog.Object) bool {
	if len(a.UID) > 0 && len(b.UID) > 0 {
		return a.UID.Equal(b.UID)
	}
	sameName := a.Name.Equal(b.Name) && a.Namespace.Equal(b.Namespace)
	isListAndOne := len(a.Name) == 0 && len(a.UID)+len(b.UID) > 0
	return sameName && !isListAndOne && agree(a.Resource, b.Resource) && agree(a.Group, b.Group)
}

func either(a, b kubelog.Text) kubelog.Text {
	if len(a) > 0 {
		return a
	}
	return b
}

// agree reports whether a and b are the same, as far as both are known.
func agree(a, b string) bool { return a == b || a == "" || b == "" }
