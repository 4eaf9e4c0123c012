package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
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
// the object of an Event: object="shop/web" kind="Deployment".
func (o *Objects) addReferences(fields kubelog.Fields) {
	for i := range fields {
		key := fields[i].Key
		if string(key) == "object" {
			key = fields.Get("kind").Text()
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
