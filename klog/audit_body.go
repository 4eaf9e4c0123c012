package klog

import (
	"bytes"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// AuditBodies is where an [Audit] finds the bodies of its request. It keeps them from being
// printed with the record by accident.
type AuditBodies struct{ raw kubelog.Text }

// Equal reports true, so that go-cmp leaves the bodies out, as the record's Attrs do.
func (AuditBodies) Equal(AuditBodies) bool { return true }

// String returns "omitted".
func (AuditBodies) String() string { return "omitted" }

// GobEncode lets encoding/gob send an Audit, without its bodies.
func (AuditBodies) GobEncode() ([]byte, error) { return nil, nil }

// GobDecode leaves no bodies.
func (b *AuditBodies) GobDecode([]byte) error {
	*b = AuditBodies{}
	return nil
}

// unescapedKeys has buffers for the rare key with an escape, which could hide the name of a body.
var unescapedKeys = sync.Pool{New: func() any { return new([]byte) }}

// isBody reports whether key is that of a body among an audit event's members, or a flattened path into one.
func isBody(key []byte) bool {
	if word.HasPrefix(key, "requestObject.") || word.HasPrefix(key, "responseObject.") {
		return true
	}
	return string(key) == "requestObject" || string(key) == "responseObject"
}

// isPatch reports whether key is that of an annotation with what a webhook wrote into
// a body.
func isPatch(key []byte) bool {
	key = bytes.TrimPrefix(key, []byte("annotations.")) // as in a flattened event
	return word.HasPrefix(key, "patch.") && word.HasPrefix(key, "patch.webhook.admission.k8s.io/")
}

// RequestBody returns what the client sent, which is logged from the audit level
// Request. Each call finds it anew in the event's Raw, so the value is valid while the
// event is. It is missing if it was not logged or is cut off. Its brackets match, but
// the rest of its JSON is not checked.
//
// A body can hold Secrets and tokens, and a clone of a keeps it.
func (a *Audit) RequestBody() kubelog.Value { return a.Bodies.find("requestObject") }

// ResponseBody is as [Audit.RequestBody] for the answer, which is logged at the audit
// level RequestResponse.
func (a *Audit) ResponseBody() kubelog.Value { return a.Bodies.find("responseObject") }

func (b AuditBodies) find(name string) kubelog.Value {
	unescaped := unescapedKeys.Get().(*[]byte)
	defer unescapedKeys.Put(unescaped)
	scan := jsonscan.Scanner{Src: b.raw}
	for key := range scan.Keys(unescaped) {
		found := string(key) == name
		*unescaped = (*unescaped)[:0]
		if raw := scan.Skim(); found {
			return kubelog.JSONValue(raw)
		}
	}
	return kubelog.Value{}
}

// AppendWithoutBodies appends the event's Raw to dst, with "omitted" in place of the
// bodies and of the patches of mutating webhooks. Of a damaged event it appends the
// members before the damage.
func (a *Audit) AppendWithoutBodies(dst []byte) []byte {
	if !word.HasPrefix(a.Bodies.raw, "{") { // legacy text has none
		return append(dst, a.Bodies.raw...)
	}
	c := bodyCutter{scan: jsonscan.Scanner{Src: a.Bodies.raw}, out: dst, key: unescapedKeys.Get().(*[]byte)}
	defer unescapedKeys.Put(c.key)
	c.copyObject(false)
	return c.out
}

// A bodyCutter copies an audit event member by member.
type bodyCutter struct {
	scan   jsonscan.Scanner
	copied int // how much of the source has been dealt with
	out    []byte
	key    *[]byte // unescaped
}

func (c *bodyCutter) copyObject(annotations bool) {
	scan := &c.scan
	for key := range scan.Keys(c.key) {
		*c.key = (*c.key)[:0] // for the next key
		first := scan.Peek()
		switch {
		case isBody(key), isPatch(key):
			c.copyPassed()
			c.out = append(c.out, `"omitted"`...)
			scan.Skim()
			c.copied = scan.Pos
		case !annotations && string(key) == "annotations" && first == '{':
			c.copyObject(true)
		default:
			scan.Raw()
			c.copyPassed()
		}
	}
	c.copyPassed()
}

// copyPassed copies what the scanner has passed, unless there is damage in it.
func (c *bodyCutter) copyPassed() {
	if c.scan.Problem == "" {
		c.out = append(c.out, c.scan.Src[c.copied:c.scan.Pos]...)
		c.copied = c.scan.Pos
	}
}
