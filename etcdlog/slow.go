package etcdlog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A SlowApply is a request that took etcd over 100 ms, by default, to carry out. If Rejected is
// set, it is instead a write that failed, and Took can be anything.
//
//	"msg":"apply request took too long","took":"402ms","prefix":"read-only range ","request":"key:\"/a\" ","response":"range_response_count:1 size:96"
//	read-only range request "key:\"/a\" " with result "range_response_count:1 size:96" took too long (402ms) to execute
//
// The same request may also be logged as a trace and as [RequestStats]. To count
// requests, use a [Joiner].
type SlowApply struct {
	_ struct{}

	// Took includes, for a read, the wait for the leader. For a write it is only
	// the time to apply it, once the cluster had agreed.
	Took time.Duration
	// Expected is the threshold, which capnslog does not print.
	Expected time.Duration
	// Request is empty up to 3.3.0.
	Request  Request
	Response Response
	// Rejected marks the line "failed to apply request". It has the same parts,
	// but etcd logs it for a write that failed, however fast.
	Rejected bool
	Error    kubelog.Text
}

type applyWording uint8

const (
	applySlow applyWording = iota
	applyRejected
	applyEntries
	applyText
)

var applyWordings = phrase.NewTable(map[string]applyWording{
	"apply request took too long":   applySlow,
	"failed to apply request":       applyRejected,
	"apply entries took too long [": applyEntries,
	`request "`:                     applyText,
	`read-only range request "`:     applyText,
	`read-only txn request "`:       applyText,
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SlowApply) Parse(e *kubelog.Event) error {
	if s.parseFast(e) {
		return nil
	}
	w, n := applyWordings.Match(e.Message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := textAfter(e, n)
	// Anyone might start a message with `request "`.
	if w == applyText && n == len(`request "`) && !word.HasPrefix(c.Rest, "header:") && !bytes.Contains(c.Rest, []byte(`" took too long (`)) {
		return kubelog.ErrFormat
	}
	s.Took = 0
	s.Expected = 0
	s.Response = Response{}
	s.Error = nil
	s.Rejected = w == applyRejected
	s.Request = Request{}
	switch {
	case w == applyEntries:
		s.Took = c.Next("took").Duration()
	case w == applyText:
		c = textAfter(e, n-1)
		s.Request.Op = opOfPrefix(e.Message)
		s.readText(&c)
	case c.Skip(" "):
		s.readText(&c)
	default:
		s.Took = c.Field("took").Duration()
		s.Expected = c.Optional("expected-duration").Duration()
		s.Request.Op = opOfPrefix(c.Text("prefix"))
		s.Error = c.Text("error")
		if e.Fields.Get("request").Kind() == kubelog.KindMissing {
			c.Fail("request", nil)
		}
		s.Request.read(&c, "request", c.Text("request"))
		s.Response.read(&c, c.Text("response"))
	}
	return c.Err
}

// readText reads one of
//
//	"REQUEST" with result "RESPONSE" took too long (402ms) to execute
//	"REQUEST" with response "RESPONSE" took (9µs) to execute, err is TEXT
func (s *SlowApply) readText(c *cursor.Cursor) {
	s.Request.read(c, "request", c.Next("request").Quoted())
	if c.Skip(" with result ") || c.Skip(" with response ") {
		if result := c.Next("response").Quoted(); word.HasPrefix(result, "error:") {
			s.Error = result[len("error:"):]
		} else {
			s.Response.read(c, result)
		}
	}
	s.Took = c.After("(", "took").Duration()
	if c.Past(", err is ") {
		s.Error = c.Tail()
	}
}

func opOfPrefix(prefix []byte) Op {
	switch {
	case word.HasPrefix(prefix, "read-only range"):
		return OpRange
	case word.HasPrefix(prefix, "read-only txn"):
		return OpTxn
	}
	return ""
}

// RequestStats is a gRPC call that took over 300 ms from end to end. At debug
// level it is every call, and before 3.5 it is logged only then.
//
//	"msg":"request stats","start time":"2025-03-07T09:15:20.62153Z","time spent":"1.27s","remote":"192.0.2.11:41822","response type":"/etcdserverpb.KV/Range",...
type RequestStats struct {
	_ struct{}

	Start time.Time
	Took  time.Duration
	// Request has more than its Op only for a range, a put, a delete and a txn.
	// The same goes for RequestSize, which is in bytes, and for Response.
	Request     Request
	Response    Response
	RequestSize int64
	// Method is the gRPC method: "/etcdserverpb.KV/Range".
	Method kubelog.Text
	// Remote is the client's address, with its port.
	Remote kubelog.Text
}

// statsWordings says of each whether the values are in the text.
var statsWordings = phrase.NewTable(map[string]bool{"request stats": false, "start time = ": true})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *RequestStats) Parse(e *kubelog.Event) error {
	if s.parseFast(e) {
		return nil
	}
	if inText, n := statsWordings.Match(e.Message); n == 0 || (!inText && !endsLine(e.Message, n)) {
		return kubelog.ErrFormat
	}
	c := textAfter(e, 0)
	var content []byte
	if c.Skip("start time = ") {
		if !bytes.Contains(c.Rest, []byte(", time spent = ")) {
			return kubelog.ErrFormat
		}
		s.Start = c.Next("start time").Time()
		s.Took = c.After("time spent = ", "time spent").Duration()
		c.Skip(", remote = ")
		s.Remote = c.Until(", response type = ")
		s.Method = c.Until(", ")
		s.RequestSize = c.After("request size = ", "request size").Int()
		s.Response.Count = c.After("response count = ", "response count").Int()
		s.Response.Size = c.After("response size = ", "response size").Int()
		if c.Skip(", request content = ") {
			content = c.Rest
		}
	} else {
		s.Start = c.Field("start time").Time()
		s.Took = c.Field("time spent").Duration()
		s.Remote = c.Text("remote")
		s.Method = c.Text("response type")
		content = c.Text("request content")
		s.RequestSize = c.Optional("request size").Int()
		s.Response.Count = c.Optional("response count").Int()
		s.Response.Size = c.Optional("response size").Int()
	}
	// etcd logs -1 for what it does not measure.
	s.RequestSize = max(s.RequestSize, 0)
	s.Response.Count = max(s.Response.Count, 0)
	s.Response.Size = max(s.Response.Size, 0)
	s.Request = Request{}
	s.Request.setMethod(c.Need("response type", s.Method))
	s.Request.read(&c, "request content", content)
	return c.Err
}

// setMethod names a gRPC method as the raft log names its request.
func (r *Request) setMethod(method []byte) {
	name := method[bytes.LastIndexByte(method, '/')+1:]
	switch string(name) {
	case "Range":
		r.Op = OpRange
	case "Txn":
		r.Op = OpTxn
	case "Compact":
		r.Op = OpCompaction
	default:
		op := make([]byte, 0, intern.MaxLen)
		if word.HasPrefix(method, "/etcdserverpb.Auth/") && !word.HasPrefix(name, "Auth") {
			op = append(op, "auth_"...)
		}
		r.Op = Op(intern.String(appendSnakeCase(op, name)))
	}
}

func appendSnakeCase(dst, camel []byte) []byte {
	for i, c := range camel {
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
			if i > 0 && camel[i-1] >= 'a' {
				dst = append(dst, '_')
			}
		}
		dst = append(dst, c)
	}
	return dst
}
