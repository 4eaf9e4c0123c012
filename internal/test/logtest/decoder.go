package logtest

import (
	"bytes"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
)

// A Case is a record and the event that a Decoder must make of it.
type Case struct {
	Name, Record string
	Want         Event
}

// Decode returns what d makes of record, with Decode's error in Err.
func Decode(d kubelog.Decoder, record string) Event {
	var e kubelog.Event
	e.Err = d.Decode([]byte(record), &e)
	return Flatten(&e)
}

// RunCases checks that d decodes each case as wanted, in the given format, that
// only damage allocates, and that d keeps its contract when the record is cut at
// any byte.
func RunCases(t *testing.T, d kubelog.Decoder, format kubelog.Format, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			c.Want.Format = format
			Equal(t, c.Want, Decode(d, c.Record))
			if c.Want.Err == "" {
				record, e := []byte(c.Record), new(kubelog.Event)
				require.Zero(t, testing.AllocsPerRun(3, func() { _ = d.Decode(record, e) }), "allocations")
			}
			for n := range len(c.Record) + 1 {
				CheckDecoder(t, d, []byte(c.Record[:n]))
			}
		})
	}
}

// FuzzDecoder runs CheckDecoder on records that derive from the cases.
func FuzzDecoder(f *testing.F, d kubelog.Decoder, cases ...[]Case) {
	f.Helper()
	for _, table := range cases {
		for _, c := range table {
			f.Add([]byte(c.Record))
		}
	}
	f.Fuzz(func(t *testing.T, record []byte) { CheckDecoder(t, d, record) })
}

// CheckDecoder checks what every Decoder promises for any input, and holds its fast
// paths against its slow ones.
func CheckDecoder(t *testing.T, d kubelog.Decoder, input []byte) {
	t.Helper()
	// With no spare capacity, a read past the end panics.
	record := bytes.Clone(input)[:len(input):len(input)]
	CheckFastPaths(t, d, record)
	frame := d.Frame(record[:bytes.IndexByte(append(record, '\n'), '\n')])
	var e kubelog.Event
	e.Err = d.Decode(record, &e)
	require.True(t, bytes.Equal(input, record), "the input was changed")
	if bytes.IndexByte(record, '\n') < 0 {
		require.Equal(t, frame.Part == kubelog.PartUnknown, e.Err == kubelog.ErrFormat, "Frame and Decode disagree on %q", input)
		require.Equal(t, frame.Format, e.Format)
	}
	if e.Err == kubelog.ErrFormat {
		return
	}
	e.Raw = record
	CheckEvent(t, &e)
	require.NotEqual(t, kubelog.FormatPlain, e.Format)
	first := Flatten(&e)

	stale := kubelog.Text("stale")
	again := kubelog.Event{
		Assumed: kubelog.AssumedYear, Level: kubelog.LevelTrace, Message: stale, Logger: stale, Thread: 7,
		Time: e.Time.AddDate(1, 0, 0), Caller: kubelog.Caller{File: stale, Line: 7}, Fields: kubelog.Fields{{Key: stale}},
	}
	again.Err = d.Decode(append(record, `"}] END`...)[:len(record)], &again)
	Equal(t, first, Flatten(&again)) // neither an old event nor the bytes beyond the record count
}

// CheckFastPaths checks that d makes the same of a record with its fast paths as
// without them. The slow paths go first, as they teach the fast ones.
func CheckFastPaths(t *testing.T, d kubelog.Decoder, record []byte) {
	t.Helper()
	type result struct {
		Frames []kubelog.Frame
		Event  Event
	}
	read := func() (r result) {
		for line := range bytes.SplitSeq(record, []byte{'\n'}) {
			r.Frames = append(r.Frames, d.Frame(line))
		}
		var e kubelog.Event
		e.Err = d.Decode(record, &e)
		r.Event = Flatten(&e)
		return r
	}
	var slow result
	fastpath.Without(func() { slow = read() })
	Equal(t, slow, read())
}

// CheckEvent checks what holds for every Event.
func CheckEvent(t *testing.T, e *kubelog.Event) {
	t.Helper()
	texts := []kubelog.Text{e.Message, e.Logger, e.Raw, e.Caller.File}
	for _, f := range e.Fields {
		texts = append(texts, f.Key, f.Value.Text())
		require.NotEqual(t, kubelog.KindMissing, f.Value.Kind(), "field %q of %q", f.Key, e.Raw)
	}
	for _, text := range texts {
		if len(text) != cap(text) {
			t.Fatalf("%q of %q has spare capacity", text, e.Raw)
		}
	}
	require.False(t, bytes.HasSuffix(e.Message, []byte("\n")), "the message of %q ends in a newline", e.Raw)

	var syntax *kubelog.SyntaxError
	if errors.As(e.Err, &syntax) {
		require.NotEmpty(t, syntax.Msg)
		require.GreaterOrEqual(t, syntax.Offset, 0)
		require.LessOrEqual(t, syntax.Offset, len(e.Raw), "%v in %q", e.Err, e.Raw)
	} else if e.Err != nil {
		require.ErrorIs(t, e.Err, kubelog.ErrTooLong)
	}
}

// BenchmarkDecoder measures Frame and Decode on the cases that are not damaged.
func BenchmarkDecoder(b *testing.B, d kubelog.Decoder, cases []Case) {
	b.Helper()
	var records, firstLines [][]byte
	var size int64
	for _, c := range cases {
		if c.Want.Err == "" {
			record := []byte(c.Record)
			first, _, _ := bytes.Cut(record, []byte{'\n'})
			records = append(records, record)
			firstLines = append(firstLines, first)
			size += int64(len(record))
		}
	}
	b.SetBytes(size)
	b.ReportAllocs()
	var e kubelog.Event
	for b.Loop() {
		for i, record := range records {
			if d.Frame(firstLines[i]).Part == kubelog.PartUnknown || d.Decode(record, &e) != nil {
				b.Fatalf("cannot read %q", record)
			}
		}
	}
}
