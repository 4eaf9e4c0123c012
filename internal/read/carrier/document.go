package carrier

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Lines that are indented further are not taken for the start of JSON. journalctl indents
// the later lines of a message by more than firstIndent.
const (
	firstIndent = 7
	laterIndent = 256
)

// A document reads JSON values that start a line. An entry is such a value, or an element
// of a batch: an array, at any depth, in which some element is a record or a wrapper.
//
//	{
//	    "events": [
//	        {"timestamp": 1741338902250, "message": "MSG"},
//
// The input stays unread until it is known for an entry or for framing, so after damage
// it can still pass as lines. An entry always starts where the unread text does.
type document struct {
	stack   []level // empty between values
	pos     int     // in the unread text
	expect  expectation
	compact []byte // what has been scanned, without white space and past entries

	batch     int  // the depth of the array whose elements are entries, or 0
	sealed    int  // the depth of an object that is an entry, whatever its arrays hold, or 0
	multiline bool // the value has gone on past its first line
	dropping  bool // the rest of an entry that was cut
	midLine   bool // a value has ended in this line
	chosen    bool // the source has had an entry

	element
}

// A level is an object or an array that is open.
type level struct {
	bracket   byte
	framing   bool // there is a batch in it
	pos       int  // of the bracket in the unread text, unless framing is set
	start     int  // of the bracket in compact
	item      int  // of the current member or element in compact
	inherited int  // the length of element.inherited at the bracket
}

func (d *document) reset(trial *envelope.Line) {
	d.trial = trial
	d.chosen = false
	d.midLine = false
	d.leave()
}

// leave forgets the value.
func (d *document) leave() {
	d.stack = d.stack[:0]
	d.pos = 0
	d.expect = aValue
	d.batch = 0
	d.sealed = 0
	d.multiline = false
	d.dropping = false
	d.element.reset()
}

// step reports false if v starts with no JSON.
func (d *document) step(v *view) (next step, isJSON bool) {
	if len(d.stack) == 0 {
		if d.midLine {
			return d.finishLine(v), true
		}
		indent := indentOf(v.text)
		switch {
		case indent > laterIndent, indent > firstIndent && !d.chosen:
			return step{}, false
		case indent == len(v.text):
			return v.waitOrPass(), true
		case v.text[indent] != '{' && v.text[indent] != '[':
			return step{}, false
		}
		d.pos = indent
		d.compact = d.compact[:0]
	}
	for {
		next, done := d.token(v)
		if done {
			if next.action == skip || next.action == emit {
				d.pos = 0
				d.chosen = true
			}
			return next, true
		}
	}
}

// indentOf counts the spaces, and a byte order mark or as much of one as b has.
func indentOf(b []byte) int {
	b = b[:min(len(b), laterIndent+1)]
	mark := min(len(b), len(byteOrderMark))
	if string(b[:mark]) != byteOrderMark[:mark] {
		mark = 0
	}
	return len(b) - len(word.SkipSpaces(b[mark:]))
}

// finishLine skips the comma and the line end after a value.
func (d *document) finishLine(v *view) step {
	switch v.text[0] {
	case ' ', '\t', ',', '\r':
		return step{action: skip, size: 1}
	case '\n':
		d.midLine = false
		return step{action: skip, size: 1}
	}
	d.midLine = false
	return step{action: skip}
}

