package envelope

import (
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// localTime is the time that log viewers and home-made syslog templates put in
// front, which has a space for the T or no zone. Many programs start their own
// lines so, which is why it is only a guess:
//
//	2025-03-07 09:15:02 MSG
//	2025-03-07 09:15:02.120 node-a k3s[812]: MSG
func localTime(l *Line) (habit []byte, ok bool) {
	b := l.Text
	t, lacks, n := stamp.ISO(b)
	if n == 0 || l.timed() || !word.HasPrefix(b[n:], " ") {
		return nil, false
	}
	if rest := b[n+1:]; sniff.Of(rest) != sniff.Unknown || !surelyTagged(rest) || !l.tagged(b[n:], t, lacks) {
		l.received(t, lacks)
		l.Text = rest
	}
	return nil, true
}

// bareHost is what is left of a syslog prefix when someone has cut off the time:
//
//	node-a k3s[812]: MSG
func bareHost(l *Line) (habit []byte, ok bool) {
	host, rest := token(l.Text)
	_, pid, n := tag(rest)
	if _, ok := afterSpace(rest[n:]); !ok || pid == 0 || len(host) == 0 || serviceBytes.Span(host) < len(host) {
		return nil, false
	}
	names := l.names()
	names.Host = l.name(host)
	l.sentBy(&names)
	l.Text = rest
	bareTag(l)
	return host, true
}
