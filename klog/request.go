package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/cursor"
	"github.com/kubelog/kubelog/internal/decode"
	"github.com/kubelog/kubelog/internal/word"
)

// An HTTPRequest is a request that a server has finished, logged at verbosity 3.
//
//	"HTTP" verb="LIST" URI="/api/v1/pods?limit=500" latency="1.2ms" userAgent="kubectl" audit-ID="..." srcIP="192.0.2.9:40112" resp=200
//	verb="GET" URI="/api" latency=1.2ms resp=200 UserAgent="kubectl" srcIP="192.0.2.9:40112":
//	GET /api/v1/pods: (1.2ms) 200 [kubectl/v1.17.0 (linux/amd64) 192.0.2.9:40112]
type HTTPRequest struct {
	_ struct{}

	// Verb is the HTTP method, or from 1.22 an API verb such as LIST or WATCH.
	Verb, URI kubelog.Text
	Object    Object
	// Took is for a watch its whole life.
	Took time.Duration
	// Status is 0 if the connection was Hijacked, as for exec and port-forward.
	Status   int
	Hijacked bool
	// Remote is the client's address, with its port. Up to 1.17, it and UserAgent
	// can be missing for a request that failed with a stack.
	UserAgent, Remote kubelog.Text
	// AuditID, from 1.22, is also in the request's trace and its Timeout.
	AuditID kubelog.Text
	// PriorityLevel and FlowSchema are those of API Priority and Fairness, from
	// 1.23. Execution, where logged, is the part of Took after its queue.
	PriorityLevel, FlowSchema kubelog.Text
	Execution                 time.Duration

	buf []byte // unescaped text
}

type httpWording uint8

const (
	httpStructured httpWording = iota
	httpPairs                  // 1.18
	httpProse                  // before
)

var httpWordings = cursor.NewTable(map[string]httpWording{
	"HTTP":   httpStructured,
	`verb="`: httpPairs,
	"GET /":  httpProse, "PUT /": httpProse, "POST /": httpProse, "PATCH /": httpProse,
	"DELETE /": httpProse, "HEAD /": httpProse, "OPTIONS /": httpProse, "CONNECT /": httpProse,
})

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *HTTPRequest) Parse(e *kubelog.Event) error {
	w, n := httpWordings.Match(e.Message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, e.Message)
	switch {
	case w == httpStructured && (n == len(c.Rest) || c.Rest[n] == '\n') && len(e.Fields) > 0:
		r.reset()
		r.readFields(&c)
	case w == httpPairs && bytes.Contains(c.Rest, []byte(`" URI="`)):
		r.reset()
		r.readPairs(&c)
	case w == httpProse && isRequestLine(c.Rest[n:]):
		r.reset()
		r.readProse(&c)
	default:
		return kubelog.ErrFormat
	}
	r.Object.parse(r.URI)
	return c.Err
}

func (r *HTTPRequest) reset() {
	*r = HTTPRequest{Object: Object{names: r.Object.names}, buf: r.buf[:0]}
}

// isRequestLine reports whether ": (" follows the URI that b is the end of.
func isRequestLine(b []byte) bool {
	n := word.Index(b, 0, ' ')
	return n > 0 && word.HasPrefix(b[n-1:], ": (")
}

func (r *HTTPRequest) readFields(c *cursor.Cursor) {
	r.Verb, r.URI = c.Need("verb", c.Text("verb")), c.Need("URI", c.Text("URI"))
	r.Took, r.Execution = c.Field("latency").Duration(), c.Optional("apf_execution_time").Duration()
	r.UserAgent, r.Remote, r.AuditID = c.Text("userAgent"), c.Text("srcIP"), c.Text("audit-ID")
	r.PriorityLevel, r.FlowSchema = c.Text("apf_pl"), c.Text("apf_fs")
	if r.Hijacked = string(c.Text("hijacked")) == "true"; !r.Hijacked {
		r.Status = c.Field("resp").Small()
	}
}

func (r *HTTPRequest) readPairs(c *cursor.Cursor) {
	r.Verb, r.URI = c.After("verb=", "verb").Quoted(&r.buf), c.After(" URI=", "URI").Quoted(&r.buf)
	r.Took = c.After(" latency=", "latency").Duration()
	if c.Skip(" resp=") {
		r.Status = c.Next("resp").Small()
	}
	r.UserAgent = c.After(" UserAgent=", "UserAgent").Quoted(&r.buf)
	r.Remote = c.After(" srcIP=", "srcIP").Quoted(&r.buf)
	r.Hijacked = c.Skip(": hijacked")
}

func (r *HTTPRequest) readProse(c *cursor.Cursor) {
	r.Verb, r.URI = c.Until(" "), c.Until(": (")
	r.Took = c.Next("latency").Duration()
	if r.Hijacked = c.Skip(") hijacked"); !r.Hijacked {
		r.Status = c.After(") ", "resp").Small()
	}
	// A stack can come between the status and the client, which is on the last line.
	line := c.Rest[bytes.LastIndexByte(c.Rest, '\n')+1:]
	_, client, ok := bytes.Cut(line, []byte(" ["))
	space := bytes.LastIndexByte(client, ' ')
	if !ok || space < 0 || !word.HasSuffix(client, "]") {
		// A blank line after the stack ends the record before the client.
		if len(line) == len(c.Rest) {
			c.Fail("srcIP", line)
		}
		return
	}
	r.UserAgent, r.Remote = decode.Clip(client[:space]), decode.Clip(client[space+1:len(client)-1])
}
