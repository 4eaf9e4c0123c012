package wrapper

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file puts a JSON record together again that a shipper has parsed. Its keys may be merged with
// the shipper's, or be below a key of any name:
//
//	{"_source":{"@timestamp":"...","level":"warn","ts":"...","msg":"...","kubernetes":{"pod_name":"etcd-0"}}}
//	{"@timestamp":"...","kubernetes":{"audit":{"auditID":"a7","stage":"ResponseComplete",...}}}

// maxRecordDepth is how many objects may be around such a record.
const maxRecordDepth = 3

// mayHoldParsed reports whether a search for a parsed record is worth it.
func mayHoldParsed(e *Entry) bool {
	hasSign := e.roles&(1<<recordKey) != 0 || e.hasOtherObject
	if !hasSign || len(e.object) == 0 {
		return false
	}
	hasRecordBelow := e.roles&(1<<recordKey) != 0 && e.roles&(1<<nested) != 0
	return isOnlyAWrapper(e) || (e.Has(Time) && hasRecordBelow) || sniff.ShippersOf(e.object) != 0
}

// isOnlyAWrapper reports whether the entry cannot be a program's own line, which quotes a record among other things.
func isOnlyAWrapper(e *Entry) bool {
	isTimeAndRecord := e.Has(Time) && e.unknown == 1 && e.hasOtherObject
	return e.IsProven() || isTimeAndRecord
}

// A search looks for the parsed record in an entry.
type search struct {
	*Entry
	// text is the entry's message as a JSON string, or nil. It is no record. A parsed one that
	// does not hold it is the line only if it is an audit event.
	text []byte
}

// appendParsed appends the parsed record, if there is one.
func appendParsed(e *Entry, dst []byte) (_ []byte, found bool) {
	s := search{Entry: e}
	if len(e.Text(Message)) > 0 {
		s.text = onlyElement(e.Raw(Message))
	}
	return s.in(dst, e.object, place{}, 0)
}

// in searches the object at p, and then those within it.
func (s search) in(dst, object []byte, p place, depth int) (_ []byte, found bool) {
	mayBeMerged := depth == 0 || p.key.Has(nested)
	start := len(dst)
	m := membersOf(object, mayBeMerged, s.text)
	if depth == 0 || isOnlyAWrapper(s.Entry) || m.areKubernetes() {
		dst = s.appendRecord(dst, object, &m)
	}
	if sniff.Of(dst[start:]) != sniff.Unknown {
		s.forgetValuesOfRecord(object, &m)
		return dst, true
	}
	dst = dst[:start]
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		value := nextValue(&scan)
		if depth == maxRecordDepth || !word.HasPrefix(value, "{") {
			continue
		}
		dst, found = s.in(dst, value, p.member(name), depth+1)
		if found {
			return dst, true
		}
	}
	return dst, false
}

// nextValue is Raw, but of a value that is damaged it returns as much as was read.
func nextValue(s *jsonscan.Scanner) []byte {
	s.Peek()
	start := s.Pos
	s.Raw()
	return s.Src[start:s.Pos]
}

// members tells whose the members of one object are.
type members struct {
	shippers sniff.Shippers
	merged   bool
	// What the record has of its own.
	ts, caller, auditID bool
	msg                 []byte
	// hasText is set if the entry's message is among them.
	hasText bool
	// prefix is the flattened path before each key of an audit event, such as "kubernetes.audit.".
	prefix []byte
	// inLists is set for Kibana's "fields", which has each value in a list, and its texts once more as keywords.
	inLists bool
}

func membersOf(object []byte, mayBeMerged bool, text []byte) members {
	m := members{merged: mayBeMerged}
	if mayBeMerged {
		m.shippers = sniff.ShippersOf(object)
	}
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		value := scan.Raw()
		m.hasText = m.hasText || (text != nil && string(onlyElement(value)) == string(text))
		if word.HasSuffix(name, ".auditID") {
			m.auditID = true
			m.prefix = name[:len(name)-len("auditID")]
		}
		switch string(name) {
		case "ts":
			m.ts = true
		case "caller":
			m.caller = true
		case "auditID":
			m.auditID = true
		case "msg":
			m.msg = onlyElement(value)
		case "@timestamp":
			m.inLists = word.HasPrefix(value, "[")
		}
	}
	return m
}

// areKubernetes reports whether the members are those of an audit event, or of a line of etcd or Kubernetes.
func (m *members) areKubernetes() bool { return m.auditID || (m.ts && m.caller) }

// isRecords reports whether the member with that name is the record's.
func (m *members) isRecords(name []byte) bool {
	switch {
	case !m.merged:
		return true
	case m.inLists && word.HasSuffix(name, ".keyword"):
		return false
	case m.prefix != nil:
		return bytes.HasPrefix(name, m.prefix)
	case string(name) == "time": // which is logrus's own
		return !m.ts && !m.auditID
	}
	return !m.shippers.HaveAdded(name)
}

// appendRecord appends the object without the shipper's members. It appends nothing for one that
// cannot be the line of the entry.
func (s search) appendRecord(dst, object []byte, m *members) []byte {
	msgIsMoved := s.text != nil && m.msg == nil && m.ts && m.caller
	keepsText := s.text == nil || msgIsMoved || (m.hasText && m.msg != nil)
	if !keepsText && !m.auditID {
		return dst
	}
	textIsMsg := msgIsMoved || string(m.msg) == string(s.text)
	w := openObject(dst)
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		value := nextValue(&scan)
		if m.inLists {
			value = onlyElement(value)
		}
		isCopyOfMsg := m.merged && textIsMsg && string(name) != "msg" && string(value) == string(s.text)
		if m.isRecords(name) && !isCopyOfMsg {
			w.member(bytes.TrimPrefix(name, m.prefix), value)
		}
	}
	if scan.Problem != "" {
		return w.out
	}
	if msgIsMoved {
		w.member([]byte("msg"), s.text)
	}
	return w.close()
}

// onlyElement returns what a list of one holds, and any other value as it is.
func onlyElement(value []byte) []byte {
	s := jsonscan.Scanner{Src: value}
	if !word.HasPrefix(value, "[") || !s.Open('[') {
		return value
	}
	element := s.Raw()
	if more := s.More('['); more || s.Problem != "" {
		return value
	}
	return element
}

// forgetValuesOfRecord keeps a field such as "pod" or "node" from naming the record's sender.
func (s search) forgetValuesOfRecord(object []byte, m *members) {
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		if value := nextValue(&scan); m.isRecords(name) {
			s.forget(value)
		}
	}
	s.found &^= 1 << Message
}

// forget drops the values that lie in a part of the entry's text.
func (s search) forget(part []byte) {
	start := s.offsetOf(part)
	isWithin := func(v value) bool { return start <= v.start && v.start < start+len(part) }
	for r := range kept {
		if s.Has(r) && isWithin(s.values[r]) {
			s.found &^= 1 << r
		}
	}
	s.otherTimes = slices.DeleteFunc(s.otherTimes, isWithin)
}
