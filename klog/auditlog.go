package klog

import (
	"bytes"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// decodeAudit reads
//
//	{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"a7",...,"user":{"username":"ann"},...}
//
// The fields are flat, so that each value is read once and survives a cut after it:
// "user.username", "objectRef.name", and each annotation under its own key. They leave
// out the bodies, and the kind and apiVersion that the Format stands for.
func (d *Decoder) decodeAudit(record []byte, e *kubelog.Event) error {
	var c auditCursor
	var err error
	if usual := c.read(&d.scratch, record); !usual {
		d.scratch.Reset()
		r := auditReader{scratch: &d.scratch, scan: jsonscan.Scanner{Src: record}}
		err = r.read()
		c.find(d.scratch.Fields)
	}
	d.setAuditEvent(e, &c.auditValues)
	if e.Assumed == 0 && e.Time.Location() == time.UTC && !e.Time.IsZero() {
		e.Time = e.Time.In(stamp.Anywhere) // the apiserver writes UTC wherever it is
	}
	return err
}

// An auditReader adds the members of an audit event to a scratch.
type auditReader struct {
	scratch  *decode.Scratch
	scan     jsonscan.Scanner
	overflow bool // of the fields
}

func (r *auditReader) read() error {
	scan := &r.scan
	for key := range scan.Keys(&r.scratch.Buf) {
		switch {
		case isBody(key):
			scan.Skim()
		case isFlattened(key) && scan.Peek() == '{':
			r.readNested(key)
		default:
			if v := r.value(); !isTypeName(key, v) {
				r.add(key, v)
			}
		}
	}
	if r.overflow {
		return decode.ErrFields
	}
	scan.End()
	return decode.Damage(scan.Problem, scan.Pos)
}

func (r *auditReader) readNested(parent []byte) {
	scan := &r.scan
	for key := range scan.Keys(&r.scratch.Buf) {
		v := r.value()
		switch annotation := string(parent) == "annotations"; {
		case r.overflow, annotation && isPatch(key):
		case string(key) == "metadata" && string(v.Text()) == "{}": // a status always has it
		case annotation && isAnnotationKey(key):
			r.add(key, v)
		default:
			r.add(r.dotted(parent, key), v)
		}
	}
}

func (r *auditReader) dotted(parent, key []byte) []byte {
	buf := r.scratch.Buf
	start := len(buf)
	buf = append(buf, parent...)
	buf = append(buf, '.')
	r.scratch.Buf = append(buf, key...)
	return r.scratch.Buf[start:]
}

func (r *auditReader) value() kubelog.Value {
	if r.scan.Peek() == '"' {
		return kubelog.StringValue(r.scan.String(&r.scratch.Buf))
	}
	return kubelog.JSONValue(r.scan.Raw())
}

// add leaves out a value that is damaged: half of a name or of a status would mislead.
func (r *auditReader) add(key []byte, v kubelog.Value) {
	mayLackDigits := r.scan.Pos == len(r.scan.Src) && v.Kind() == kubelog.KindNumber
	if r.scan.Problem == "" && !mayLackDigits && !r.overflow {
		r.overflow = !r.scratch.Add(key, v)
	}
}

// isAnnotationKey reports whether key has a slash, which no other field's has. Only such an
// annotation keeps its own key.
func isAnnotationKey(key []byte) bool { return bytes.IndexByte(key, '/') >= 0 }

func isFlattened(key []byte) bool {
	switch string(key) {
	case "user", "impersonatedUser", "objectRef", "responseStatus", "annotations":
		return true
	}
	return false
}

func isTypeName(key []byte, v kubelog.Value) bool {
	switch string(key) {
	case "kind":
		return string(v.Text()) == "Event"
	case "apiVersion":
		return word.HasPrefix(v.Text(), "audit.k8s.io/")
	}
	return false
}

// setAuditEvent fills in e from its fields.
func (d *Decoder) setAuditEvent(e *kubelog.Event, v *auditValues) {
	decode.Begin(e, FormatAudit)
	e.Fields = slices.Clip(v.fields)
	when := keyEnd
	if !v.has(keyEnd) {
		when = keyStart
	}
	if t, lacks, ok := d.auditDates.ReadAll(v.get(when).Text()); ok {
		e.Time = t
		e.Assumed = kubelog.Assumed(lacks)
	}
	e.Level = auditLevel(httpStatus(v.get(keyCode).Text()))

	start := len(d.scratch.Buf)
	d.scratch.Buf = appendAuditMessage(d.scratch.Buf, v)
	e.Message = decode.Clip(d.scratch.Buf[start:])
	if bytes.IndexByte(e.Message, '\n') >= 0 { // a client chooses its own name
		for i, c := range e.Message {
			if c == '\n' {
				e.Message[i] = ' '
			}
		}
	}
}

// httpStatus returns the number that text is, if that has three digits, or else 0.
func httpStatus(text []byte) int {
	if len(text) != 3 || !word.IsDigit(text[0]) || !word.IsDigit(text[1]) || !word.IsDigit(text[2]) {
		return 0
	}
	return int(text[0]-'0')*100 + int(text[1]-'0')*10 + int(text[2]-'0')
}

// auditLevel returns the level for an HTTP status, or for 0 if there is none.
func auditLevel(status int) kubelog.Level {
	switch {
	case status >= 500:
		return kubelog.LevelError
	case status == 404, status == 409, status == 410: // controllers get these all day, by design
		return kubelog.LevelInfo
	case status >= 400:
		return kubelog.LevelWarn
	}
	return kubelog.LevelInfo
}

// appendAuditMessage appends as much as is known of
//
//	delete /api/v1/namespaces/shop/pods/web-0 by ann: 403 Forbidden
//
// It leaves out the query, which can hold an exec's command.
func appendAuditMessage(b []byte, v *auditValues) []byte {
	verb, path := v.get(keyVerb).Text(), v.get(keyRequestURI).Text()
	if query := bytes.IndexByte(path, '?'); query >= 0 {
		path = path[:query]
	}
	b = append(b, verb...)
	if len(verb) > 0 && len(path) > 0 {
		b = append(b, ' ')
	}
	b = append(b, path...)
	if user := v.get(keyUsername).Text(); len(user) > 0 {
		b = append(b, " by "...)
		b = append(b, user...)
	}
	code := v.get(keyCode).Text()
	if len(code) == 3 {
		b = append(b, ':', ' ', code[0], code[1], code[2])
	}
	switch stage := v.get(keyStage).Text(); {
	case v.has(keyReason):
		b = append(b, ' ')
		b = append(b, v.get(keyReason).Text()...)
	case string(stage) == string(AuditRequestReceived):
		b = append(b, ": received"...)
	case string(stage) == string(AuditResponseStarted) && !word.HasPrefix(code, "4"):
		b = append(b, " started"...)
	}
	return b
}
