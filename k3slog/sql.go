package k3slog

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A SlowSQL is a statement that took over a second in kine, which stands in for
// etcd on SQLite, MySQL and PostgreSQL.
//
//	Slow SQL (started: 2025-03-07 09:15:01.25 +0000 UTC m=+4.3) (total time: 4.7s): SELECT ... : [[/registry/pods/% false]]
//	msg="Slow SQL: SELECT ..." duration=4.7s name=ListCurrent started="2025-03-07T09:15:01.25Z"
type SlowSQL struct {
	_     struct{}
	Start time.Time
	Took  time.Duration
	// Statement has placeholders for its arguments. From v0.16 they are filled in: keys as
	// they are, and an object only as its size. So it can name a Secret, but not hold one.
	Statement kubelog.Text
	// Name is kine's name for the statement, from v0.16.
	Name kubelog.Text `attr:"statement_name"`

	// Args is the statement's arguments, which kine logs up to v0.11.10, and
	// later only at trace level.
	//
	// The arguments of an insert are a whole object as decimal bytes, which can be
	// a Secret. So can the event's Message and Raw. Do not show or store them.
	// AppendAttrs leaves them out.
	Args kubelog.Text `attr:"-"`
	// Key is the first argument, if that is a key or a pattern of keys, or else the first
	// key in the Statement. It leaves out the "%" that ends a pattern.
	Key etcdlog.Key
}

const slowSQLWording = "Slow SQL"

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SlowSQL) Parse(e *kubelog.Event) error {
	c := cursor.At(e, cursor.Message(e))
	if !c.Skip(slowSQLWording) {
		return kubelog.ErrFormat
	}
	switch {
	case c.Skip(" (started: "):
		s.Start = c.Next("started").Time()
		s.Took = c.After("(total time: ", "total time").Duration()
		c.Past("):")
	case c.Skip(":"):
		s.Start = c.Optional("started").Time()
		s.Took = durationField(e, &c)
	default:
		return kubelog.ErrFormat
	}
	s.Name = c.Text("name")
	s.Statement = decode.Clip(bytes.TrimSpace(c.Until(" : [")))
	if len(c.Rest) == 0 {
		c.Rest = c.Text("args")
	}
	s.Args = trimBrackets(c.Rest)

	s.readKey(e)
	return c.Err
}

func (s *SlowSQL) readKey(e *kubelog.Event) {
	var key, rangeEnd []byte
	if word.HasPrefix(s.Args, "/") {
		key = s.Args[:word.Index(s.Args, 0, ' ')]
	} else if quote := bytes.Index(s.Statement, []byte("'/")); quote >= 0 {
		c := cursor.At(e, s.Statement[quote+1:])
		key = c.Until("'")
		if c.Past("name < '") {
			rangeEnd = c.Until("'")
		}
	}
	s.Key.Parse(bytes.TrimSuffix(key, []byte{'%'}), rangeEnd)
}

// durationField reads the field "duration", which logrus's JSON has in nanoseconds.
func durationField(e *kubelog.Event, c *cursor.Cursor) time.Duration {
	if e.Fields.Get("duration").Kind() == kubelog.KindNumber {
		return time.Duration(c.Field("duration").Int())
	}
	return c.Field("duration").Duration()
}

// trimBrackets removes the brackets around the arguments, of which the first may
// be gone already. The last argument can end in one of its own.
func trimBrackets(args []byte) kubelog.Text {
	args = bytes.TrimLeft(args, "[")
	for extra := bytes.Count(args, []byte{']'}) - bytes.Count(args, []byte{'['}); extra > 0 && word.HasSuffix(args, "]"); extra-- {
		args = args[:len(args)-1]
	}
	return decode.Clip(args)
}
