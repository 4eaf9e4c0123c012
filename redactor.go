package kubelog

import (
	"github.com/kubelog/kubelog/internal/read/damage"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/redact"
	"github.com/kubelog/kubelog/internal/simd"
)

// A Redactor puts "[redacted]" in place of the secrets in events and in text, and leaves the rest
// as it is. It knows:
//
//   - stored values: those in the requests of etcd and kine, the bodies of audit events and of
//     client-go's requests, the data of Secrets, and the environment in a dump of a container;
//   - credentials in addresses, and under a name such as password or token in a flag, a header, a
//     field or a query;
//   - the tokens with which nodes join, JWTs and private keys;
//   - commands that are run in a container.
//
// It goes by names and shapes, so it cannot know a secret that has neither, such as a password
// that a program prints in a sentence of its own. docs/secrets.md has the rules and the limits.
//
// The zero value is ready, and once warm it allocates only for an event with an Err, or a clone with a secret. It is not
// safe for concurrent use.
type Redactor struct {
	_ struct{}

	finder redact.Finder
	// clean is the Raw of the event at hand if that has no secret, and otherwise nil.
	clean Text

	event  Event
	fields Fields
	texts  []byte // of the event at hand, in the spare room of its arena while that suffices
}

// AppendRedacted appends text to dst without its secrets. Give it a whole message: a part may lack
// the name that shows a value to be secret.
func (r *Redactor) AppendRedacted(dst, text []byte) []byte {
	r.finder.Find(text)
	return r.finder.Append(dst)
}

// Redact returns e without the secrets in its Raw, Message, Logger, Caller, Fields and Err. Parse
// records and traces from the result, and take its pattern, so that they have none either.
//
// Redact does not change e. The result is e itself if that has no secret. Otherwise it is valid as
// long as e is, and so are its records. For an event that is no clone, the next call reuses the Event itself.
func (r *Redactor) Redact(e *Event) *Event {
	memory := arena.Of(e.Arena)
	r.texts = memory.Spare()
	r.clean = nil
	raw := r.text(e.Raw)
	if len(r.texts) == 0 {
		r.clean = e.Raw
	}
	message, logger, file := r.text(e.Message), r.text(e.Logger), r.text(e.Caller.File)
	if redact.IsEncodedLine(e.Message) {
		raw = r.mark()
		message = raw
	}
	fields, err := r.redactFields(e.Fields), r.redactError(e.Err, raw)
	if len(r.texts) == 0 {
		return e
	}
	redacted := &r.event
	if memory == nil {
		redacted = new(Event)
	} else {
		memory.Copy(r.texts) // which takes their room, or makes enough for the next time
	}
	*redacted = *e
	redacted.Raw = raw
	redacted.Message = message
	redacted.Logger = logger
	redacted.Caller.File = file
	redacted.Fields = append(arena.PoolOf[Field](memory).Make(len(fields)), fields...)
	redacted.Err = err
	return redacted
}

// isInCleanRecord reports whether t is a piece of a record that has no secret. It need not be
// searched again, since by itself it only has less context.
func (r *Redactor) isInCleanRecord(t Text) bool {
	offset := simd.Distance(r.clean, t)
	return len(t) == 0 || (offset >= 0 && offset <= len(r.clean)-len(t))
}

// text returns t, or if that has a secret, a redacted copy at the end of r.texts.
func (r *Redactor) text(t Text) Text {
	if r.isInCleanRecord(t) {
		return t
	}
	if found := r.finder.Find(t); !found {
		return t
	}
	start := len(r.texts)
	r.texts = r.finder.Append(r.texts)
	return r.texts[start:len(r.texts):len(r.texts)]
}

func (r *Redactor) mark() Text {
	start := len(r.texts)
	r.texts = append(r.texts, redact.Mark...)
	return r.texts[start:len(r.texts):len(r.texts)]
}

func (r *Redactor) redactFields(fields Fields) Fields {
	if len(fields) == 0 {
		return fields
	}
	r.fields = append(r.fields[:0], fields...)
	for i := range r.fields {
		f := &r.fields[i]
		value := f.Value.Text()
		switch {
		case r.isInCleanRecord(f.Key) && r.isInCleanRecord(value):
			continue
		case redact.IsSecretField(f.Key, value), i > 0 && redact.IsSecretPair(fields[i-1].Value.Text(), f.Key):
			f.Value = StringValue(r.mark())
		default:
			f.Value = r.redactValue(f.Value)
		}
		f.Key = r.text(f.Key)
	}
	return r.fields[:len(fields):len(fields)]
}

// redactValue keeps the kind of an array or an object, unless that is no longer valid JSON.
func (r *Redactor) redactValue(v Value) Value {
	before := len(r.texts)
	text := r.text(v.Text())
	switch {
	case len(r.texts) == before:
		return v
	case v.Kind() != KindString && jsonscan.Valid(text):
		return JSONValue(text)
	}
	return StringValue(text)
}

// redactError returns err as that of a record which has become raw. The error of a user's
// Decoder may quote the record.
func (r *Redactor) redactError(err error, raw Text) error {
	if err == nil {
		return nil
	}
	if syntax, ok := err.(*SyntaxError); ok {
		return &SyntaxError{Offset: min(syntax.Offset, len(raw)), Msg: r.text(Text(syntax.Msg)).String()}
	}
	if message := r.text(Text(err.Error())); string(message) != err.Error() {
		return damage.Reworded(err, message.String())
	}
	return err
}
