package klog

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/word"
)

// This file is the fast path of auditReader, for an event that is as the apiserver wrote
// it. Since it knows which key comes next, it compares each with two words, and then goes
// straight to the next mark.

// auditLayout is an event from after its apiVersion up to its annotations.
var auditLayout = slices.Concat(
	need(`"level":"`, keyLevel, aString),
	need(`,"auditID":"`, keyAuditID, aString),
	need(`,"stage":"`, keyStage, aString),
	need(`,"requestURI":"`, keyRequestURI, aString),
	need(`,"verb":"`, keyVerb, aString),
	maybe(need(`,"user":{"username":"`, keyUsername, aString),
		maybe(need(`,"uid":"`, keyUID, aString)),
		maybe(need(`,"groups":`, keyGroups, aList)),
		maybe(need(`,"extra":`, keyExtra, aMapOfLists)),
		need(`}`, keyOther, nothing)),
	maybe(need(`,"user":{}`, keyOther, nothing)),
	maybe(need(`,"sourceIPs":`, keySourceIPs, aList)),
	maybe(need(`,"userAgent":"`, keyUserAgent, aString)),
	maybe(need(`,"objectRef":{"resource":"`, keyResource, aString),
		maybe(need(`,"namespace":"`, keyNamespace, aString)),
		maybe(need(`,"name":"`, keyName, aString)),
		maybe(need(`,"uid":"`, keyObjectUID, aString)),
		maybe(need(`,"apiGroup":"`, keyAPIGroup, aString)),
		maybe(need(`,"apiVersion":"`, keyAPIVersion, aString)),
		maybe(need(`,"resourceVersion":"`, keyResourceVersion, aString)),
		maybe(need(`,"subresource":"`, keySubresource, aString)),
		need(`}`, keyOther, nothing)),
	maybe(need(`,"responseStatus":{"metadata":{}`, keyOther, nothing),
		maybe(need(`,"status":"`, keyStatus, aString),
			maybe(need(`,"message":"`, keyMessage, aString)),
			maybe(need(`,"reason":"`, keyReason, aString)),
			maybe(need(`,"details":`, keyDetails, anObject))),
		need(`,"code":`, keyCode, aCodeAndBrace)),
	maybe(need(`,"requestObject":`, keyOther, aBody)),
	maybe(need(`,"responseObject":`, keyOther, aBody)),
	need(`,"requestReceivedTimestamp":"`, keyStart, aString),
	need(`,"stageTimestamp":"`, keyEnd, aString),
)

// A layoutStep is up to 16 bytes of text, and the value that follows them.
type layoutStep struct {
	words, masks [2]uint64
	size         int
	// otherwise is how many steps are left out if the text is not there. With 0, the
	// event is for the slow path.
	otherwise int
	name      kubelog.Text
	key       auditKey
	value     valueShape
}

// A valueShape is a kind of value, as the apiserver writes it.
type valueShape uint8

const (
	aString valueShape = iota // without its opening quote
	nothing
	aList       // of one or more strings without escapes
	aMapOfLists // of those
	anObject
	aCodeAndBrace // 200}
	aBody
)

const stepBytes = 16

// need returns the steps for a text that must come next, and for its value.
func need(text string, key auditKey, value valueShape) []layoutStep {
	if len(text) > stepBytes {
		return append(need(text[:stepBytes], keyOther, nothing), need(text[stepBytes:], key, value)...)
	}
	step := layoutStep{size: len(text), name: auditKeyNames[key], key: key, value: value}
	var padded, mask [stepBytes]byte
	copy(padded[:], text)
	copy(mask[:], bytes.Repeat([]byte{0xff}, len(text)))
	for i := range step.words {
		step.words[i] = binary.LittleEndian.Uint64(padded[8*i:])
		step.masks[i] = binary.LittleEndian.Uint64(mask[8*i:])
	}
	return []layoutStep{step}
}

// maybe returns steps that are all left out if the first does not match.
func maybe(parts ...[]layoutStep) []layoutStep {
	steps := slices.Concat(parts...)
	steps[0].otherwise = len(steps)
	return steps
}

// readUsualAudit puts the fields of record into s and f, and reports whether it could.
func readUsualAudit(s *decode.Scratch, record []byte, f *auditFields) bool {
	if fastpath.Disabled || !word.HasSuffix(record, "}") {
		return false
	}
	s.Reset()
	clear(f.after[:])
	b := record[:len(record)-1]
	c := layoutCursor{record: b, text: simd.ViewOf(b), marks: s.Mark(b), at: len("{"), after: &f.after}
	if sniff.IsAudit(b) && word.HasPrefix(b[sniff.AuditLen:], `v1",`) { // an item of an EventList has none
		c.at = sniff.AuditLen + len(`v1",`)
	}
	room := slices.Grow(s.Fields, int(auditKeys))
	c.room = (*[auditKeys]kubelog.Field)(room[:auditKeys])
	for c.addStrings(); c.step < len(auditLayout); c.addStrings() {
		if c.at < 0 {
			return false
		}
		c.addOther(s, &auditLayout[c.step])
		c.step++
	}
	s.Fields = room[:c.added]
	usual := c.at == len(b) || c.at > 0 && addAnnotations(s, b, c.marks, c.at)
	f.list = s.Fields
	return usual
}

