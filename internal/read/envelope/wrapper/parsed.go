package wrapper

import (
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

// mayHoldParsed reports whether a search for a parsed record is worth it, and may drop the entry's other keys.
func (e *Entry) mayHoldParsed() bool {
	hasSign := e.roles&(1<<recordKey) != 0 || e.hasOtherObject
	if !hasSign || len(e.object) == 0 {
		return false
	}
	isTimeAndRecord := e.Has(Time) && e.unknown == 1 && e.hasOtherObject
	return e.IsProven() || isTimeAndRecord || sniff.ShippersOf(e.object) != 0
}

// A search looks for the parsed record in an entry.
type search struct {
	*Entry
	// text is the entry's message as a JSON string, or nil. It is no record, so it can only be the
	// parsed one's own message. If it is not, then it is the line, and the rest is not.
	text []byte
}

// appendParsed appends the parsed record, if there is one.
func (e *Entry) appendParsed(dst []byte) (_ []byte, found bool) {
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
	dst = s.appendRecord(dst, object, mayBeMerged)
	if sniff.Of(dst[start:]) != sniff.Unknown {
		s.forgetValuesOfRecord(object, mayBeMerged)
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
	// inLists is set for Kibana's "fields", which has each value in a list, and its texts once more as keywords.
	inLists bool
}

func membersOf(object []byte, mayBeMerged bool) members {
	m := members{merged: mayBeMerged}
	if mayBeMerged {
		m.shippers = sniff.ShippersOf(object)
	}
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		switch value := scan.Raw(); string(name) {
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

// isRecords reports whether the member with that name is the record's.
func (m *members) isRecords(name []byte) bool {
	switch {
	case !m.merged:
		return true
	case string(name) == "time": // which is logrus's own
		return !m.ts && !m.auditID
	case m.inLists && word.HasSuffix(name, ".keyword"):
		return false
	}
	return !m.shippers.HaveAdded(name)
}

// appendRecord appends the object without the shipper's members. It appends nothing for one that
// cannot be the line of the entry.
func (s search) appendRecord(dst, object []byte, mayBeMerged bool) []byte {
	m := membersOf(object, mayBeMerged)
	msgIsMoved := s.text != nil && m.msg == nil && m.ts && m.caller
	if s.text != nil && !msgIsMoved && string(m.msg) != string(s.text) {
		return dst
	}
	w := openObject(dst)
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		value := nextValue(&scan)
		if m.inLists {
			value = onlyElement(value)
		}
		isMessage := s.text != nil && string(name) != "msg" && string(value) == string(s.text)
		if m.isRecords(name) && !(m.merged && isMessage) {
			w.member(name, value)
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
func (s search) forgetValuesOfRecord(object []byte, mayBeMerged bool) {
	m := membersOf(object, mayBeMerged)
	scan := jsonscan.Scanner{Src: object}
	for name := range scan.Keys(nil) {
		if value := nextValue(&scan); m.isRecords(name) {
			s.forget(value)
		}
	}
	s.found &^= 1 << Message
}
