package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/klog"
)

type groupResource struct{ group, resource string }

// referenceKeys has the keys under which Kubernetes logs a reference to an object, in
// lower case. Most are its kind.
var referenceKeys = map[string]groupResource{
	"pod":                       {"", "pods"},
	"pods":                      {"", "pods"},
	"node":                      {"", "nodes"},
	"nodes":                     {"", "nodes"},
	"service":                   {"", "services"},
	"endpoints":                 {"", "endpoints"},
	"configmap":                 {"", "configmaps"},
	"secret":                    {"", "secrets"},
	"serviceaccount":            {"", "serviceaccounts"},
	"resourcequota":             {"", "resourcequotas"},
	"replicationcontroller":     {"", "replicationcontrollers"},
	"persistentvolume":          {"", "persistentvolumes"},
	"pv":                        {"", "persistentvolumes"},
	"persistentvolumeclaim":     {"", "persistentvolumeclaims"},
	"pvc":                       {"", "persistentvolumeclaims"},
	"deployment":                {"apps", "deployments"},
	"replicaset":                {"apps", "replicasets"},
	"statefulset":               {"apps", "statefulsets"},
	"daemonset":                 {"apps", "daemonsets"},
	"job":                       {"batch", "jobs"},
	"cronjob":                   {"batch", "cronjobs"},
	"horizontalpodautoscaler":   {"autoscaling", "horizontalpodautoscalers"},
	"hpa":                       {"autoscaling", "horizontalpodautoscalers"},
	"poddisruptionbudget":       {"policy", "poddisruptionbudgets"},
	"pdb":                       {"policy", "poddisruptionbudgets"},
	"endpointslice":             {"discovery.k8s.io", "endpointslices"},
	"lease":                     {"coordination.k8s.io", "leases"},
	"certificatesigningrequest": {"certificates.k8s.io", "certificatesigningrequests"},
	"csr":                       {"certificates.k8s.io", "certificatesigningrequests"},
	"storageclass":              {"storage.k8s.io", "storageclasses"},
	"volumeattachment":          {"storage.k8s.io", "volumeattachments"},
	"resourceclaim":             {"resource.k8s.io", "resourceclaims"},
}

// resourceOf looks up a key or a kind, in any case.
func resourceOf(key []byte) (groupResource, bool) {
	var lower [32]byte
	if len(key) > len(lower) {
		return groupResource{}, false
	}
	for i, letter := range key {
		lower[i] = letter | ('a' - 'A')
	}
	r, ok := referenceKeys[string(lower[:len(key)])]
	return r, ok
}

// addReferences reads pod="shop/web-0" and pods=["shop/a","shop/b"], and what names
// an object beside its kind: object="shop/web" kind="Deployment", or kind="ReplicaSet" key="shop/web".
func (o *Objects) addReferences(fields kubelog.Fields) {
	for i := range fields {
		key := fields[i].Key
		switch string(key) {
		case "object", "key":
			key = fields.Get("kind").Text()
		case "item", "owner", "dependent":
			o.addCollectorsItem(fields[i].Value)
		case "podUID":
			namespace, name := cursor.Reference(fields.Get("pod"))
			o.addPod(klog.Pod{Namespace: namespace, Name: name, UID: fields[i].Value.Text()})
		case "objectUID":
			namespace, name := cursor.Reference(fields.Get("object"))
			o.addReferenced(cursor.ObjectReference{Kind: fields.Get("kind").Text(), Namespace: namespace, Name: name, UID: fields[i].Value.Text()})
		}
		r, ok := resourceOf(key)
		if !ok {
			continue
		}
		switch value := fields[i].Value; {
		case value.Kind() == kubelog.KindArray:
			for elem := range value.Elems() {
				o.addReference(r, elem)
			}
		case word.HasPrefix(value.Text(), "[") && word.HasSuffix(value.Text(), "]"): // older lists: [shop/a shop/b]
			for elem := range bytes.SplitSeq(bytes.Trim(value.Text(), "[]"), []byte{' '}) {
				o.addReference(r, kubelog.StringValue(elem))
			}
		default:
			o.addReference(r, value)
		}
	}
}

// addCollectorsItem reads the garbage collector's "[apps/v1/ReplicaSet, namespace: shop, name: web, uid: 1b2c]", or its JSON.
func (o *Objects) addCollectorsItem(v kubelog.Value) {
	var ref cursor.ObjectReference
	for key, member := range v.Members() {
		switch string(key) {
		case "kind":
			ref.Kind = member.Text()
		case "namespace":
			ref.Namespace = member.Text()
		case "name":
			ref.Name = member.Text()
		case "uid":
			ref.UID = member.Text()
		}
	}
	if c := cursor.At(nil, v.Text()); c.Skip("[") {
		kind := c.Until(", namespace: ")
		ref.Kind = kind[bytes.LastIndexByte(kind, '/')+1:]
		ref.Namespace = c.Until(", name: ")
		ref.Name = c.Until(", uid: ")
		ref.UID = c.Until("]")
	}
	o.addReferenced(ref)
}

// addPrintedReferences finds the first ObjectReference that Go has printed in the message, and in each field.
func (o *Objects) addPrintedReferences(e *kubelog.Event) {
	add := func(text []byte) {
		if c := cursor.At(e, text); c.Past("ObjectReference{Kind:") {
			o.addReferenced(cursor.ObjectReferenceOf(text[len(text)-len(c.Rest)-len("Kind:"):]))
		}
	}
	add(e.Message)
	for i := range e.Fields {
		add(e.Fields[i].Value.Text())
	}
}

// addReferenced leaves the resource empty for a kind that is not built in.
func (o *Objects) addReferenced(ref cursor.ObjectReference) {
	if r, _ := resourceOf(ref.Kind); len(ref.Name) > 0 {
		o.add(klog.Object{Group: r.group, Resource: r.resource, Namespace: ref.Namespace, Name: ref.Name, UID: ref.UID})
	}
}

var nameBytes = word.NewClass(word.Lower + word.Digits + ".-")

// addReference leaves out what the same keys hold in other lines: counts, addresses
// and whole objects.
func (o *Objects) addReference(r groupResource, v kubelog.Value) {
	if v.Kind() != kubelog.KindString && v.Kind() != kubelog.KindObject {
		return
	}
	namespace, name := cursor.Reference(v)
	if nameBytes.Span(namespace) == len(namespace) && nameBytes.Span(name) == len(name) {
		o.addNamed(r.group, r.resource, namespace, name)
	}
}
