package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Pod is as much of a pod's identity as one line gives. The scheduler logs no UID, a failed
// mount no Namespace, and some lines only the UID.
type Pod struct {
	_                    struct{}
	Namespace, Name, UID kubelog.Text
}

// String returns "shop/web-0", or as much of that as is known, or else the UID.
func (p Pod) String() string {
	switch {
	case len(p.Name) == 0:
		return string(p.UID)
	case len(p.Namespace) == 0:
		return string(p.Name)
	}
	return string(p.Namespace) + "/" + string(p.Name)
}

// podInFields reads pod="shop/web-0" podUID="1b2c".
func podInFields(e *kubelog.Event) Pod {
	p := podInValue(e.Fields.Get("pod"))
	if uid := e.Fields.Get("podUID").Text(); len(uid) > 0 {
		p.UID = uid
	}
	return p
}

// podInValue reads a reference to a pod, which some lines end with a colon and the UID.
func podInValue(v kubelog.Value) (p Pod) {
	if v.Kind() == kubelog.KindString && word.HasSuffix(v.Text(), ")") {
		return podInText(v.Text())
	}
	namespace, rest := cursor.Reference(v)
	name, uid, _ := bytes.Cut(rest, []byte{':'})
	return Pod{Namespace: namespace, Name: decode.Clip(name), UID: decode.Clip(uid)}
}

// podInText reads "NAME_NAMESPACE(UID)", as the kubelet's printf lines name a pod.
func podInText(text []byte) Pod {
	names, uid, _ := bytes.Cut(text, []byte{'('})
	name, namespace, _ := bytes.Cut(names, []byte{'_'})
	return Pod{Namespace: decode.Clip(namespace), Name: decode.Clip(name), UID: decode.Clip(uid[:word.Index(uid, 0, ')')])}
}

// withoutRuntime returns the id in "containerd://ID".
func withoutRuntime(id kubelog.Text) kubelog.Text {
	if _, bare, found := bytes.Cut(id, []byte("://")); found {
		return decode.Clip(bare)
	}
	return id
}
