package k3slog

import (
	"bytes"
	"cmp"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// decodeLogrus reads logrus's text, JSON and terminal forms:
//
//	time="2025-03-07T09:15:02Z" level=warning msg=Retrying attempt=2 error="dial tcp: timeout"
//	{"attempt":2,"level":"warning","msg":"Retrying","time":"2025-03-07T09:15:02Z"}
//	WARN[0012] Retrying                                      attempt=2
func (d *Decoder) decodeLogrus(kind sniff.Kind, record []byte, e *kubelog.Event) (err error) {
	decode.Begin(e, FormatLogrus)
	d.scratch.Reset()
	switch kind {
	case sniff.LogrusTTY:
		return d.decodeTerminal(record, e)
	case sniff.LogrusJSON:
		err = d.scratch.Object(record, 0)
	default:
		err = d.pairs(decode.Message(record), 0)
	}
	d.scratch.Lift(e, decode.KeyTime|decode.KeyLevel|decode.KeyMsg|decode.KeyFile)
	if err == nil && e.Level == kubelog.LevelUnknown && len(e.Message) == 0 { // logrus always writes a level
		return decode.Damage("logrus header is cut off", len(record))
	}
	return err
}

// pairs reads `key=bare key="quoted" key=` from record[at] to the end.
func (d *Decoder) pairs(record []byte, at int) (err error) {
	for b := word.SkipSpaces(record[at:]); len(b) > 0; b = word.SkipSpaces(b) {
		at = len(record) - len(b)
		n := word.Index(b, 0, '=')
		if n == len(b) {
			return decode.Damage("pair is cut off", at)
		}
		key := b[:n]
		var value kubelog.Value
		b = b[n+1:]
		if word.HasPrefix(b, `"`) {
			text, size, problem := quote.Read(b, &d.scratch.Buf)
			value = kubelog.StringValue(text)
			b = b[size:]
			if err == nil {
				err = decode.Damage(problem, at+n+1)
			}
		} else {
			size := word.Index(b, 0, ' ')
			value = decode.Bare(b[:size])
			b = b[size:]
		}
		if !d.scratch.Add(key, value) {
			return decode.ErrFields
		}
	}
	return err
}

// decodeTerminal reads the terminal form, whose bracket holds the time or the
// seconds since the program started.
func (d *Decoder) decodeTerminal(record []byte, e *kubelog.Event) (err error) {
	const bracket = len("INFO[")
	e.Level = decode.Level(record[:bracket-1])
	end := word.Index(record, bracket, ']')
	if end == len(record) {
		e.Message = decode.Message(record[bracket:])
		return decode.Damage("logrus header is cut off", end)
	}
	t, lacks, _ := stamp.ISO(record[bracket:end])
	e.Time = t
	e.Assumed = kubelog.Assumed(lacks)

	record = decode.Message(record)
	message := bytes.TrimPrefix(record[end+1:], []byte{' '})
	if n := fieldsStart(message); n < len(message) {
		err = d.pairs(record, len(record)-len(message)+n)
		message = message[:n]
	}
	e.Message = decode.Clip(bytes.TrimRight(message, " \n"))
	d.scratch.Lift(e, 0)
	return err
}

// fieldsColumn is where the fields start, after a message that is padded.
const fieldsColumn = 44 + 2

var keyBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "-_./")

// fieldsStart finds the two spaces or more that come before the pairs. The
// message is not quoted, so that is all that sets them apart from "--flag=value".
// Short of their usual column, nothing but pairs may follow.
func fieldsStart(b []byte) int {
	for i := 0; ; {
		n := bytes.Index(b[i:], []byte("  "))
		if n < 0 {
			return len(b)
		}
		rest := word.SkipSpaces(b[i+n:])
		pairs := pairsLen(rest)
		padded := len(b)-len(rest) >= fieldsColumn
		if pairs == len(rest) || (pairs > 0 && padded) {
			return i + n
		}
		i = len(b) - len(rest) + pairs
	}
}

// pairsLen returns how much of b is pairs. A pager may have cut the last one short.
func pairsLen(b []byte) (n int) {
	for rest := b; len(rest) > 0; n = len(b) - len(rest) {
		key := keyBytes.Span(rest)
		if key == 0 || rest[0] == '-' || !word.HasPrefix(rest[key:], "=") {
			return n
		}
		rest = rest[key+1:]
		size := word.Index(rest, 0, ' ')
		if word.HasPrefix(rest, `"`) {
			size = cmp.Or(quote.Skip(rest), len(rest))
		}
		rest = word.SkipSpaces(rest[size:])
	}
	return n
}
