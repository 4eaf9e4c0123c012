package carrier

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

const unclosedQuote = "a cell lacks its closing quote"

// A table reads CSV, with commas, semicolons or tabs, and Markdown:
//
//	@timestamp,@message
//	2025-03-07 09:15:02.250,"MSG"
//
//	| @timestamp | @message |
//	| --- | --- |
//	| 2025-03-07 09:15:02.250 | MSG |
//
// Each row gives the values of the columns that package wrapper knows. A line that
// does not fit the head passes as it is.
type table struct {
	head, candidate head
	above           []byte // the last line, while there is no head
	row             row
	waiting         bool // for the rest of the row
	// A row that starts before this offset ends with its line: a quote has already been
	// open that far, and waiting for each would take quadratic time.
	oneLineUntil int64

	trial  *envelope.Line
	values wrapper.Values
	text   []byte
}

func (t *table) reset(trial *envelope.Line) {
	t.trial = trial
	t.above = t.above[:0]
	t.oneLineUntil = 0
	t.waiting = false
}

// step reads a row whose first line has lineSize bytes.
func (t *table) step(v *view, lineSize int) step {
	line := v.text[:lineSize]
	text, final := v.text, v.final()
	if v.offset < t.oneLineUntil {
		text = line
		final = true
	} else if final {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	if !t.waiting || final { // then text may be shorter than it was
		t.row.reset()
		if t.head.message > 0 && t.trial.StartsRecord(line) && !t.startsWithTime(line) {
			return step{action: pass}
		}
	}
	size := t.row.split(text, t.head.separator, final)
	t.waiting = size == 0
	switch {
	case t.waiting:
		return step{action: wait}
	case isRule(text[:size]) && t.head.isFraming(line):
		return step{action: skip, size: size}
	}
	if fits := t.readValues(text); fits {
		entry := Line{Values: &t.values.Entry}
		if t.row.unclosed {
			entry.Problem = unclosedQuote
		}
		return step{action: emit, size: size, entry: entry}
	}
	if isHead := t.readHead(bytes.TrimPrefix(line, []byte(byteOrderMark)), false); isHead { // of the next export
		return step{action: skip, size: lineSize}
	}
	t.oneLineUntil = max(t.oneLineUntil, v.offset+int64(size))
	return step{action: pass}
}

// startsWithTime reports whether the first cell of a line is a time and no more, though
// with the rest it looks like a record.
func (t *table) startsWithTime(line []byte) bool {
	_, lacks := wrapper.ParseTime(line[:word.Index(line, 0, t.head.separator)], 1)
	return lacks != stamp.NoTime
}

var ruleBytes = word.NewClass("|+-=: ,;\t\"\r\n")

// isRule reports whether a line has no words: it is blank, a rule, or a row of empty cells.
func isRule(line []byte) bool { return ruleBytes.Span(line) == len(line) }

// isFraming reports whether a line without words belongs to the table.
func (h *head) isFraming(line []byte) bool {
	hasCells := len(h.columns) > 1 && bytes.IndexByte(line, h.separator) >= 0
	return hasCells || (h.separator == bar && word.HasPrefix(line, "---"))
}

// readValues reports whether the row in hand fits the head, and if so takes its values.
func (t *table) readValues(text []byte) bool {
	h := &t.head
	if aligned := t.alignCells(text); !aligned {
		return false
	}
	t.values.Clear()
	var timed, hasMessage, hasOther bool
	for i, c := range t.row.cells {
		key := h.columns[i].Key()
		value := t.valueOf(c, text, key.Has(wrapper.Message))
		switch {
		case len(value) == 0 && i != h.message:
			continue
		case i == h.time:
			timed = isTime(value)
			if !timed {
				return false
			}
		case i < h.message && h.readsAsProse(c, value):
			return false
		}
		hasOther = hasOther || key.IsOther()
		hasMessage = hasMessage || (len(value) > 0 && key.Has(wrapper.Message))
		holdsObject := key.HoldsObject() && !key.Has(wrapper.Time) && word.HasPrefix(value, "{")
		if holdsObject && jsonscan.Valid(value) {
			t.values.AddJSON(h.columns[i], value)
		} else {
			t.values.AddText(h.columns[i], value)
		}
	}
	complete := timed || len(t.row.cells) == len(h.columns)
	isBlank := t.values.HasMessage() && !hasOther
	holdsLine := hasMessage || isBlank || t.values.IsAudit()
	return complete && holdsLine && !t.repeatsHead(text, timed)
}

// readsAsProse reports whether a cell before the message shows that its line is no row, in a table
// that has no time to tell that: "Thanks a lot, Ann".
func (h *head) readsAsProse(c cell, value []byte) bool {
	isBare := !c.quoted && h.separator != bar
	return h.time < 0 && isBare && bytes.IndexByte(value, ' ') >= 0
}

// repeatsHead reports whether a row without a time has the message's name for its message.
func (t *table) repeatsHead(text []byte, timed bool) bool {
	h := &t.head
	if timed {
		return false
	}
	name := t.valueOf(t.row.cells[h.message], text, false)
	return wrapper.ColumnHeaded(name).Key() == h.columns[h.message].Key()
}

// alignCells reports whether the row reaches the message, and leaves no more cells than
// there are columns. Separators in a message without quotes are part of it.
func (t *table) alignCells(text []byte) bool {
	h, cells := &t.head, t.row.cells
	extra := len(cells) - len(h.columns)
	if h.separator == bar && !word.HasPrefix(word.SkipSpaces(text), "|") && h.time < 0 {
		return false
	}
	switch {
	case extra <= 0:
		return len(cells) > h.message
	case !cells[h.message].quoted:
		cells[h.message].end = cells[h.message+extra].end
		t.row.cells = append(cells[:h.message+1], cells[h.message+extra+1:]...)
		return !t.row.unclosed
	}
	t.row.cells = cells[:len(h.columns)]
	return isRule(text[cells[len(h.columns)].start:cells[len(cells)-1].end])
}

// valueOf returns the text of a cell. Only a message keeps its indent.
func (t *table) valueOf(c cell, text []byte, isMessage bool) []byte {
	t.text = c.appendText(t.text[:0], text, t.head.separator)
	switch {
	case !isMessage:
		return withoutQuotes(bytes.TrimSpace(t.text))
	case t.head.padded && !c.quoted && word.HasPrefix(t.text, " "):
		return t.text[1:]
	}
	return t.text
}

// withoutQuotes takes off the second pair that Datadog puts around a name.
func withoutQuotes(text []byte) []byte {
	if len(text) >= 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1]
	}
	return text
}

var timeBytes = word.NewClass(word.Digits + " +-/.,:@ETZ")

// isTime reports whether a cell is a time, or what a spreadsheet has left of one.
func isTime(value []byte) bool {
	const longest = 40
	if len(value) > longest {
		return false
	}
	_, lacks := wrapper.ParseTime(value, 1)
	if lacks != stamp.NoTime {
		return true
	}
	digits, others := 0, len(value)-timeBytes.Span(value)
	for _, c := range value {
		if word.IsDigit(c) {
			digits++
		}
	}
	if others == 0 { // as in 15:02,3
		return digits > 0
	}
	isSyslog := bytes.IndexByte(value, '[') >= 0 || bytes.Contains(value, []byte(": "))
	return digits >= 6 && !isSyslog
}
