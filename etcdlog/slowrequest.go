package etcdlog

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
)

// A SlowRequest is one request, with all that its up to three lines say. A
// [Joiner] yields it, and owns its Text and Steps: [SlowRequest.Clone] makes a copy
// that lasts.
type SlowRequest struct {
	_ struct{}

	// Origin is that of its lines: the member that logged them.
	Origin kubelog.Origin
	// ApplyLine, TraceLine and StatsLine are the Event.Line of its [SlowApply], its
	// trace and its [RequestStats]. Those that were not logged are 0, and those whose
	// number is not known, as after [kubelog.Reader.SkipTo], are -1.
	ApplyLine, TraceLine, StatsLine int64

	// Start, End and Took are from the line that covers the most: the stats, or
	// else the trace, or else the apply. Start and End are zero if that has no
	// time, and Assumed flags the parts of them that were guessed.
	Start, End time.Time
	Took       time.Duration
	Assumed    kubelog.Assumed
	// ApplyTook is the Took of its SlowApply.
	ApplyTook time.Duration

	// Request has no Key if the only line is the trace of a txn.
	Request  Request
	Response Response
	// Revision is the store's when it answered, and Steps is where the time went.
	// Both come from the trace.
	Revision int64
	Steps    []Step
	// Error comes from the apply line, and the client's address from the stats.
	Error, Remote kubelog.Text
}

// A Step is a part of the time that a request took.
type Step struct {
	_ struct{}
	// Name is etcd's: "process raft request", "range keys from bolt db".
	Name string
	Took time.Duration
}

// Line returns the number of the first of r's lines, or -1.
func (r *SlowRequest) Line() int64 {
	var first int64
	for _, line := range [...]int64{r.ApplyLine, r.TraceLine, r.StatsLine} {
		if first == 0 || (line != 0 && line < first) {
			first = line
		}
	}
	return first
}

// Clone returns a copy of r that shares no memory with it or its Joiner.
func (r *SlowRequest) Clone() *SlowRequest {
	c := *r
	c.Request.copyFrom(&r.Request, nil)
	c.Request.Key.Namespace = bytes.Clone(r.Request.Key.Namespace)
	c.Request.Key.Name = bytes.Clone(r.Request.Key.Name)
	c.Steps = slices.Clone(r.Steps)
	c.Error = bytes.Clone(r.Error)
	c.Remote = bytes.Clone(r.Remote)
	return &c
}

// LogValue implements [slog.LogValuer]. It leaves out the steps.
func (r SlowRequest) LogValue() slog.Value {
	return slog.GroupValue(
		slog.String("origin", r.Origin.String()), slog.Int64("line", r.Line()), slog.Time("start", r.Start), slog.Duration("took_ns", r.Took),
		slog.String("op", string(r.Request.Op)), slog.String("key", r.Request.Key.String()), slog.String("error", r.Error.String()),
	)
}

// maxText is how much a Joiner keeps of a key, an error or any other text.
const maxText = 1024

// keepText appends text to *buf, and returns the copy.
func keepText(buf *[]byte, text []byte) kubelog.Text {
	if len(text) == 0 {
		return nil
	}
	start := len(*buf)
	*buf = append(*buf, text[:min(len(text), maxText)]...)
	return slices.Clip((*buf)[start:])
}

// copyFrom makes r a copy of from, with its text appended to buf, which it returns. The
// Namespace and Name of its Key still point into from.
func (r *Request) copyFrom(from *Request, buf []byte) []byte {
	*r = *from
	r.Key.Raw = keepText(&buf, from.Key.Raw)
	r.RangeEnd = keepText(&buf, from.RangeEnd)
	r.User = keepText(&buf, from.User)
	if len(r.Op) > maxText { // too long to be real, so it was not interned
		r.Op = Op(strings.Clone(string(r.Op[:maxText])))
	}
	return buf
}
