package klog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Timeout is a request that the apiserver gave up on, or work for such a request
// that ended afterwards. One request can log several, so they are no count of requests.
//
//	"Timeout or abort while handling" method="GET" URI="/api/v1/pods" auditID="..."
//	post-timeout activity - time-elapsed: 3.1ms, GET "/api/v1/pods" result: <nil>
//	apiserver was unable to write a JSON response: http: Handler timeout
type Timeout struct {
	_      struct{}
	Action TimeoutAction
	// Took counts from the timeout, not from the start of the request, to the end
	// of the work.
	Took time.Duration
	// Verb and URI are set for TimeoutAborted and TimeoutHandlerEnded. For the latter,
	// the URI has no query.
	Verb, URI kubelog.Text
	Object    Object
	// AuditID is set for TimeoutAborted, from 1.22.
	AuditID kubelog.Text
	// Error is how the work ended.
	Error kubelog.Text
}

// A TimeoutAction is what happened in a [Timeout] record.
type TimeoutAction string

// The actions of a [Timeout] record.
const (
	TimeoutAborted      TimeoutAction = "aborted" // the time ran out, or the client left
	TimeoutHandlerEnded TimeoutAction = "handler_ended"
	TimeoutStorageEnded TimeoutAction = "storage_ended"
	TimeoutStorageStuck TimeoutAction = "storage_stuck" // the work has still not ended after Took
	TimeoutWriteFailed  TimeoutAction = "write_failed"  // the response came too late to be sent
	TimeoutCanceled     TimeoutAction = "canceled"      // the work ended with the request's context
)

var timeoutWordings = phrase.NewTable(map[string]TimeoutAction{
	"timeout or abort while handling: ":    TimeoutAborted,
	"Timeout or abort while handling":      TimeoutAborted,
	"post-timeout activity":                TimeoutHandlerEnded,
	"Post-timeout activity":                TimeoutHandlerEnded,
	"FinishRequest: post-timeout activity": TimeoutStorageEnded,

	"FinishRequest: post-timeout activity, waited for ": TimeoutStorageStuck,
	"apiserver was unable to write a ":                  TimeoutWriteFailed,
	statusWording:                                       TimeoutCanceled, // or as its error says
})

// Parse fills in t from e, or returns [kubelog.ErrFormat] for another kind of event.
func (t *Timeout) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := timeoutWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	var cause kubelog.Text
	if word.HasPrefix(message, statusWording) {
		cause = statusError(c.Rest)
		action = timeoutOf(cause)
		if action == "" {
			return kubelog.ErrFormat
		}
	}
	*t = Timeout{Action: action, Error: cause}
	switch structured := message[0] == 'T' || message[0] == 'P'; {
	case cause != nil:
	case action == TimeoutWriteFailed:
		c.Past(" response")
		t.Error = c.Cause()
	case action == TimeoutStorageStuck:
		t.Took = c.Next("waited for").Duration()
	case structured && action == TimeoutAborted:
		t.Verb = c.Text("method")
		t.URI = c.Need("URI", c.Text("URI"))
		t.AuditID = c.Text("auditID")
	case structured:
		t.Took = c.Field("timeElapsed").Duration()
		t.Verb = c.Text("method")
		t.URI = c.Text("path")
		t.Error = c.Text("result")
	default:
		t.readText(&c)
	}
	if string(t.Error) == "<nil>" || string(t.Error) == "null" {
		t.Error = nil
	}
	t.Object.Parse(t.URI)
	return c.Err
}

// timeoutOf returns the action that the error of a handler stands for, if any.
func timeoutOf(cause kubelog.Text) TimeoutAction {
	switch {
	case string(cause) == "http: Handler timeout":
		return TimeoutWriteFailed
	case cause.Equal(contextCanceled), cause.Equal(deadlineExceeded):
		return TimeoutCanceled
	}
	return ""
}

// readText reads what follows the first words of
//
//	timeout or abort while handling: method=GET URI="/x" audit-ID="..."
//	timeout or abort while handling: GET "/x"
//	post-timeout activity - time-elapsed: 3ms, GET "/x" result: <nil>
//	FinishRequest: post-timeout activity - time-elapsed: 3ms, panicked: false, err: TEXT, panic-reason: <nil>
func (t *Timeout) readText(c *cursor.Cursor) {
	if t.Action != TimeoutAborted {
		t.Took = c.After("time-elapsed: ", "time-elapsed").Duration()
		c.Skip(", ")
	}
	if t.Action == TimeoutStorageEnded {
		if c.Past(", err: ") {
			t.Error = c.Until(", panic-reason: ")
		}
		return
	}
	c.Skip("method=")
	t.Verb = c.Until(" ")
	c.Skip("URI=")
	t.URI = c.Next("URI").Quoted()
	if c.Skip(" audit-ID=") {
		t.AuditID = c.Next("audit-ID").Quoted()
	} else if c.Skip(" result: ") {
		t.Error = c.Tail()
	}
}
