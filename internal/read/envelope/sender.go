package envelope

import (
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

const (
	maxName    = intern.MaxLen // of a host, a tag or a pod; a longer word is none of them
	maxSenders = 4096          // then the table starts afresh
)

// Names says who wrote a line.
type Names struct {
	Host, Program, Stream, Namespace, Pod, Container string
	File                                             string // that a tool said the line is from
	PID                                              int
}

func (n *Names) strings() [7]*string {
	return [...]*string{&n.Host, &n.Program, &n.Stream, &n.Namespace, &n.Pod, &n.Container, &n.File}
}

// A Sender is a Names that lines can share. It never changes. The same names nearly
// always have the same address, so that is a good key for a cache, but no more.
//
// Its PID is 0, and the line's is beside it: cron and sshd have a new one every few lines.
type Sender struct {
	Names
	Serial uint // a hash for the caller's own caches
}

func sameSender(a, b *Sender) bool { return a == b || a != nil && b != nil && a.Names == b.Names }

// senders is a cache that finds Senders by their names, or faster by the prefix that
// spelled them on a recent line.
type senders struct {
	words        intern.Table
	byName       map[Names]*Sender
	serial       uint
	recent       [8]spelling
	oldest       uint
	lastOnStream streamSpelling
}

// A streamSpelling leads from an outer envelope's sender to that sender on one stream.
type streamSpelling struct {
	outer, inner *Sender
	whole        uint64 // the word "stderr F" or "stdout F"
}

// A spelling is a prefix that leads from an outer envelope's sender to its own.
type spelling struct {
	prefix       []byte
	outer, inner *Sender
	pid          int
	pidAt        int    // for syslog: where the pid starts, or 0
	tagEnd       uint64 // for syslog with no outer sender: the last 7 bytes, and a space
}

// Names returns what the envelopes have said so far.
func (c *Contents) Names() (n Names) {
	if c.From != nil {
		n = c.From.Names
		n.PID = c.PID
	}
	return n
}

// name returns b as a string.
func (l *Line) name(b []byte) string {
	if l.probing {
		return ""
	}
	return l.words.String(b[:min(len(b), maxName)])
}

// sentBy makes n the line's sender.
func (l *Line) sentBy(n *Names) {
	if l.probing {
		return
	}
	l.PID = n.PID
	key := *n
	key.PID = 0
	l.From = l.byName[key]
	if l.From != nil {
		return
	}
	if l.byName == nil {
		l.byName = map[Names]*Sender{}
	} else if len(l.byName) == maxSenders {
		clear(l.byName)
	}
	l.serial++
	l.From = &Sender{key, l.serial}
	l.byName[key] = l.From
}

// rememberPrefix is sentBy that also keeps the prefix, for recallPrefix. No two
// kinds of envelope may share a prefix that they remember.
func (l *Line) rememberPrefix(n *Names, prefix []byte) {
	if l.probing {
		return
	}
	s := &l.recent[l.oldest%uint(len(l.recent))]
	l.oldest++
	s.outer = l.From
	s.spell(prefix, n.PID)
	s.pidAt = 0
	if word.HasSuffix(prefix, "]:") {
		s.pidAt = word.LastIndex(prefix, '[') + 1
	}
	l.sentBy(n)
	s.inner = l.From
}

func (s *spelling) spell(prefix []byte, pid int) {
	s.prefix = append(s.prefix[:0], prefix...)
	s.pid = pid
	s.tagEnd = 0
	if s.outer == nil && len(prefix) >= 8 && word.HasSuffix(prefix, ":") {
		s.tagEnd = word.At(prefix, len(prefix)-8)>>8 | ' '<<56
	}
}

// recallPrefix looks for a remembered prefix that ends in last at the start of b.
// It sets the sender and returns the prefix's length, or 0.
func (l *Line) recallPrefix(b []byte, last byte) int {
	for i := range l.recent {
		s := &l.recent[i]
		n := len(s.prefix)
		if 8 <= n && n <= len(b) && b[n-1] == last && s.outer == l.From && simd.HasPrefix(b, s.prefix) {
			l.From = s.inner
			if last == ':' { // a pod's prefix leaves the pid as it is
				l.PID = s.pid
			}
			return n
		}
	}
	return 0
}
