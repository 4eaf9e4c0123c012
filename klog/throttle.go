package klog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A Throttle is a request that its client held back before sending it. At the
// default verbosity, only waits over a second are logged, and at most one line every ten seconds.
//
//	"Waited before sending request" delay="1.4s" reason="client-side throttling, not priority and fairness" verb="GET" URL="https://192.0.2.1:6443/api"
//	Waited for 1.4s due to client-side throttling, not priority and fairness, request: GET:https://192.0.2.1:6443/api
//	Throttling request took 1.4s, request: GET:https://192.0.2.1:6443/api
type Throttle struct {
	_ struct{}

	// Took is the wait, and not the request's own time.
	Took time.Duration
	Verb kubelog.Text
	// URL has the scheme and the host, unlike the URI that a server logs.
	URL    kubelog.Text `attr:"uri"`
	Object Object
	// Reason is logged from 1.21. For a retry it starts with "retries: ", and may
	// name the server's own throttling.
	Reason kubelog.Text
}

// throttleWordings says of each wording whether it is the structured one.
var throttleWordings = phrase.NewTable(map[string]bool{
	"Waited before sending request": true,
	"Waited for ":                   false,
	"Throttling request took ":      false,
})

// Parse fills in t from e, or returns [kubelog.ErrFormat] for another kind of event.
func (t *Throttle) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	structured, n := throttleWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	if structured {
		t.Took = c.Field("delay").Duration()
		t.Reason = c.Text("reason")
		t.Verb = c.Text("verb")
		t.URL = c.Text("URL")
	} else {
		request := cursor.At(e, c.TrimFrom(" request: "))
		if len(request.Rest) == 0 {
			return kubelog.ErrFormat
		}
		t.Took = c.Next("delay").Duration()
		c.Skip(" due to")
		c.Rest = bytes.Trim(c.Rest, " ,-")
		t.Reason = c.Tail()
		t.Verb = request.Until(":")
		t.URL = request.Until("\n")
	}
	t.Object.Parse(t.URL)
	return c.Err
}
