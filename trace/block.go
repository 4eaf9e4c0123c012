package trace

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/traceblock"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A block is a Trace block that is being read.
type block struct {
	builder
	parent  int       // the innermost trace that is open
	wall    time.Time // the start as printed, or zero if the header is lost
	reached time.Time // the end of the last step
	ended   bool
}

// parseBlock reads
//
//	Trace[42]: "Update" verb:PUT (07-Mar-2025 09:15:02.400) (total time: 700ms):
//	Trace[42]: ["GuaranteedUpdate etcd3" key:/secrets/ns1/s1 670ms (09:15:02.430)
//	Trace[42]:  ---"Txn call completed" 600ms (09:15:03.040)]
//	Trace[42]: [700.31ms] [700.31ms] END
//
// and the flat layout of Kubernetes 1.18 and before, whose steps are
//
//	Trace[41]: [500.1ms] [500ms] About to write a response
func (t *Trace) parseBlock(e *kubelog.Event) error {
	id, first, ok := traceblock.Prefix(e.Message)
	if !ok {
		return kubelog.ErrFormat
	}
	var b block
	b.begin(t, id, e)
	text := []byte(e.Message)
	if word.HasPrefix(first, `"`) {
		text = b.header(first)
	}
	for len(text) > 0 {
		var line, whole []byte
		line, whole, text = traceblock.Item(text)
		if !b.item(line) && (len(whole) == len(line) || !b.item(whole)) {
			b.badField("step", line)
		}
	}
	return b.finish()
}

// parseUnnumbered reads the layout before Kubernetes 1.8, whose lines have no
// prefix and whose header has no total:
//
//	Trace "Get /api" (started 2017-03-07 09:15:02.4 +0000 UTC):
//	[500.1ms] [500ms] About to write a response
func (t *Trace) parseUnnumbered(e *kubelog.Event) error {
	header, text, _ := bytes.Cut(e.Message[len("Trace "):], []byte{'\n'})
	name := quote.Skip(header)
	if name == 0 || !word.HasPrefix(header[name:], " (started ") {
		return kubelog.ErrFormat
	}
	var b block
	root := b.begin(t, 0, e)
	b.title(root, header[:name])
	started := header[name+len(" (started "):]
	b.wall, _ = stamp.GoString(started)
	if b.wall.IsZero() {
		b.badField("started", started)
	}
	root.Start = b.wall
	for line := range bytes.Lines(text) {
		line = bytes.TrimRight(line, " \t\n")
		if !b.flatItem(line) {
			b.badField("step", line)
		}
	}
	if last := &t.Spans[len(t.Spans)-1]; !b.ended && !b.wall.IsZero() {
		t.Spans[0].Duration = last.Start.Add(last.Duration).Sub(b.wall)
	}
	return b.finish()
}

func (b *block) finish() error {
	b.Complete = b.ended && !b.wall.IsZero() && b.err == nil
	b.account(b.arena)
	for i := 0; i < len(b.Spans) && len(b.AuditID) == 0; i++ { // nested traces have it too, if the root is lost
		b.AuditID = b.Spans[i].Fields.Get("audit-id").Text()
	}
	return b.err
}

// header fills in the root and returns the items after it.
func (b *block) header(text []byte) []byte {
	var h traceblock.Header
	root := &b.Spans[0]
	rest, ok := h.Parse(text)
	if !ok {
		line, _, _ := traceblock.Item(text)
		b.title(root, line)
		b.badField("total time", line[max(0, len(line)-80):])
		return rest
	}
	b.title(root, h.Title)
	root.Start = h.Start
	root.Duration = h.Total
	b.wall = h.Start
	if !h.Flat && !b.event.Time.IsZero() {
		// The block is in local time, and was printed when it ended.
		ahead := h.Start.Add(h.Total).Sub(b.event.Time).Round(stamp.Quarter * time.Second)
		root.Start = h.Start.Add(-ahead).In(b.event.Time.Location())
	}
	b.reached = root.Start
	return rest
}

// title reads `"name" key:value,key:value`.
func (b *block) title(s *Span, text []byte) {
	name, n, _ := quote.Read(text, b.arena.Text())
	s.Name = name
	b.commaFields(s, bytes.TrimPrefix(text[min(n, len(text)):], []byte{' '}))
}

