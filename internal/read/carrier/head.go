package carrier

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

const (
	separators = ",\t;|"
	maxHead    = 64 << 10
)

// A head is what is known of a table's columns.
type head struct {
	separator byte
	padded    bool // a space follows each separator
	columns   []wrapper.Column
	// The first columns that have a message and a time, or -1.
	message, time int
}

var messageColumn, timeColumn = wrapper.ColumnNamed([]byte("message")), wrapper.ColumnNamed([]byte("time"))

func (h *head) reset(separator byte) {
	*h = head{separator: separator, columns: h.columns[:0], message: -1, time: -1}
}

// add adds the next column.
func (h *head) add(c wrapper.Column) {
	if h.message < 0 && c.Key().HoldsLine() {
		h.message = len(h.columns)
	}
	if h.time < 0 && c.Key().Has(wrapper.Time) {
		h.time = len(h.columns)
	}
	h.columns = append(h.columns, c)
}

// namesSeparator reports whether line is the hint for Excel that Grafana writes.
func namesSeparator(line []byte) bool {
	line = word.TrimLineEnd(line)
	return len(line) == len("sep=,") && word.HasPrefix(line, "sep=") && bytes.ContainsAny(line[len("sep="):], separators)
}

// readNames takes the cells of line for the names of columns.
func (t *table) readNames(h *head, line []byte, separator byte) {
	h.reset(separator)
	t.splitLine(line, separator)
	for _, c := range t.row.cells {
		t.text = c.appendText(t.text[:0], line, separator)
		h.add(wrapper.ColumnHeaded(t.text))
	}
	last := t.row.cells[len(t.row.cells)-1]
	spaced := len(t.row.cells) > 1 && (line[last.start] == ' ' || line[last.start-1] == ' ')
	h.padded = separator == bar || spaced
}

func (t *table) splitLine(line []byte, separator byte) {
	t.row.reset()
	t.row.split(line, separator, true)
}

// readHead reports whether line names the columns of a log, and if so takes them.
// A lone word such as "message" does only at the top of the source.
func (t *table) readHead(line []byte, top bool) bool {
	if len(line) > maxHead {
		return false
	}
	h := &t.candidate
	for _, separator := range []byte(separators) {
		// A line without any separator is one column, and the try with the comma covers that.
		if separator != ',' && bytes.IndexByte(line, separator) < 0 {
			continue
		}
		t.readNames(h, line, separator)
		if h.namesLog(top) && t.holdsNames(line) && !t.readsAsSentence(line) {
			t.readNames(&t.head, line, separator)
			return true
		}
	}
	return false
}

// namesLog reports whether a message and more than its name speak for a log.
func (h *head) namesLog(top bool) bool {
	allKnown, proven := true, false
	for _, c := range h.columns {
		allKnown = allKnown && c.Key() != nil
		proven = proven || c.Key().Proves()
	}
	isLoneHead := top && allKnown
	return h.message >= 0 && (h.time >= 0 || proven || isLoneHead)
}

// readsAsSentence reports whether the row in hand has words before its first name, as the
// query above a table does: "fields @timestamp, @message".
func (t *table) readsAsSentence(line []byte) bool {
	h, c := &t.candidate, t.row.cells[0]
	first := bytes.TrimSpace(line[c.start:c.end])
	if c.quoted || h.columns[0].Key() != nil || bytes.IndexByte(first, ' ') < 0 {
		return false
	}
	spacedAsProse := h.padded && h.separator != bar
	return spacedAsProse || h.time < 0 || bytes.IndexByte(first, '@') >= 0
}

// holdsNames reports whether the row in hand could be a head: a row of values may have
// a word such as "log" in it, but then also a time or a record.
func (t *table) holdsNames(line []byte) bool {
	when, message := t.findCells(line, t.candidate.separator)
	return when < 0 && message < 0 && !t.row.unclosed
}

