package etcdlog

import (
	"bytes"
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

var letters = word.NewClass(word.Lower + word.Upper)

// consolePart says whether more can follow a console line: the rest of its
// message if its fields have not come yet, or a stack if it is severe.
func consolePart(line []byte) kubelog.Part {
	at, _ := sniff.ConsoleLevel(line)
	level := decode.Level(line[at : at+letters.Span(line[at:])])
	if level < kubelog.LevelError && word.HasSuffix(line, "}") {
		return kubelog.PartWhole
	}
	return kubelog.PartOpen
}

// decodeConsole reads the columns time, level, logger, caller, message and
// fields, of which the last four are optional, and then a stack:
//
//	2025-06-02T10:15:02.120000+0200	info	embed/etcd.go:138	configuring peers	{"urls": ["a"]}
func (d *Decoder) decodeConsole(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatZapConsole)
	at, _ := sniff.ConsoleLevel(record)
	end := at + letters.Span(record[at:])
	e.Level = decode.Level(record[at:end])
	tab := record[len(bytes.TrimRight(record[:at], " \t")):at] // or the spaces that a carrier made of it

	var err error
	head, stack := cutStack(record, end)
	if n := fieldsStart(head, end, tab); n >= 0 {
		// The fields end the message, so any line after them is the stack's.
		last := word.Index(head, n, '\n')
		err = d.scratch.Object(record[:last], n)
		head = record[:n-1]
		stack = record[min(last+1, len(record)):]
		if tab[0] == ' ' {
			head = bytes.TrimRight(head, " ")
		}
	}
	stack = decode.Message(stack)
	if len(stack) > 0 && !d.addStack(stack) {
		err = decode.ErrFields
	}
	d.scratch.Lift(e, 0)
	e.Message = decode.Message(readNames(head[end:], tab, e))
	return cmp.Or(readLeadingTime(record, e), err)
}

// addStack adds the field that zap's JSON would have, and reports whether there was room.
func (d *Decoder) addStack(stack []byte) bool {
	s, start := &d.scratch, len(d.scratch.Buf)
	s.Buf = append(s.Buf, "stacktrace"...)
	return s.Add(s.Buf[start:], kubelog.StringValue(stack))
}

// readNames reads the logger and the caller from the columns after the level, and
// returns the message.
func readNames(b, tab []byte, e *kubelog.Event) (message []byte) {
	gap := tab[0] // a terminal's tab stops make gaps of any width
	_, b = column(b, gap)
	first, afterFirst := column(b, gap)
	second, afterSecond := column(afterFirst, gap)
	switch {
	case sniff.IsCaller(first):
		decode.SetCaller(e, first)
		return afterFirst
	case sniff.IsCaller(second):
		decode.SetCaller(e, second)
		e.Logger = decode.Clip(first)
		return afterSecond
	case string(tab) != " " && len(second) > 0 && bytes.IndexByte(first, ' ') < 0 && bytes.HasPrefix(b[len(first):], tab):
		e.Logger = decode.Clip(first)
		return afterFirst
	}
	return b
}

// column splits b at the first gap of its first line, or else at the line's end.
func column(b []byte, gap byte) (first, rest []byte) {
	end := word.Index(b, 0, '\n')
	n := word.Index(b[:end], 0, gap)
	switch {
	case n == end:
		return b[:n], b[n:]
	case gap == ' ':
		return b[:n], word.SkipSpaces(b[n:])
	}
	return b[:n], b[n+1:]
}

// fieldsStart returns the position of the fields, which come after from, or -1.
// Inside them a tab is escaped, so they follow the last one. Spaces are less sure:
// then it is the first after which zap's JSON runs to the line's end, or is cut off.
func fieldsStart(record []byte, from int, tab []byte) int {
	if tab[0] == '\t' {
		if n := bytes.LastIndex(record[from:], []byte("\t{\"")); n >= 0 {
			return from + n + 1
		}
		return -1
	}
	for range 8 {
		n := bytes.Index(record[from:], []byte(` {"`))
		if n < 0 {
			break
		}
		from += n + 1
		s := jsonscan.Scanner{Src: record[from:word.Index(record, from, '\n')]}
		s.Raw()
		spaced := bytes.HasSuffix(record[:from], tab) || bytes.Contains(s.Src, []byte(`": `))
		s.End()
		if spaced && (s.Problem == "" || s.Problem == jsonscan.CutOff) {
			return from
		}
	}
	return -1
}

// cutStack splits a record before its first frame: a function's line, and an
// indented file and line. The search starts at from.
func cutStack(record []byte, from int) (before, stack []byte) {
	for end := word.Index(record, from, '\n'); end < len(record); {
		next := word.Index(record, end+1, '\n')
		if next == len(record) {
			break
		}
		place := record[next+1 : word.Index(record, next+1, '\n')]
		if file := bytes.TrimLeft(place, " \t"); len(file) < len(place) && sniff.IsCaller(file) {
			return record[:end], record[end+1:]
		}
		end = next
	}
	return decode.Message(record), nil
}
