package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An HTTPRequest is a request that a server has finished, logged at verbosity 3.
//
//	"HTTP" verb="LIST" URI="/api/v1/pods?limit=500" latency="1.2ms" userAgent="kubectl" audit-ID="..." srcIP="192.0.2.9:40112" resp=200
//	verb="GET" URI="/api" latency=1.2ms resp=200 UserAgent="kubectl" srcIP="192.0.2.9:40112":
//	GET /api/v1/pods: (1.2ms) 200 [kubectl/v1.17.0 (linux/amd64) 192.0.2.9:40112]
type HTTPRequest struct {
	_ struct{}

	// Took is for a watch its whole life.
	Took time.Duration
	// Verb is the HTTP method, or from 1.22 an API verb such as LIST or WATCH.
	Verb, URI kubelog.Text
	Object    Object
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
}

type httpWording uint8

const (
	httpStructured httpWording = iota
	httpPairs                  // 1.18
	httpProse                  // before
)

var httpWordings = phrase.NewTable(map[string]httpWording{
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
	c := cursor.At(e, cursor.Message(e))
	switch {
	case w == httpStructured && cursor.IsFirstLine(c.Rest, "HTTP") && len(e.Fields) > 0:
		*r = HTTPRequest{}
		r.readFields(&c)
	case w == httpPairs && bytes.Contains(c.Rest, []byte(`" URI="`)):
		*r = HTTPRequest{}
		r.readPairs(&c)
	case w == httpProse && isRequestLine(c.Rest[n:]):
		*r = HTTPRequest{}
		r.readProse(&c, e.Message[word.Index(e.Message, 0, '\n'):])
	default:
		return kubelog.ErrFormat
	}
	r.Object.Parse(r.URI)
	return c.Err
}

// isRequestLine reports whether ": (" follows the URI that b is the end of.
func isRequestLine(b []byte) bool {
	n := word.Index(b, 0, ' ')
	return n > 0 && word.HasPrefix(b[n-1:], ": (")
}

func (r *HTTPRequest) readFields(c *cursor.Cursor) {
	r.Verb = c.Need("verb", c.Text("verb"))
	r.URI = c.Need("URI", c.Text("URI"))
	r.Took = c.Field("latency").Duration()
	r.Execution = c.Optional("apf_execution_time").Duration()
	r.UserAgent = c.Text("userAgent")
	r.Remote = c.Text("srcIP")
	r.AuditID = c.Text("audit-ID")
	r.PriorityLevel = c.Text("apf_pl")
	r.FlowSchema = c.Text("apf_fs")
	r.Hijacked = string(c.Text("hijacked")) == "true"
	if !r.Hijacked {
		r.Status = c.Field("resp").Small()
	}
}

func (r *HTTPRequest) readPairs(c *cursor.Cursor) {
	r.Verb = c.After("verb=", "verb").Quoted()
	r.URI = c.After(" URI=", "URI").Quoted()
	r.Took = c.After(" latency=", "latency").Duration()
	if c.Skip(" resp=") {
		r.Status = c.Next("resp").Small()
	}
	r.UserAgent = c.After(" UserAgent=", "UserAgent").Quoted()
	r.Remote = c.After(" srcIP=", "srcIP").Quoted()
	r.Hijacked = c.Skip(": hijacked")
}

// readProse reads the oldest wording. joined holds the lines after its first.
func (r *HTTPRequest) readProse(c *cursor.Cursor, joined []byte) {
	r.Verb = c.Until(" ")
	r.URI = c.Until(": (")
	r.Took = c.Next("latency").Duration()
	r.Hijacked = c.Skip(") hijacked")
	if !r.Hijacked {
		r.Status = c.After(") ", "resp").Small()
	}
	line := c.Rest
	if len(line) == 0 || line[0] == '\n' { // a stack comes between the status and the client
		start := bytes.Index(joined, []byte("\n ["))
		if start < 0 && len(joined) > 0 {
			return // a blank line after the stack ends the record before the client
		}
		line = joined[start+1 : word.Index(joined, start+1, '\n')]
	}
	_, client, ok := bytes.Cut(line, []byte(" ["))
	space := bytes.LastIndexByte(client, ' ')
	if !ok || space < 0 || !word.HasSuffix(client, "]") {
		c.Fail("srcIP", line)
		return
	}
	r.UserAgent = decode.Clip(client[:space])
	r.Remote = decode.Clip(client[space+1 : len(client)-1])
}
