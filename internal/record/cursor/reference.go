package cursor

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
)

// Reference reads klog's reference to an object: "shop/web-0", "node-a", or in JSON
// {"name":"web-0","namespace":"shop"}.
func Reference(v kubelog.Value) (namespace, name kubelog.Text) {
	if v.Kind() != kubelog.KindObject {
		return SplitName(v.Text())
	}
	for key, member := range v.Members() {
		switch string(key) {
		case "namespace":
			namespace = member.Text()
		case "name":
			name = member.Text()
		}
	}
	return namespace, name
}

// SplitName splits "shop/web-0" or "node-a".
func SplitName(text []byte) (namespace, name kubelog.Text) {
	if before, after, ok := bytes.Cut(text, []byte{'/'}); ok {
		return decode.Clip(before), decode.Clip(after)
	}
	return nil, decode.Clip(text)
}

// An ObjectReference is Kubernetes' type of that name.
type ObjectReference struct{ Kind, Namespace, Name, UID, FieldPath kubelog.Text }

// ObjectReferenceOf reads the members that text starts with, with quotes or without:
//
//	Kind:"Pod", Namespace:"shop", Name:"web-0", UID:"1b2c", APIVersion:"v1", ResourceVersion:"7", FieldPath:""
//	Kind:Pod,Namespace:shop,Name:web-0,UID:1b2c,APIVersion:v1,ResourceVersion:7,FieldPath:,}
func ObjectReferenceOf(text []byte) (ref ObjectReference) {
	const members = 7
	for range members {
		var member []byte
		member, text, _ = bytes.Cut(text, []byte{','})
		key, value, _ := bytes.Cut(bytes.TrimSpace(member), []byte{':'})
		value, _, _ = bytes.Cut(bytes.TrimPrefix(value, []byte{'"'}), []byte{'"'})
		value = decode.Clip(value)
		switch string(key) {
		case "Kind":
			ref.Kind = value
		case "Namespace":
			ref.Namespace = value
		case "Name":
			ref.Name = value
		case "UID":
			ref.UID = value
		case "FieldPath":
			ref.FieldPath = value
		}
	}
	return ref
}
