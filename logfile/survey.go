package logfile

import (
	"bytes"
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// An outline is what is known of a log's times before it is read. They are those that
// a Reader with the log's options gives, and change with these.
type outline struct {
	first, last time.Time // in the order of the file; last is final only once measured
	measured    bool
	newestFirst bool
	lacks       kubelog.Assumed // what first had to assume
	zoned       bool            // first is in the zone of the program that wrote it
}

func (o *outline) oldest() time.Time {
	if o.newestFirst {
		return o.last
	}
	return o.first
}

func (o *outline) newest() time.Time {
	if o.newestFirst {
		return o.first
	}
	return o.last
}

// note takes in the next event.
func (o *outline) note(e *kubelog.Event) {
	if e.Time.IsZero() {
		return
	}
	if o.first.IsZero() {
		o.first = e.Time
		o.last = e.Time
		o.lacks = e.Assumed
	}
	if !o.newestFirst || e.Time.Before(o.last) { // one sender may come after the other
		o.last = e.Time
	}
	if !o.zoned && e.Assumed == 0 && o.lacks&kubelog.AssumedZone == 0 && inWritersZone(e) {
		o.first = o.first.In(e.Time.Location())
		o.zoned = true
	}
}

// noteLatest takes in an event of a log that goes on for so long that its head says little. A
// zone that the log has borrowed counts as its own, so that the next file can have it too.
func (l *Log) noteLatest(e *kubelog.Event) {
	l.note(e)
	if e.Assumed&^l.Borrowed == 0 && l.lacks&kubelog.AssumedZone == 0 && inWritersZone(e) {
		l.first = l.first.In(e.Time.Location())
		l.zoned = true
	}
}

// inWritersZone is false for an envelope's time, which is often in UTC whatever the
// program's zone, and for the formats that never use that.
func inWritersZone(e *kubelog.Event) bool {
	return e.Format != kubelog.FormatPlain && e.Format != klog.FormatJSON && e.Format != klog.FormatAudit
}

// surveyBytes is how much of a log a survey reads, if that leaves no doubt.
const surveyBytes = 32 << 10

// survey outlines l from the head of its text. Unless that is a log, it says why not.
func (l *Log) survey(text io.Reader) (reason string, err error) {
	if l.set.surveyor == nil {
		l.set.surveyor = k3slog.NewReader(nil, &l.options)
	}
	r := l.set.surveyor
	head := &io.LimitedReader{R: text, N: headSize}
	var start startKeeper
	r.Reset(io.TeeReader(head, &start))
	seen := census{document: isDocumentName(l.rotation.Series)}
	l.measured = true
	for r.Scan() {
		e := r.Event()
		seen.add(e)
		seen.table = seen.table || !e.Received.IsZero() && e.Offset < int64(len(start)) && start[e.Offset] == '|'
		l.newestFirst = r.NewestFirst()
		l.note(e)
		if e.Offset > surveyBytes && seen.isLog() && (l.zoned || l.lacks != 0 || e.Offset > 4*surveyBytes && !l.first.IsZero()) {
			l.measured = false
			break
		}
	}
	l.measured = l.measured && head.N > 0
	return seen.whyNoLog(), r.Err()
}

// A startKeeper keeps the first bytes that are written to it.
type startKeeper []byte

func (s *startKeeper) Write(p []byte) (int, error) {
	const size = 4 << 10
	*s = append(*s, p[:min(len(p), size-len(*s))]...)
	return len(p), nil
}

// A census tells a log from a file that only quotes one, such as a pod's YAML with the
// last words of a container. Both may have other text before their first record.
type census struct {
	records, lines int
	leadIn         bool // there is text before the first record
	document       bool // the name or that text is a document's
	binary         bool
	table          bool // the records are rows with a time, as in an export with a heading
}

var (
	documentExtensions = []string{".yaml", ".yml", ".json", ".md", ".markdown", ".rst", ".adoc", ".html", ".go", ".py", ".sh"}
	documentStarts     = []string{"---", "apiVersion:", "kind:", "metadata:", "items:", "Name:  ", "{", "[", "<"}
)

func isDocumentName(name string) bool {
	return slices.Contains(documentExtensions, strings.ToLower(path.Ext(name)))
}

func (c *census) add(e *kubelog.Event) {
	isFirst := c.lines == 0
	c.lines += 1 + bytes.Count(e.Raw, []byte("\n"))
	if e.Format != kubelog.FormatPlain || !e.Time.IsZero() {
		c.records++
		return
	}
	if c.records > 0 {
		return
	}
	c.leadIn = true
	c.binary = c.binary || bytes.IndexByte(bytes.TrimLeft(e.Raw, "\x00"), 0) >= 0
	c.document = c.document || bytes.HasPrefix(e.Raw, []byte("```")) || isFirst && startsDocument(string(e.Raw))
}

func startsDocument(line string) bool {
	return slices.ContainsFunc(documentStarts, func(start string) bool {
		// A bracket counts only alone: a log that is cut short can start with anything.
		return line == start || len(start) > len("---") && strings.HasPrefix(line, start)
	})
}

func (c *census) isLog() bool {
	const manyRecords = 20
	if c.leadIn && !c.table && (c.document || c.binary) {
		return c.records >= manyRecords && 2*c.records > c.lines
	}
	return c.records > 0
}

func (c *census) whyNoLog() string {
	switch {
	case c.isLog():
		return ""
	case c.lines == 0:
		return "empty"
	case c.binary:
		return "not text"
	case c.records > 0:
		return "a document that quotes a log"
	}
	return "no log record in its first MiB"
}

// measure finds the last time of a log, unless that is known or it is a pipe. An error
// is left for the reading to report.
func (l *Log) measure(ctx context.Context) {
	if l.measured || l.Pipe {
		return
	}
	l.measured = true
	if index := l.index(ctx); index != nil {
		l.last = index.last
		return
	}
	text, err := l.file.Open(new(atomic.Int64))
	if err != nil {
		return
	}
	defer text.Close()
	r := k3slog.NewReader(&source{ctx: ctx, text: text}, &l.options)
	for r.Scan() {
		l.newestFirst = r.NewestFirst()
		l.note(r.Event())
	}
}

// measureAll measures logs, which must all differ, on all cores.
func measureAll(ctx context.Context, logs []*Log) {
	if len(logs) == 0 {
		return
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(logs[0].set.opts.Workers, len(logs)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(logs)); i = next.Add(1) - 1 {
				logs[i].measure(ctx)
			}
		})
	}
	workers.Wait()
}
