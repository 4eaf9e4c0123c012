package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A RequestFailure is a request to the Kubernetes API that failed, in the log of its
// client. It is found in the field err or error of any line, and in the message of a warning or worse:
//
//	Put "https://192.0.2.1:6443/api/v1/nodes/node-a/status?timeout=10s": context deadline exceeded
//	pods "web-0" is forbidden: User "ann" cannot get resource "pods" in API group "" in the namespace "shop"
//	Unauthorized
//
// So its Parse also takes lines that [Records] gives to a type that says more, such as
// [LeaderElection].
type RequestFailure struct {
	_      struct{}
	Action RequestAction
	// Verb is the HTTP method for RequestNoAnswer, and the API's for RequestForbidden.
	Verb kubelog.Text
	// URL is set for RequestNoAnswer, and User for RequestForbidden. Object is for both.
	URL    kubelog.Text `attr:"uri"`
	Object Object
	User   kubelog.Text
	Error  kubelog.Text
}

// A RequestAction is the way in which a request failed.
type RequestAction string

// The actions of a [RequestFailure].
const (
	RequestNoAnswer     RequestAction = "no_answer"
	RequestForbidden    RequestAction = "forbidden" // common for seconds after the apiserver starts
	RequestUnauthorized RequestAction = "unauthorized"
)

var requestFailureCues = catalog.Cues{Search: catalog.SearchCause, InError: []string{"http", "https", "forbidden", "Unauthorized"}}

// Parse fills in r from e, or returns [kubelog.ErrFormat] for another kind of event.
func (r *RequestFailure) Parse(e *kubelog.Event) error {
	text := cursor.ErrorText(e)
	if r.parseNoAnswer(e, text) || r.parseForbidden(e, text) {
		return nil
	}
	if string(text) != "Unauthorized" && (!word.HasSuffix(text, ": Unauthorized") || cursor.Find(text, ": Unauthorized") < 0) {
		return kubelog.ErrFormat
	}
	*r = RequestFailure{Action: RequestUnauthorized, Error: text}
	return nil
}

// maxURLs is how many URLs of one error are looked at.
const maxURLs = 8

// parseNoAnswer looks for the error of Go's HTTP client, which before Go 1.14 has no
// quotes around the URL.
func (r *RequestFailure) parseNoAnswer(e *kubelog.Event, text []byte) bool {
	from := 0
	for range maxURLs {
		at := cursor.Find(text[from:], "://")
		if at < 0 {
			return false
		}
		from += at + len("://")
		start := bytes.LastIndexByte(text[:from], ' ') + 1
		method := methodBefore(text[:start])
		c := cursor.At(e, text[start:])
		url := bytes.Trim(c.Until(": "), `"\`) // with backslashes inside another error's quotes
		if method == "" || len(c.Rest) == 0 || !isAPIURL(url) {
			continue
		}
		if word.HasSuffix(text[:start-len(method)-1], "'") { // Unable to write event: 'ERROR' (may retry)
			c.TrimFrom("'")
		}
		*r = RequestFailure{Action: RequestNoAnswer, Verb: c.Arena().Copy([]byte(method)), URL: decode.Clip(url), Error: c.Tail()}
		r.Object.Parse(url)
		return true
	}
	return false
}

// methodBefore returns the HTTP method that text ends with, before a space, or "".
func methodBefore(text []byte) string {
	switch {
	case word.HasSuffix(text, "Get "):
		return "GET"
	case word.HasSuffix(text, "Put "):
		return "PUT"
	case word.HasSuffix(text, "Post "):
		return "POST"
	case word.HasSuffix(text, "Patch "):
		return "PATCH"
	case word.HasSuffix(text, "Delete "):
		return "DELETE"
	}
	return ""
}

func isAPIURL(url []byte) bool {
	scheme, host, _ := bytes.Cut(url, []byte("://"))
	path := host[word.Index(host, 0, '/'):]
	return (string(scheme) == "https" || string(scheme) == "http") && (word.HasPrefix(path, "/api/") || word.HasPrefix(path, "/apis/"))
}

func (r *RequestFailure) parseForbidden(e *kubelog.Event, text kubelog.Text) bool {
	const wording = `is forbidden: User "`
	at := cursor.Find(text, wording)
	if at < 0 {
		return false
	}
	c := cursor.At(e, text[at+len(wording):])
	user := c.Until(`" cannot `)
	verb := c.Until(` resource "`)
	if len(c.Rest) == 0 {
		return false
	}
	*r = RequestFailure{Action: RequestForbidden, Verb: verb, User: user, Error: text}
	resource, subresource, _ := bytes.Cut(c.Until(`" in API group "`), []byte{'/'})
	r.Object.setResource(c.Until(`"`), resource)
	r.Object.Subresource = subresource
	if c.Skip(` in the namespace "`) {
		r.Object.Namespace = c.Until(`"`)
	}
	if before, named := bytes.CutSuffix(text[:at], []byte(`" `)); named {
		r.Object.Name = decode.Clip(before[bytes.LastIndexByte(before, '"')+1:])
	}
	return true
}
