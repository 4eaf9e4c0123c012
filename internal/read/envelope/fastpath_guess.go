package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file has the fast paths of guess.go: for lines that hide nothing, and for those behind a prefix of names.

// AllowsPlainFastPath is AllowsFastPath for a line that the Decoder did not know. It is false for a line without an envelope
// while known prefixes are in force: a record without a prefix ends those, and the fast path would not note that.
func (g *Guesser) AllowsPlainFastPath() bool {
	return g.AllowsFastPath() && (g.Enveloped() || !g.memory.prefixed)
}

// HidesNothing is the fast path of Peel and Guess, for a Text that the Decoder does not know. It is true only if
// neither would take anything off. If it is false, Begin must start over. Together with clock.Clock.SettleByEnvelope,
// it saves a Reader 65% of its instructions on the kernel's lines in syslog.
func (g *Guesser) HidesNothing() bool {
	if !g.AllAnchored || len(g.Text) == 0 || !letterBytes[g.Text[0]] {
		return false
	}
	if !bytes.Equal(g.Text, g.lastProse) { // which saves a further fifth where one line floods the log
		if !sniff.IsProse(g.Text) {
			return false
		}
		if len(g.Text) <= maxPrefix {
			g.lastProse = append(g.lastProse[:0], g.Text...)
		}
	}
	if g.memory.prefixes == nil {
		return true
	}
	if peeled := g.takeKnownSecondTime(); peeled {
		return false
	}
	peeled := g.takeKnownPrefix()
	return !peeled
}

// namesBytes are those of a prefix of names.
var namesBytes = word.NewClass(word.Lower + word.Digits + "-._/| ")

// A namesCache has the senders of the known prefixes that are nothing but names, as those of stern and docker compose are.
// Each is under its text with its gap, and is the first known prefix of a line that starts so.
type namesCache struct {
	senders senderCache
	longest int
	last    []byte       // the prefix of the last line
	from    *SharedNames // whom that names
}

// RememberNames is told of a line whose Text has turned out to be a record. It reports whether
// nothing but a prefix of names has come off it, so that BeginBehindNames is worth a try on the next.
func (g *Guesser) RememberNames(line []byte) bool {
	const shortest = 8
	n := len(line) - len(g.Text)
	isOnlyLayer := g.prefixLen == n && g.layers == 0 && g.decoded == 0 && !g.marked
	givesOnlyNames := g.From != nil && !g.timed()
	if !isOnlyLayer || !givesOnlyNames || n < shortest || !g.standsAlone() {
		return false
	}
	prefix := line[:n]
	if !isOfNames(prefix) {
		return false
	}
	c := &g.names
	*c.senders.entry(prefix) = cachedSender{g.From, g.memory.prefixes}
	c.longest = max(c.longest, n)
	c.last, c.from = append(c.last[:0], prefix...), g.From
	return true
}

// isOfNames reports whether a prefix has two names or more and a gap, and so is read alike whatever record follows. No record
// and no evident envelope starts so. A number at its end could become part of a date.
func isOfNames(prefix []byte) bool {
	names := bytes.TrimRight(prefix, " ")
	if namesBytes.Span(prefix) < len(prefix) || len(names) == len(prefix) || bytes.IndexByte(names, ' ') <= 0 {
		return false
	}
	return letterBytes[names[0]] && !word.IsDigit(names[len(names)-1])
}

// BeginBehindNames is the fast path of Begin and Guess, for the line after one of which RememberNames was true. It reports
// whether that starts with a prefix which it was told of. That holds only if a record follows, and otherwise Begin must start
// over. It saves a Reader 85% of its instructions behind the prefix of stern.
func (g *Guesser) BeginBehindNames(b []byte) bool {
	c := &g.names
	if len(b) > len(c.last) && string(b[:len(c.last)]) == string(c.last) {
		return g.beginAfter(b, len(c.last), c.from)
	}
	head := b[:min(len(b)-1, c.longest)]
	for n := word.Index(head, 0, ' ') + 1; n <= len(head); n = word.Index(head, n, ' ') + 1 {
		if known := c.senders[string(b[:n])]; known != nil && known.prefixes == g.memory.prefixes {
			c.last, c.from = append(c.last[:0], b[:n]...), known.from
			return g.beginAfter(b, n, known.from)
		}
	}
	return false
}

func (g *Guesser) beginAfter(b []byte, n int, from *SharedNames) bool {
	g.Text = b[n:]
	g.From = from
	g.Lacks = stamp.NoTime
	g.whole = len(b)
	return g.Text[0] != ' ' && g.Text[0] != '\t'
}
