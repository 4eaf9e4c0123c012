package wrapper

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file reads the lists in which OpenTelemetry and Datadog hold what others have in an object:
//
//	[{"key":"k8s.pod.name","value":{"stringValue":"etcd-0"}},{"key":"process.pid","value":{"intValue":"812"}}]
//	["env:prod","pod_name:etcd-0"]

// readPairs keeps the values of a list that name the sender.
func readPairs(e *Entry, list []byte, p place) {
	s := jsonscan.Scanner{Src: list}
	for more := s.Open('['); more; more = s.More('[') {
		var name, value []byte
		switch pair := s.Raw(); {
		case word.HasPrefix(pair, "{"):
			name, value = splitPair(pair)
			_, value = splitTyped(value)
		case word.HasPrefix(pair, `"`) && bytes.IndexByte(pair, ':') > 0:
			colon := bytes.IndexByte(pair, ':')
			name, value = pair[1:colon], pair[colon:] // see Text
		}
		if member := (place{nesting: p.nesting}).member(name); member.key.NamesSender() && len(value) > 0 {
			member.nesting = max(p.nesting, 1)
			start := e.offsetOf(value)
			e.keep(member, start, start+len(value))
		}
	}
}

// splitPair reads {"key":"NAME","value":VALUE}.
func splitPair(pair []byte) (name, value []byte) {
	s := jsonscan.Scanner{Src: pair}
	for key := range s.Keys(nil) {
		switch member := s.Raw(); {
		case string(key) == "key" && word.HasPrefix(member, `"`):
			name = member[1 : len(member)-1]
		case string(key) == "value":
			value = member
		}
	}
	return name, value
}

// splitTyped reads {"stringValue":VALUE} and the like.
func splitTyped(typed []byte) (kind, value []byte) {
	s := jsonscan.Scanner{Src: typed}
	for key := range s.Keys(nil) {
		return key, s.Raw()
	}
	return nil, nil
}

// maxTypedDepth is how deep a body of OpenTelemetry's is turned into plain JSON. It bounds the time, since
// each level scans those below it. What is deeper stays as it is.
const maxTypedDepth = 8

// appendUntyped appends the value of one of OpenTelemetry's kinds as plain JSON.
func appendUntyped(dst, kind, value []byte, depth int) []byte {
	_, values := splitTyped(value)
	list := jsonscan.Scanner{Src: values}
	switch {
	case len(value) == 0:
		return append(dst, "null"...)
	case string(kind) == "intValue" && jsonscan.Valid(bytes.Trim(value, `"`)):
		return append(dst, bytes.Trim(value, `"`)...)
	case depth == maxTypedDepth:
	case string(kind) == "kvlistValue":
		w := openObject(dst)
		for more := list.Open('['); more; more = list.More('[') {
			name, typed := splitPair(list.Raw())
			kind, value := splitTyped(typed)
			w.key(name)
			w.out = appendUntyped(w.out, kind, value, depth+1)
		}
		return w.close()
	case string(kind) == "arrayValue":
		dst = append(dst, '[')
		for more := list.Open('['); more; more = list.More('[') {
			kind, value := splitTyped(list.Raw())
			dst = append(appendUntyped(dst, kind, value, depth+1), ',')
		}
		return append(bytes.TrimSuffix(dst, []byte{','}), ']')
	}
	return append(dst, value...)
}
