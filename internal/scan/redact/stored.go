package redact

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file has the rules for values on their way into or out of the cluster's store.

// hideStoredValue reads a request of etcd's or kine's, as protobuf's text:
//
//	request_put:<key:"/registry/secrets/shop/db" value:"VALUE" >
//	Method:"PUT" Path:"/shop/db" Val:"VALUE"
func hideStoredValue(f *Finder, start, end int) {
	spelledSo := f.has(start, "value") || f.has(start, " Val") || f.hasBefore(end, "PrevValue:")
	if spelledSo && f.quoteAt(end) != nil && !isInLabel(f.text[:start]) {
		f.hide(f.valueStart(end), f.valueEnd(end, 0))
	}
}

// isInLabel reports whether before ends after the key in `labels:{key:"a" value:"b"}`.
func isInLabel(before text) bool {
	const longestKey = 320
	before = before[max(len(before)-longestKey, 0):]
	return before.hasBefore(bytes.LastIndex(before, []byte("key:"))-len("{"), "labels:")
}

// hideSQLValues reads kine's insert. It leaves the key, which is a path.
//
//	INSERT INTO kine(name, value) values(?, ?) : [[/registry/secrets/shop/db VALUE]]
//	INSERT INTO kine(name, value) VALUES('/registry/secrets/shop/db', 'VALUE')
func hideSQLValues(f *Finder, _, end int) {
	const longestStatement = 1 << 10
	for at := end; at < min(end+longestStatement, len(f.text)); at++ {
		if f.has(at, " : [") {
			hideSQLArguments(f, at+len(" : "))
			return
		}
		isApostrophe := alphanumeric[f.at(at-1)] && alphanumeric[f.at(at-2)] // but x'0a' is a literal
		if f.text[at] != '\'' || isApostrophe {
			continue
		}
		head := f.ahead(at+1, longestStatement)
		if literal := head[:head.singleQuotedEnd(0)]; isKey(literal) && len(literal) < len(head) {
			at += len(literal) + 1
			continue
		}
		closing := f.singleQuotedEnd(at + 1)
		f.hide(at+1, closing)
		at = closing
	}
}

func isKey(value []byte) bool {
	return word.HasPrefix(value, "/") && bytes.Count(value, []byte("/")) > 1
}

var openingBrackets = word.NewClass("[")

func hideSQLArguments(f *Finder, list int) {
	start, end := f.span(openingBrackets, list, len("[[")), f.groupEnd(list)
	for range start - list {
		if end > start && f.hasBefore(end, "]") {
			end--
		}
	}
	if space := f.indexAhead(start, end-start, " "); space >= 0 && isKey(f.text[start:space]) {
		start = space + 1
	}
	f.hide(start, end)
}

// hideByteList reads the ways in which Go prints a slice of bytes:
//
//	[107 56 115 0 10 12]
//	[]byte{0x6b, 0x38}
func hideByteList(f *Finder, start, end int) {
	if f.has(end, "]byte{0x") || f.has(end, "]uint8{0x") {
		f.hide(start, f.groupEnd(f.indexOrEnd(end, "{")))
		return
	}
	const fewest = 6
	first, _ := number.Uint(f.ahead(end, len("255")))
	if first < ' ' { // a list of small numbers, such as those of processors
		return
	}
	if count, listEnd := f.decimalBytes(end); count >= fewest {
		f.hide(end, listEnd)
	}
}

// decimalBytes counts the numbers up to 255 that start at offset at, with a space between each two.
func (t text) decimalBytes(at int) (count, end int) {
	for end = at; ; at = end + 1 {
		value, size := number.Uint(t.ahead(at, len("1000")))
		if size == 0 || value > 255 {
			return count, end
		}
		count++
		end = at + size
		if !t.has(end, " ") {
			return count, end
		}
	}
}

var betweenGoMembers = word.NewClass("\\\", ")

// hideVariable reads Go's dumps of a container's environment. Their values can hold anything.
//
//	EnvVar{Name:DATABASE,Value:VALUE,ValueFrom:nil,}
//	&KeyValue{Key:DATABASE,Value:VALUE,}
func hideVariable(f *Finder, _, nameStart int) {
	member := f.span(betweenGoMembers, f.span(nameBytes, f.valueStart(nameStart), maxWord), maxWord)
	if !f.has(member, "Value:") {
		return
	}
	start := member + len("Value:")
	if f.hasBefore(member, ", ") { // Go's own syntax, which has quotes
		f.hide(f.valueStart(start), f.valueEnd(start, 0))
		return
	}
	closer := "}"
	switch {
	case f.hasBefore(nameStart, "EnvVar{Name:"):
		closer = ",ValueFrom:"
	case f.hasBefore(member, ","):
		closer = ",}"
	}
	f.hide(start, f.indexOrEnd(start, closer))
}

// hideLoggedBody reads what client-go logs from verbosity 8. It is JSON, or a dump of many lines.
//
//	Response Body: VALUE
func hideLoggedBody(f *Finder, start, end int) {
	if f.has(start, "R") && f.hasBefore(end, "Body:") { // in lower case, an error follows
		f.hide(f.span(spaces, end, 1), len(f.text))
	}
}
