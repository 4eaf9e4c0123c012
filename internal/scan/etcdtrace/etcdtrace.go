// Package etcdtrace scans the steps and fields of etcd's traces:
//
//	trace[77] 'range keys from bolt db' {req_type:range; } (duration: 156ms)
//
// The traces of Kubernetes are package traceblock's.
package etcdtrace

import (
	"bytes"
	"iter"
	"time"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

var keyBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "_-")

// KeyLen returns the length of the key in the "key:" that b starts with, or 0.
// Kubernetes spells the keys of its traces in the same way.
func KeyLen(b []byte) int {
	n := keyBytes.Span(b)
	if n == 0 || b[0]|0x20-'a' >= 26 || !word.HasPrefix(b[n:], ":") {
		return 0
	}
	return n
}

// Prefix reads "trace[77] " and returns what follows, or all of b.
func Prefix(b []byte) (id int64, rest []byte, ok bool) {
	if !word.HasPrefix(b, "trace[") {
		return 0, b, false
	}
	id, n := number.Int(b[6:])
	if n == 0 || !word.HasPrefix(b[6+n:], "] ") {
		return 0, b, false
	}
	return id, b[8+n:], true
}

// Steps yields the text of each element of a JSON array. That of a string with escapes is
// appended to *buf.
func Steps(array []byte, buf *[]byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		s := jsonscan.Scanner{Src: array}
		for more := s.Open('['); more; more = s.More('[') {
			var step []byte
			if s.Peek() == '"' {
				step = s.String(buf)
			} else {
				step = s.Raw()
			}
			if s.Problem != "" || !yield(step) {
				return
			}
		}
	}
}

// Step reads a step, whose prefix and fields are optional:
//
//	trace[77] 'range keys from bolt db' {req_type:range; } (duration: 156ms)
//
// The name of one that makes no sense is all its text.
func Step(b []byte) (name, fields []byte, took time.Duration, ok bool) {
	const label = "(duration: "
	_, b, _ = Prefix(b)
	at := bytes.LastIndexByte(b, '(')
	if at < 0 || !simd.HasAt(b, at, label) || !word.HasPrefix(b, "'") {
		return b, nil, 0, false
	}
	took, n := number.Duration(b[at+len(label):])
	name = bytes.TrimRight(b[1:at], " ")
	// A name can hold an apostrophe, so it ends at the one before the fields.
	if word.HasSuffix(name, "'") {
		return name[:len(name)-1], nil, took, n > 0
	}
	if end := bytes.Index(name, []byte("' {")); end >= 0 {
		return name[:end], name[end+2:], took, n > 0
	}
	return name, nil, took, n > 0
}

// Fields is what is left to read of "{key:value; key:value; }".
type Fields struct {
	rest  []byte
	colon int // after the next key
}

// Braced returns the Fields in b, which has none unless it starts with a brace.
func Braced(b []byte) Fields {
	if !word.HasPrefix(b, "{") {
		return Fields{}
	}
	b = bytes.TrimSuffix(b[1:], []byte{'}'})
	return Fields{b, word.Index(b, 0, ':')}
}

// More reports whether there is a next field.
func (f *Fields) More() bool { return len(f.rest) > 0 }

// Next takes the next field.
func (f *Fields) Next() (key, value []byte) {
	b, colon := f.rest, f.colon
	end := 0
	for ; ; end++ { // an etcd key may hold "; " too
		n := bytes.IndexByte(b[end:], ';')
		if n < 0 {
			end = len(b)
			f.rest = nil
			break
		}
		end += n
		if !word.HasPrefix(b[end:], "; ") {
			continue
		}
		f.rest = b[end+2:]
		f.colon = KeyLen(f.rest)
		if f.colon > 0 || len(f.rest) == 0 {
			break
		}
	}
	colon = min(colon, end)
	return b[:colon:colon], b[min(colon+1, end):end:end]
}
