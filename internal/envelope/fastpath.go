package envelope

import (
	"time"

	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/stamp"
)

// AllowsFastPath reports whether the line had one evident envelope or none, and no
// earlier line bears on the next, which is then likely to be the same.
func (l *Line) AllowsFastPath() bool {
	return l.layers <= 1 && l.decoded == 0 && l.memory.section == nil && l.memory.mark == "" &&
		l.shape == 0 && (l.layers == 1) == (len(l.Text) < l.whole)
}

// Enveloped reports whether a line that AllowsFastPath had an envelope.
func (l *Line) Enveloped() bool { return l.layers > 0 }

// BeginFast is the fast path of Begin and Peel, for the line after an Enveloped one.
// It reports whether that has the same envelope around a whole line, and if not,
// Begin must start over.
func (l *Line) BeginFast(b []byte) bool {
	// Syslog has a path of its own, for when a recent line had its date and sender.
	const after = stamp.SyslogLen + len(" ")
	text := simd.ViewOf(b)
	if len(b) <= after || text.Byte(after-1) != ' ' {
		return l.peelAgain(b)
	}
	midnight, ok := l.syslogDates.Midnight(text.Word(0))
	sec := stamp.Seconds(text.Word(len("Mar  7 ")))
	if !ok || sec >= stamp.Day {
		return l.peelAgain(b)
	}
	for i := range l.recent {
		s := &l.recent[i]
		n := after + len(s.prefix) + len(" ")
		if n >= len(b) || s.tagEnd != text.Word(n-8) || s.tagEnd == 0 || !simd.HasPrefix(text.Slice(after, len(s.prefix)), s.prefix) {
			continue
		}
		message := text.Slice(n, len(b)-n)
		l.Text = message
		l.From = s.inner
		l.Time = time.Unix(midnight+sec, 0).UTC()
		l.Lacks = stamp.NoYear | stamp.NoZone
		l.whole = len(b)
		l.memory.hanging = hang{n, s.inner}
		if mayBeEscaped(message) {
			l.unescapeOctal()
		}
		return l.decoded == 0
	}
	return l.peelAgain(b)
}

// peelAgain tries the envelope of the line before, and no other.
func (l *Line) peelAgain(b []byte) bool {
	if b[0] != l.lastFirst || l.lastPeeled == nil {
		return false
	}
	l.Text = b
	l.From = nil
	l.Lacks = stamp.NoTime
	l.Streams = 0
	l.whole = len(b)
	l.hangingAbove = l.memory.hanging.width
	l.memory.hanging.width = 0
	if l.lastPeeled(l) && !l.Partial && l.decoded == 0 {
		return true
	}
	l.memory.hanging.width = l.hangingAbove
	return false
}