// item reads a line after the header, and reports whether it made sense.
func (b *block) item(line []byte) bool {
	_, text, _ := traceblock.Prefix(line)
	text = traceblock.TrimRight(word.SkipSpaces(text))
	switch {
	case word.HasPrefix(text, `---"`):
		return b.dashedItem(KindStep, text[len("---"):])
	case word.HasPrefix(text, `["`):
		return b.dashedItem(KindNested, text[len("["):])
	default:
		return b.flatItem(text)
	}
}

// dashedItem reads `"name" FIELDS 600ms (09:15:03.040)]]` from the right, since the
// fields can hold anything.
func (b *block) dashedItem(kind Kind, text []byte) bool {
	const tail = len(" (09:15:03.040)")
	closed := len(text) - len(bytes.TrimRight(text, "]"))
	text = text[:len(text)-closed]
	if len(text) < tail || !word.HasPrefix(text[len(text)-tail:], " (") {
		return false
	}
	clock, n := stamp.Clock(text[len(text)-tail+2:])
	text = text[:len(text)-tail]
	space := bytes.LastIndexByte(text, ' ')
	took, size := number.Duration(text[space+1:])
	if n != len("09:15:03.040") || space < 1 || size == 0 || space+1+size != len(text) {
		return false
	}
	s := b.add(kind, b.parent)
	if s == nil {
		return true
	}
	b.title(s, text[:space])
	s.Duration = took
	b.setStart(s, clock)
	if kind == KindNested {
		b.parent = len(b.Spans) - 1
	}
	for ; closed > 0 && b.parent > 0; closed-- {
		b.parent = b.Spans[b.parent].Parent
	}
	return true
}

// setStart sets when s started. A step's clock time is its end, and a nested
// trace's is its start.
func (b *block) setStart(s *Span, clock time.Duration) {
	root := &b.Spans[0]
	if b.wall.IsZero() {
		return
	}
	if s.Kind == KindNested {
		s.Start = b.instant(clock, root.Start.Add(root.Duration-s.Duration))
		b.reached = s.Start
		return
	}
	// The step began no earlier than the last one of the same trace ended.
	earliest := b.Spans[s.Parent].Start
	if last := &b.Spans[len(b.Spans)-2]; last.Kind == KindStep && last.Parent == s.Parent {
		earliest = b.reached
	}
	b.reached = b.instant(clock, earliest.Add(s.Duration))
	s.Start = b.reached.Add(-s.Duration)
}

// instant turns a time of day into the instant after the root's start.
//
// Kubernetes 1.19.0 to 1.21.10 print the seconds as 00. If that cannot be right,
// they are the ones that come closest to expected.
func (b *block) instant(clock time.Duration, expected time.Time) time.Time {
	const day, slack = 24 * time.Hour, 5 * time.Millisecond
	root := &b.Spans[0]
	midnight := time.Duration(stamp.SinceMidnight(b.wall))*time.Second + time.Duration(b.wall.Nanosecond())
	near := expected.Sub(root.Start)
	since := clock - midnight
	since += (near - since).Round(day)
	if clock%time.Minute < time.Second && since < near-slack {
		since += min((near - since).Round(time.Second), 59*time.Second)
	}
	if since < -time.Minute || since > root.Duration+time.Minute { // the clocks changed
		since += (near - since).Round(time.Hour)
	}
	return root.Start.Add(since)
}

// flatItem reads "[since the start] [since the last step] name FIELDS", and END.
func (b *block) flatItem(text []byte) bool {
	var times [2]time.Duration
	for i := range times {
		var n int
		times[i], n = number.Duration(text[min(1, len(text)):])
		if n == 0 || text[0] != '[' || !word.HasPrefix(text[1+n:], "]") {
			return false
		}
		text = bytes.TrimPrefix(text[n+len("[]"):], []byte{' '})
	}
	root := &b.Spans[0]
	if string(text) == "END" {
		// The dashed header has only whole milliseconds.
		b.ended = true
		if root.Duration%time.Millisecond == 0 {
			root.Duration = times[0]
		}
		return true
	}
	if s := b.add(KindStep, 0); s != nil {
		name, fields := cutFlatFields(text)
		s.Name = decode.Clip(name)
		s.Duration = times[1]
		b.commaFields(s, fields)
		if !b.wall.IsZero() {
			s.Start = b.Spans[0].Start.Add(times[0] - times[1])
		}
	}
	return true
}