// token scans one token, and reports whether that leads to a step.
func (d *document) token(v *view) (next step, done bool) {
	if d.expect == restOfValue || d.expect == restOfKey {
		return d.restOfString(v)
	}
	for d.pos < len(v.text) && isSpace(v.text[d.pos]) {
		if v.text[d.pos] == '\n' && !d.multiline {
			if !d.maySpanLines() {
				return d.giveUp(v), true
			}
			d.multiline = true
		}
		d.pos++
	}
	if d.pos == len(v.text) {
		return d.runOut(v), true
	}
	switch c := v.text[d.pos]; {
	case len(d.stack) > 0 && c == d.top().bracket+'}'-'{' && d.mayClose():
		return d.close(v)
	case d.expect == aComma && c == ',':
		d.comma()
	case d.expect == aColon && c == ':':
		d.take(v, 1, aValue)
	case d.expect == aKey && c == '"':
		d.top().item = len(d.compact)
		d.take(v, 1, restOfKey)
	case d.expect == aValue:
		return d.value(v)
	default:
		return d.giveUp(v), true
	}
	return step{}, false
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func (d *document) top() *level { return &d.stack[len(d.stack)-1] }

// mayClose reports whether a closing bracket can come next. It can after a comma, as
// whoever deletes the last entry by hand leaves that.
func (d *document) mayClose() bool {
	return d.expect == aComma || d.expect == aKey || (d.expect == aValue && d.top().bracket == '[')
}

// take moves n bytes to compact.
func (d *document) take(v *view, n int, then expectation) {
	d.compact = append(d.compact, v.text[d.pos:d.pos+n]...)
	d.pos += n
	d.expect = then
}

// maySpanLines reports whether the first line of a value is laid out to go on. A record
// that was cut short is not, so a live log never waits for the line after one.
func (d *document) maySpanLines() bool {
	if d.stack[0].framing {
		return true
	}
	switch d.compact[len(d.compact)-1] {
	case '}':
		return d.stack[0].bracket == '['
	case '{', '[', ',':
		return !d.trial.IsEntry(d.compact)
	}
	return false
}

func (d *document) comma() {
	d.pos++
	d.expect = aKey
	if d.top().bracket == '[' {
		d.expect = aValue
	}
	if !d.top().framing {
		d.compact = append(d.compact, ',')
	}
}

// value scans the first token of a value.
func (d *document) value(v *view) (next step, done bool) {
	if d.inBatch() && d.pos > 0 {
		return step{action: skip, size: d.pos}, true
	}
	if len(d.stack) > 0 && d.top().bracket == '[' {
		d.top().item = len(d.compact)
	}
	switch c := v.text[d.pos]; {
	case c == '"':
		d.take(v, 1, restOfValue)
	case c != '{' && c != '[':
		n, state := scanScalar(v.text[d.pos:])
		if state == incomplete {
			return d.runOut(v), true
		}
		if state == invalid {
			return d.giveUp(v), true
		}
		d.take(v, n, aComma)
		return d.endValue(v, d.pos-n)
	case len(d.stack) == jsonscan.MaxDepth:
		return d.giveUp(v), true
	default:
		d.stack = append(d.stack, level{bracket: c, pos: d.pos, start: len(d.compact), inherited: len(d.inherited)})
		d.take(v, 1, aValue)
		if c == '{' {
			d.expect = aKey
		}
	}
	return step{}, false
}

// inBatch reports whether the innermost level is the batch.
func (d *document) inBatch() bool { return d.batch > 0 && d.batch == len(d.stack) }

func (d *document) restOfString(v *view) (next step, done bool) {
	end, state := scanString(v.text, d.pos)
	d.take(v, end-d.pos, d.expect)
	switch {
	case state == incomplete:
		return d.runOut(v), true
	case state == invalid:
		return d.giveUp(v), true
	case d.expect == restOfKey:
		d.expect = aColon
		return step{}, false
	}
	d.expect = aComma
	return d.endValue(v, d.pos-(len(d.compact)-d.top().item))
}

// close scans a closing bracket.
func (d *document) close(v *view) (next step, done bool) {
	closed := *d.top()
	d.compact = bytes.TrimSuffix(d.compact, []byte{','})
	d.take(v, 1, aComma)
	if d.inBatch() {
		d.batch = 0
	}
	if d.sealed == len(d.stack) {
		d.sealed = 0
	}
	d.stack = d.stack[:len(d.stack)-1]
	d.inherited = d.inherited[:closed.inherited]
	switch {
	case !closed.framing:
		return d.endValue(v, closed.pos)
	case len(d.stack) == 0:
		return d.leaveWith(step{action: skip, size: d.pos}), true
	}
	d.compact = d.compact[:d.top().start+1]
	return step{action: skip, size: d.pos}, true
}

// endValue deals with the value that has just ended, which started at pos in the unread
// text if it is an element.
func (d *document) endValue(v *view, pos int) (next step, done bool) {
	switch {
	case len(d.stack) == 0:
		return d.endTop(v), true
	case d.inBatch():
		return d.endEntry(), true
	case d.batch > 0, d.sealed > 0, d.dropping:
	case d.top().bracket == '{':
		d.noteMember(d.compact[d.top().item:])
	case d.showsBatch(d.compact[d.top().item:], len(d.stack) == 1):
		return d.beginBatch(pos)
	}
	return step{}, false
}

// beginBatch goes back to the first element of the innermost array, unless that is part
// of an entry. pos is where the element that has shown it for a batch starts.
func (d *document) beginBatch(pos int) (next step, done bool) {
	array := d.top()
	for i, outer := range d.stack {
		if outer.bracket == '{' && !outer.framing && d.trial.IsEntry(d.compact[outer.start:array.start]) {
			d.sealed = i + 1
			return step{}, false
		}
	}
	if !array.framing {
		pos = array.pos + 1
	}
	for i := range d.stack {
		d.stack[i].framing = true
	}
	d.batch = len(d.stack)
	d.compact = d.compact[:array.start+1]
	d.expect = aValue
	return step{action: skip, size: pos}, true
}

// endEntry emits an element of the batch.
func (d *document) endEntry() step {
	next := step{action: skip, size: d.pos}
	if !d.dropping {
		next.action = emit
		next.entry = d.entryOf(d.compact[d.top().item:])
	}
	d.dropping = false
	d.compact = d.compact[:d.top().start+1]
	return next
}

// endTop deals with a whole value that has no batch.
func (d *document) endTop(v *view) step {
	switch {
	case d.dropping:
		return d.leaveWith(step{action: skip, size: d.pos})
	case d.multiline && (d.chosen || d.trial.IsEntry(d.compact)):
		return d.leaveWith(step{action: emit, size: d.pos, entry: Line{Text: d.compact}})
	case d.chosen && d.trial.IsEntry(d.compact):
		return d.leaveWith(step{action: emit, size: d.pos, entry: Line{Text: v.text[indentOf(v.text):d.pos]}})
	}
	size := d.pos
	d.leave()
	return step{action: pass, size: size}
}

func (d *document) leaveWith(next step) step {
	d.leave()
	d.midLine = true
	return next
}

// openEntry returns as much as has been scanned of what may be an entry, or nil.
func (d *document) openEntry() []byte {
	switch {
	case d.batch > 0 && (len(d.stack) > d.batch || d.expect == restOfValue):
		return d.compact[d.stack[d.batch-1].item:]
	case d.multiline && !d.stack[0].framing:
		return d.compact
	}
	return nil
}

// runOut deals with the end of v. An entry that is too long is cut, and the batch goes on
// after it.
func (d *document) runOut(v *view) step {
	switch {
	case d.dropping && d.pos > 0:
		d.compact = d.compact[:0]
		if d.batch > 0 {
			d.compact = d.compact[:d.stack[d.batch-1].start+1]
		}
		return step{action: skip, size: d.pos}
	case !v.final():
		return step{action: wait}
	}
	entry := d.openEntry()
	if v.full && entry != nil && (d.batch > 0 || d.trial.IsEntry(entry)) {
		d.dropping = true
		return step{action: emit, size: d.pos, entry: Line{Text: entry, Cut: true}}
	}
	return d.giveUp(v)
}

// giveUp leaves a value that is damaged. An entry goes out as far as it was read, and
// whoever decodes it finds it cut off. Anything else passes as lines, up to the one with
// the damage, which may start another value.
func (d *document) giveUp(v *view) step {
	if d.dropping {
		return d.leaveWith(step{action: skip, size: d.pos})
	}
	if entry := d.openEntry(); entry != nil && d.trial.IsEntry(entry) {
		return d.leaveWith(step{action: emit, size: lineEndBefore(v.text, d.pos), entry: Line{Text: entry}})
	}
	read := v.text[:d.pos]
	if rest := bytes.TrimLeft(read, " \t\r\n,"); len(rest) == 0 && len(d.stack) > 0 && d.stack[0].framing {
		return d.leaveWith(step{action: skip, size: lineEndBefore(v.text, d.pos)})
	}
	d.leave()
	return step{action: pass, size: bytes.LastIndexByte(read, '\n') + 1}
}

// lineEndBefore returns the newline before b[i] if only an indent lies between, or else i.
func lineEndBefore(b []byte, i int) int {
	if head := bytes.TrimRight(b[:i], " \t"); word.HasSuffix(head, "\n") {
		return len(head) - 1
	}
	return i
}