// findCells returns the first cells of the row in hand that hold a time and a record, or -1.
func (t *table) findCells(line []byte, separator byte) (when, message int) {
	when = -1
	message = -1
	for i, c := range t.row.cells {
		t.text = c.appendText(t.text[:0], line, separator)
		text := bytes.TrimSpace(t.text)
		_, lacks := wrapper.ParseTime(text, 1)
		switch {
		case lacks != stamp.NoTime && when < 0:
			when = i
		case lacks == stamp.NoTime && message < 0 && t.trial.StartsRecord(text):
			message = i
		}
	}
	return when, message
}

// guessHead reports whether line is a row of a table whose head is missing or unknown,
// and if so names the columns for what they hold. Without a head, bars and tabs are left
// to the envelopes, which see a prefix in them.
func (t *table) guessHead(line []byte) bool {
	if t.guessAWS(line) {
		return true
	}
	for _, separator := range []byte(separators) {
		if row, ok := t.sampleRow(line, separator); ok && (row.fitsNamesAbove() || row.standsAlone()) {
			t.nameByContent(row)
			return true
		}
	}
	if !isRule(line) {
		t.above = append(t.above[:0], line[:min(len(line), maxHead)-1]...)
		t.above = append(t.above, '\n')
	}
	return false
}

// A sample is what a row with a record shows of a table whose head is missing or unknown.
type sample struct {
	separator     byte
	cells         int
	when, message int  // the first cells with a time and with a record; when may be -1
	quoted        bool // the record is
	headed        bool // the line above has as many names, which are in table.candidate
}

// sampleRow reports false unless a record stands in a cell of its own.
func (t *table) sampleRow(line []byte, separator byte) (s sample, ok bool) {
	if bytes.IndexByte(line, separator) < 0 {
		return s, false
	}
	t.splitLine(line, separator)
	s = sample{separator: separator, cells: len(t.row.cells)}
	s.when, s.message = t.findCells(line, separator)
	if s.message < 0 {
		return s, false
	}
	cell := t.row.cells[s.message]
	if s.message == 0 && !cell.quoted { // the line is a record with a separator in it
		return s, false
	}
	s.quoted = cell.quoted && !t.row.unclosed
	s.headed = s.cells > 1 && len(t.above) > 0 && t.readNamesAbove(separator) == s.cells
	return s, true
}

// fitsNamesAbove reports whether the row is one of a table with names that mean nothing:
//
//	when,pod,what
//	2025-03-07T09:15:02Z,etcd-0,MSG
func (s sample) fitsNamesAbove() bool { return s.headed && (s.when >= 0 || s.quoted) }

// standsAlone reports whether the row is CSV even without a head:
//
//	2025-03-07T09:15:02Z,MSG
func (s sample) standsAlone() bool {
	isCSV := s.separator == ',' || s.separator == ';'
	return isCSV && s.when >= 0 && (s.when < s.message || s.quoted)
}

// readNamesAbove returns how many names the line above has, or 0 if it has values.
func (t *table) readNamesAbove(separator byte) int {
	t.readNames(&t.candidate, t.above, separator)
	if !t.holdsNames(t.above) {
		return 0
	}
	return len(t.candidate.columns)
}

func (t *table) nameByContent(s sample) {
	if !s.headed && !s.quoted {
		s.cells = s.message + 1 // the other separators are the message's
	}
	h := &t.head
	h.reset(s.separator)
	h.padded = s.separator == bar || (s.headed && t.candidate.padded)
	for i := range s.cells {
		switch {
		case i == s.message:
			h.add(messageColumn)
		case i == s.when:
			h.add(timeColumn)
		case s.headed && t.candidate.columns[i].Key().NamesSender():
			h.add(t.candidate.columns[i])
		default:
			h.add(wrapper.Column{})
		}
	}
}

// awsHeads has the heads that aws logs --output text leaves out, by how a row starts.
var awsHeads = []struct {
	shape string
	head  []byte
}{
	{"EVENTS\t0000000000000\t", []byte("\tingestionTime\tmessage\ttimestamp\n")},
	{"EVENTS\t00000000000000", []byte("\teventId\tingestionTime\tlogStreamName\tmessage\ttimestamp\n")},
}

func (t *table) guessAWS(line []byte) bool {
	for _, h := range awsHeads {
		if word.HasShape(line, h.shape) {
			return t.readHead(h.head, false)
		}
	}
	return false
}
