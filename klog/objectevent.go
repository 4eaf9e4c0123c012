package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// An ObjectEvent is a Kubernetes Event, as "kubectl get events" shows it, in the log of the
// program that sent it. It is logged as info even if it is a warning.
//
//	"Event occurred" object="shop/web" kind="Deployment" type="Normal" reason="ScalingReplicaSet" message="Scaled up"
//	Event(v1.ObjectReference{Kind:"Pod", Namespace:"shop", Name:"web-0", UID:"1b2c", ...}): type: 'Warning' reason: 'Unhealthy' Liveness probe failed
type ObjectEvent struct {
	_ struct{}
	// Kind, Namespace, Name and UID are those of the object. Only the printf wording has the UID.
	Kind                 string
	Namespace, Name, UID kubelog.Text
	// FieldPath names a part of the object, as in "spec.containers{web}".
	FieldPath kubelog.Text
	// Type is "Normal" or "Warning".
	Type    string `attr:"event_type"`
	Reason  string
	Message kubelog.Text
}

const (
	eventWording       = "Event occurred"
	printfEventWording = "Event(v1.ObjectReference{"
)

var objectEventCues = catalog.Cues{Start: []string{eventWording, printfEventWording}}

// Parse fills in v from e, or returns [kubelog.ErrFormat] for another kind of event.
func (v *ObjectEvent) Parse(e *kubelog.Event) error {
	c := cursor.At(e, cursor.Message(e))
	switch {
	case string(c.Rest) == eventWording:
		*v = ObjectEvent{
			Kind: intern.String(c.Text("kind")), FieldPath: c.Text("fieldPath"), Type: intern.String(c.Text("type")),
			Reason: intern.String(c.Text("reason")), Message: c.Text("message"),
		}
		v.Namespace, v.Name = cursor.Reference(e.Fields.Get("object"))
		if note := c.Text("note"); len(note) > 0 { // as events.k8s.io calls it
			v.Message = note
		}
	case c.Skip(printfEventWording):
		ref := cursor.ObjectReferenceOf(c.Until("}): type: '"))
		*v = ObjectEvent{Kind: intern.String(ref.Kind), Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID, FieldPath: ref.FieldPath}
		v.Type = intern.String(c.Until("' reason: '"))
		v.Reason = intern.String(c.Until("' "))
		v.Message = c.Tail()
	default:
		return kubelog.ErrFormat
	}
	return nil
}