// A layoutCursor is at a place in a record, and at a step of auditLayout.
type layoutCursor struct {
	record []byte // without its last brace
	text   simd.View
	marks  simd.Marks
	at     int // less than 0 after anything unusual
	step   int

	room  *[auditKeys]kubelog.Field
	added int
	after *[auditKeys]int32 // of auditFields
}

// addStrings takes steps while their values are strings without escapes. It stops
// before any other value. It makes no call, so that all stays in registers.
func (c *layoutCursor) addStrings() {
	text := c.text
	at := c.at
	i := c.step
	for uint(i) < uint(len(auditLayout)) {
		step := &auditLayout[i]
		if at < 0 || at+stepBytes > len(c.record) {
			at = -1
			break
		}
		if text.Word(at)&step.masks[0] != step.words[0] || text.Word(at+8)&step.masks[1] != step.words[1] {
			if step.otherwise == 0 {
				at = -1
				break
			}
			i += step.otherwise
			continue
		}
		at += step.size
		if step.value == nothing {
			i++
			continue
		}
		if step.value != aString {
			break
		}
		end := c.marks.Next(at)
		if end == len(c.record) || text.Byte(end) != '"' {
			break
		}
		c.add(step, kubelog.StringValue(text.Slice(at, end-at)))
		at = end + 1
		i++
	}
	c.at = at
	c.step = i
}

func (c *layoutCursor) add(step *layoutStep, v kubelog.Value) {
	f := &c.room[c.added]
	c.added++
	c.after[step.key] = int32(c.added)
	f.Key = step.name
	f.Value = v
}

// addOther takes the value that addStrings has stopped at.
func (c *layoutCursor) addOther(s *decode.Scratch, step *layoutStep) {
	start, end := c.at, -1
	switch rest := c.record[start:]; step.value {
	case aString:
		var v kubelog.Value
		c.at = s.Unescape(c.record, c.marks, start-1, &v)
		c.add(step, v)
		return
	case aCodeAndBrace:
		c.at = -1
		if len(rest) > 3 && rest[0]-'1' < 9 && word.IsDigit(rest[1]) && word.IsDigit(rest[2]) && rest[3] == '}' {
			c.add(step, kubelog.JSONValue(rest[:3]))
			c.at = start + len("200}")
		}
		return
	case aBody:
		c.at = -1
		scan := jsonscan.Scanner{Src: c.record, Pos: start}
		if scan.Skim() != nil {
			c.at = scan.Pos
		}
		return
	case aList:
		end = c.afterList(start)
	case aMapOfLists:
		end = c.afterMapOfLists(start)
	default:
		scan := jsonscan.Scanner{Src: c.record, Pos: start}
		if word.HasPrefix(rest, "{") && scan.Raw() != nil {
			end = scan.Pos
		}
	}
	c.at = end
	if end > 0 {
		c.add(step, kubelog.JSONValue(c.record[start:end]))
	}
}

// pair returns the two bytes at record[at], of which the first is in the low bits, or 0
// near the end.
func (c *layoutCursor) pair(at int) uint16 {
	if at+4 > len(c.record) {
		return 0
	}
	return uint16(c.text.Uint32(at))
}

// afterList returns the end of the aList at record[at], or -1.
func (c *layoutCursor) afterList(at int) int {
	for opener := uint16('[' | '"'<<8); c.pair(at) == opener; opener = ',' | '"'<<8 {
		at = c.marks.Next(at + 2)
		switch c.pair(at) {
		case '"' | ']'<<8:
			return at + 2
		case '"' | ','<<8:
			at++
		}
	}
	return -1
}

// afterMapOfLists returns the end of the aMapOfLists at record[at], or -1.
func (c *layoutCursor) afterMapOfLists(at int) int {
	for opener := uint16('{' | '"'<<8); at > 0 && c.pair(at) == opener; opener = ',' | '"'<<8 {
		at = c.marks.Next(at + 2)
		if c.pair(at) != '"'|':'<<8 {
			break
		}
		at = c.afterList(at + 2)
		if at > 0 && byte(c.pair(at)) == '}' {
			return at + 1
		}
	}
	return -1
}

// addAnnotations adds the annotations that are all of b[at:], and reports whether
// auditReader would keep each under its own key.
func addAnnotations(s *decode.Scratch, b []byte, marks simd.Marks, at int) bool {
	const start = `,"annotations":{`
	first := len(s.Fields)
	if len(b)-at < len(start) || string(b[at:at+len(start)]) != start || !s.AddCompact(b, marks, at+len(start)) {
		return false
	}
	for i := first; i < len(s.Fields); i++ {
		const usual = len("authorization.k8s.io")
		key := s.Fields[i].Key
		if isPatch(key) || (len(key) <= usual || key[usual] != '/') && bytes.IndexByte(key, '/') < 0 {
			return false
		}
	}
	return true
}
