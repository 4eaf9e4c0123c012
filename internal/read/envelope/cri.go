package envelope

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// cri is a file under /var/log/pods. P marks a part of a line, F its end:
//
//	2025-03-07T09:15:02.123456789Z stderr F MSG
func cri(l *Line) bool {
	t, lacks, n := l.leadingTime()
	b := l.Text[n:]
	if n == 0 || lacks != 0 || !startsWithStream(b) {
		return false
	}
	stream, flags := b[1:len(" stderr")], b[len(" stderr "):]
	rest, ok := afterSpace(flags[1:])
	if word.HasPrefix(flags[1:], ":") { // more flags, of which none is defined
		_, rest = cutWord(flags)
		ok = rest != nil
	}
	if !ok || (flags[0] != 'F' && flags[0] != 'P') {
		return false
	}
	l.onStream(stream)
	l.received(t, 0)
	l.Text = rest
	l.Partial = flags[0] == 'P'
	return true
}

// startsWithStream reports whether b is " stdout " or " stderr ", and more.
func startsWithStream(b []byte) bool {
	return len(b) > len(" stderr ") && (word.HasPrefix(b, " stderr ") || word.HasPrefix(b, " stdout "))
}

// onStream adds stdout or stderr to the sender.
func (l *labeller) onStream(stream []byte) {
	l.Streams++
	known := &l.lastStream
	if known.inner == nil || known.outer != l.From || known.inner.Stream != string(stream) {
		names, outer := l.Names(), l.From
		names.Stream = l.name(stream)
		l.sentBy(&names)
		if !l.onTrial {
			known.outer = outer
			known.inner = l.From
			known.whole = wholeLineOn(names.Stream)
		}
		return
	}
	l.From = known.inner
}

// wholeLineOn returns the word with which CRI starts a whole line of a stream. For a stream
// that CRI lacks it returns a newline, which no line has.
func wholeLineOn(stream string) uint64 {
	switch stream {
	case "stderr":
		return word.At([]byte("stderr F"), 0)
	case "stdout":
		return word.At([]byte("stdout F"), 0)
	}
	return '\n'
}

// leadingTime is stamp.ISO of Text.
func (l *Line) leadingTime() (t time.Time, lacks stamp.Lacks, n int) {
	if len(l.Text) >= stamp.ISOLen {
		if t, n := l.isoDates.Read((*[stamp.ISOLen]byte)(l.Text)); n > 0 {
			return t, 0, n
		}
	}
	return l.isoDates.Learn(l.Text)
}
