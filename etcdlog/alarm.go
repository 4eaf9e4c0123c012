package etcdlog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An Alarm says that the database is full or corrupt, which stops all writes, or
// that it no longer is.
//
//	"msg":"alarm raised","alarm":"NOSPACE","from":"a1b2c3d4e5f60718"
//	alarm NOSPACE raised by peer a1b2c3d4e5f60718
//	Alarm on etcd member 11651590505119483672: NOSPACE
//
// 3.6 logs neither raising nor disarming. There, look for "database space
// exceeded" in a [ClientRetry].
type Alarm struct {
	_      struct{}
	Action AlarmAction
	Kind   AlarmKind `attr:"alarm"`
	// Member is the one that the alarm is about, if the line says.
	Member MemberID
	// Quota is the limit in bytes that a write would have exceeded.
	Quota int64
	Error kubelog.Text
}

// An AlarmKind is etcd's name for an alarm.
type AlarmKind string

// The alarms that etcd has.
const (
	AlarmNoSpace AlarmKind = "NOSPACE"
	AlarmCorrupt AlarmKind = "CORRUPT"
)

// An AlarmAction is what happened in an [Alarm] record.
type AlarmAction string

// The actions of an [Alarm] record.
const (
	AlarmDetected AlarmAction = "detected" // a write over the quota, or hashes that differ
	AlarmRaised   AlarmAction = "raised"
	AlarmActive   AlarmAction = "active" // a health check failed because of it, or k3s found it
	AlarmDisarmed AlarmAction = "disarmed"
)

var hexDigits = word.NewClass(word.Digits + "abcdef")

type alarmWording struct {
	action AlarmAction
	kind   AlarmKind // if the wording implies it
}

const (
	alarmOfMember = "Alarm on etcd member "
	statusErrors  = "Errors present on etcd cluster" // of which only some are alarms
)

var alarmWordings = phrase.NewTable(map[string]alarmWording{
	"alarm raised":                          {AlarmRaised, ""},
	"alarm NOSPACE raised":                  {AlarmRaised, AlarmNoSpace},
	"alarm CORRUPT raised":                  {AlarmRaised, AlarmCorrupt},
	"alarm disarmed":                        {AlarmDisarmed, ""},
	"serving /health false due to an alarm": {AlarmActive, ""},
	"/health error due to ":                 {AlarmActive, ""},

	// k3s asks its etcd, and prints the answer.
	alarmOfMember: {AlarmActive, ""},
	statusErrors:  {AlarmActive, ""},

	"message exceeded backend quota":               {AlarmDetected, AlarmNoSpace},
	"applying raft message exceeded backend quota": {AlarmDetected, AlarmNoSpace},
	"found different hash values from remote peer": {AlarmDetected, AlarmCorrupt},
	"found hash mismatch":                          {AlarmDetected, AlarmCorrupt},
	"same compact revision then hashes must match": {AlarmDetected, AlarmCorrupt},
	"failed compaction hash check":                 {AlarmDetected, AlarmCorrupt},
	"mismatched hashes ":                           {AlarmDetected, AlarmCorrupt},
	"Detected compaction hash mismatch":            {AlarmDetected, AlarmCorrupt},
})

var alarmCues = catalog.Cues{Start: alarmWordings.Phrases(), AfterFirstWord: []string{"hash "}}

// Parse fills in a from e, or returns [kubelog.ErrFormat] for another kind of event.
func (a *Alarm) Parse(e *kubelog.Event) error {
	w, n := alarmWordings.Match(e.Message)
	if n == 0 {
		// capnslog: "a1b2c3d4e5f60718's hash 1 != b7e1f00d42c9a35's hash 2 (...)"
		n = hexDigits.Span(e.Message)
		if n == 0 || n > len("a1b2c3d4e5f60718") || !word.HasPrefix(e.Message[n:], "'s hash ") {
			return kubelog.ErrFormat
		}
		w = alarmWording{AlarmDetected, AlarmCorrupt}
	}
	start := e.Message[:n]
	c := textAfter(e, n)
	if string(start) == statusErrors && !bytes.Contains(c.Rest, []byte("alarm:")) {
		return kubelog.ErrFormat
	}
	*a = Alarm{Action: w.action, Kind: w.kind, Error: c.Text("error")}
	a.Member = memberID(c.Optional("from"))
	a.Quota = c.Optional("quota-size-bytes").Int()
	if c.Skip(" by peer ") {
		a.Member = memberID(c.Next("from"))
	}
	if string(start) == alarmOfMember {
		id, _, _ := bytes.Cut(c.Rest, []byte(":"))
		a.Member = MemberID(c.Value("member", id).Uint())
	}
	if a.Kind == "" {
		a.readKind(&c)
	}
	return c.Err
}

// readKind reads "NOSPACE" or "memberID:255 alarm:NOSPACE ", from the field or
// else from the rest of the message.
func (a *Alarm) readKind(c *cursor.Cursor) {
	if text := c.Text("alarm"); len(text) > 0 {
		c.Rest = text
	}
	if c.Past("memberID:") {
		a.Member = MemberID(c.Next("memberID").Uint())
	}
	switch text := c.Rest; {
	case c.Past(string(AlarmNoSpace)):
		a.Kind = AlarmNoSpace
	case c.Past(string(AlarmCorrupt)):
		a.Kind = AlarmCorrupt
	default:
		c.Fail("alarm", text)
	}
}
