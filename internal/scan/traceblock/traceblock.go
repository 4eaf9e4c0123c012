// Package traceblock scans the lines of a Trace block, which Kubernetes prints:
//
//	Trace[42]: "Get" url:/api (07-Mar-2025 09:15:02.400) (total time: 700ms):
//	Trace[42]: [700ms] [700ms] END
//
// The traces of etcd are package etcdtrace's.
package traceblock

import (
	"bytes"
	"encoding/binary"
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Prefix reads "Trace[42]: " and returns what follows.
func Prefix(b []byte) (id int64, rest []byte, ok bool) {
	if !word.HasPrefix(b, "Trace[") {
		return 0, nil, false
	}
	u, n := number.Uint(b[6:])
	id, rest = int64(u), b[6+n:]
	if n == 0 || id < 0 || !word.HasPrefix(rest, "]: ") {
		return 0, nil, false
	}
	return id, rest[3:], true
}

// Item splits text after its first item: a line, and any lines after it that
// have no prefix because a field held a newline.
func Item(text []byte) (first, whole, rest []byte) {
	first, rest, _ = bytes.Cut(text, []byte{'\n'})
	for whole = first; len(rest) > 0 && !word.HasPrefix(rest, "Trace["); {
		var line []byte
		line, rest, _ = bytes.Cut(rest, []byte{'\n'})
		whole = text[:len(whole)+1+len(line)]
	}
	return first, whole, rest
}

// IsEnd reports whether rest, which follows a prefix, is "[1s] [1s] END".
func IsEnd(rest []byte) bool {
	return word.HasSuffix(TrimRight(rest), "] END") && rest[0] == '['
}

var blanks = word.NewClass(" \t")

// TrimRight removes the spaces that pasting leaves at the end of a line.
func TrimRight(b []byte) []byte { return blanks.TrimEnd(b) }

// A Header is the first item of a block, in one of two layouts:
//
//	"Get" url:/api (07-Mar-2025 09:15:02.400) (total time: 700ms):
//	"Get" url:/api (started: 2020-03-07 09:15:02.4 +0100 CET m=+61.5) (total time: 700.2ms):
type Header struct {
	Title []byte // the quoted name and the fields
	Start time.Time
	Total time.Duration
	Flat  bool // the second layout, whose Start has a zone
}

// Parse reads the header that text, which follows a prefix, starts with, and
// returns the items after it.
func (h *Header) Parse(text []byte) (rest []byte, ok bool) {
	first, whole, rest := Item(text)
	ok = h.parse(first)
	if !ok && len(whole) > len(first) {
		ok = h.parse(whole)
	}
	return rest, ok
}

// StartYear is a shortcut to the year in which a block of the first layout started,
// and whether that was in December.
func StartYear(block []byte) (year int, december, ok bool) {
	const start = len("(07-Mar-2025 09:15:02.400) ")
	if end := bytes.IndexByte(block, '\n'); end >= 0 {
		block = block[:end]
	}
	at := bytes.LastIndexByte(block, '(')
	if at < start || !word.HasPrefix(block[at-2:], ") (total time: ") {
		return 0, false, false
	}
	b := block[at-start : at]
	year, digits := word.TrailingNumber(binary.LittleEndian.Uint32(b[8:]))
	return year, b[4] == 'D', digits == 4 && b[0] == '(' && b[3] == '-' && b[7] == '-'
}

// parse reads from the right, since the fields can hold anything.
func (h *Header) parse(b []byte) bool {
	b, total := lastGroup(TrimRight(b), "):")
	b, start := lastGroup(b, ") ")
	if !word.HasPrefix(total, "total time: ") {
		return false
	}
	total = total[len("total time: "):]
	var n, m int
	h.Total, n = number.Duration(total)
	h.Flat = word.HasPrefix(start, "started: ")
	if h.Flat {
		start = start[len("started: "):]
		h.Start, m = stamp.GoString(start)
	} else {
		h.Start, m = stamp.DayFirst(start)
	}
	h.Title = bytes.TrimSuffix(b, []byte{' '})
	return n > 0 && n == len(total) && m > 0 && m == len(start)
}

// lastGroup splits "before(inside" followed by closer.
func lastGroup(b []byte, closer string) (before, inside []byte) {
	open := bytes.LastIndexByte(b, '(')
	if open < 0 || !word.HasSuffix(b, closer) {
		return nil, nil
	}
	return b[:open], b[open+1 : len(b)-len(closer)]
}
