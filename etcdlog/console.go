package etcdlog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/jsonscan"
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

var (
	letters       = word.NewClass(word.Lower + word.Upper)
	stacktraceKey = []byte("stacktrace")
)

// consolePart says whether more can follow a console line: the rest of its
// message if its fields have not come yet, or a stack if it is severe.
func consolePart(line []byte) kubelog.Part {
	at, _ := sniff.ConsoleLevel(line)
	level := decode.Level(line[at : at+letters.Span(line[at:])])
	if level < kubelog.LevelWarn && word.Ends(line, "}") {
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
	tab := separator(record[:at])
	record, stack := cutStack(record, end)

	rest := bytes.TrimPrefix(record[end:], tab)
	first, afterFirst := column(rest, tab)
	second, afterSecond := column(afterFirst, tab)
	switch {
	case sniff.IsCaller(first):
		decode.SetCaller(e, first)
		rest = afterFirst
	case sniff.IsCaller(second):
		decode.SetCaller(e, second)
		e.Logger, rest = decode.Clip(first), afterSecond
	case len(tab) != 1 || tab[0] == '\t':
		if len(afterFirst) > 0 && !word.Has(afterFirst, `{"`) && bytes.IndexByte(first, ' ') < 0 {
			e.Logger, rest = decode.Clip(first), afterFirst
		}
	}

	var err error
	if n := fieldsStart(rest, tab); n >= 0 {
		err = d.scratch.Object(record, len(record)-len(rest)+n+len(tab))
		rest = rest[:n]
	}
	if len(stack) > 0 && !d.scratch.Add(stacktraceKey, kubelog.StringValue(decode.Message(stack))) {
		err = decode.ErrFields
	}
	d.scratch.Lift(e, 0)
	e.Message = decode.Message(rest)
	t, lacks, n := stamp.ISO(record)
	if e.Time, e.Assumed = t, kubelog.Assumed(lacks); n == 0 {
		return decode.Damage("impossible time", 0)
	}
	return err
}

// separator returns the tab that head ends with, or the spaces that a carrier
// made of it.
func separator(head []byte) []byte { return head[len(bytes.TrimRight(head, " \t")):] }

// column splits b at the first separator of its first line.
func column(b, tab []byte) (first, rest []byte) {
	line := b[:word.Index(b, 0, '\n')]
	if n := bytes.Index(line, tab); n >= 0 {
		return b[:n], word.SkipSpaces(b[n+len(tab):])
	}
	return line, b[len(line):][:0]
}

// fieldsStart returns the position of the separator before the fields, or -1.
// Inside them a tab is escaped, so they follow the last one. Spaces are less sure:
// then it is the first after which JSON runs to the end, or is cut off.
func fieldsStart(b, tab []byte) int {
	if tab[0] == '\t' {
		return bytes.LastIndex(b, []byte("\t{\""))
	}
	for from, tries := 0, 0; tries < 8; tries++ {
		n := bytes.Index(b[from:], []byte(` {"`))
		if n < 0 {
			break
		}
		from += n + 1
		s := jsonscan.Scanner{Src: b[from:]}
		s.Raw()
		if s.End(); bytes.HasSuffix(b[:from], tab) && (s.Problem == "" || s.Problem == jsonscan.CutOff) {
			return from - len(tab)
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
