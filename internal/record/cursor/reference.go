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
