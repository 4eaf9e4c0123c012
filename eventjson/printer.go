package eventjson

import (
	"errors"
	"io"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson/internal/jsonwrite"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/trace"
)

// A Printer prints events. The zero value is ready. It holds some 80 KiB of buffers, so keep one
// and reuse it: once warm it does not allocate. It is not safe for concurrent use, and must
// not be copied once used.
type Printer struct {
	_ struct{}

	// AddPattern adds the key "pattern": see [kubelog.Event.AppendPattern].
	AddPattern bool

	// The times of one event can be in different zones.
	ownDay, receivedDay, otherDay jsonwrite.Day

	lender  cursor.Lender
	records k3slog.Records
	origin  lastOrigin
	headers [128]recentHeader

	// Scratch.
	attrStack []kubelog.Attr // those of a record, and then of the list or group at hand
	text      []byte
	order     []int
	kept      kubelog.Fields

	json jsonwrite.Writer // last, since it is large
}

// Print writes e to w as one line, and returns the error of w. That is one call of Write,
// or several if the line is longer than 60 KiB, so give it a w that buffers.
//
// The line is valid JSON and safe on a terminal, whatever bytes were logged: those that are
// not UTF-8 become U+FFFD, and controls are escaped. A damaged event is printed with its error.
//
// You may replace, drop or add parts of e first, but not write to their bytes. A value of your
// own must be as [kubelog.JSONValue] asks. To hide a field, mind that the Message can quote it.
func (p *Printer) Print(w io.Writer, e *kubelog.Event) error {
	j := &p.json
	j.Reset(w)
	j.Raw(`{"line":`)
	j.Int(e.Line)
	p.times(e)
	p.repeatedHeader(e)
	p.origin.write(j, &e.Origin)
	p.eventFields(e)

	damage := e.Err
	switch record, err := p.records.Parse(p.lender.WithArena(e)); record := record.(type) {
	case nil:
	case *trace.Trace:
		p.spans(record, err)
		if damage == nil && errors.Is(err, kubelog.ErrTooLong) {
			damage = err
		}
	default:
		p.record(record, err)
	}
	if damage != nil {
		writeString(j, `"error":`, damage.Error())
	}
	j.Close('}')
	j.EndLine()
	return j.Flush()
}

func (p *Printer) times(e *kubelog.Event) {
	j := &p.json
	if !e.Time.IsZero() {
		j.Raw(`"time":`)
		j.Time(e.Time, &p.ownDay)
	}
	if !e.Received.IsZero() {
		j.Raw(`"received":`)
		j.Time(e.Received, &p.receivedDay)
	}
	switch e.Assumed & (kubelog.AssumedYear | kubelog.AssumedZone) {
	case kubelog.AssumedYear:
		j.Raw(`"assumed":["year"],`)
	case kubelog.AssumedZone:
		j.Raw(`"assumed":["zone"],`)
	case kubelog.AssumedYear | kubelog.AssumedZone:
		j.Raw(`"assumed":["year","zone"],`)
	}
}

// header writes the keys from "level" to "thread".
func (p *Printer) header(e *kubelog.Event) {
	j := &p.json
	if e.Level != kubelog.LevelUnknown {
		j.Raw(`"level":`)
		j.Word(e.Level.String())
	}
	j.Raw(`"format":`)
	if e.Format == kubelog.FormatPlain {
		j.Raw(`"plain",`)
	} else {
		j.String(simd.BytesOf(string(e.Format)))
	}
	writeText(j, `"msg":`, e.Message)
	if p.AddPattern {
		p.text = e.AppendPattern(p.text[:0])
		writeText(j, `"pattern":`, p.text)
	}
	if len(e.Caller.File) > 0 || e.Caller.Line != 0 {
		j.Raw(`"caller":`)
		j.String(e.Caller.File)
	}
	if e.Caller.Line != 0 {
		j.ExtendString(':', int64(e.Caller.Line))
	}
	writeText(j, `"logger":`, e.Logger)
	if e.Thread != 0 {
		j.Raw(`"thread":`)
		j.Int(int64(e.Thread))
	}
}

// problem writes the error of a Parse method. The event itself is not damaged.
func (p *Printer) problem(err error) {
	if err != nil {
		writeString(&p.json, `"problem":`, err.Error())
	}
}

// writeText writes a member, unless it is empty. The key comes with its quotes and its colon.
func writeText(j *jsonwrite.Writer, key string, text []byte) {
	if len(text) > 0 {
		j.Raw(key)
		j.String(text)
	}
}

func writeString(j *jsonwrite.Writer, key, s string) { writeText(j, key, simd.BytesOf(s)) }
