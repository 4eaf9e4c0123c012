package join

import (
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// unwrap takes envelopes off the line in hand, of which layers are off already, until it
// is clear what the line is. Then it gives the line to a record, and reports whether the
// Framer knew it.
//
// At each layer the formats come before any prefix: "Trace[1]: " is no syslog tag.
func (j *Joiner) unwrap(at *arrival, layers int) (known bool) {
	l := &j.line
	whole, untimed := l.Text, l.Lacks == stamp.NoTime
	for ; ; layers++ {
		if j.newestFirst && l.Partial {
			j.joinUpward(j.stream(at.base), j.framer.Frame(l.Text), &at.Place)
			return false
		}
		if j.isPart(at) {
			j.joinPart(at, layers)
			return false
		}
		if f := j.framer.Frame(l.Text); f.Part != Unknown {
			l.NoteRecord()
			j.joinLine(j.stream(at.base), f, &at.Place)
			return true
		}
		if first := sniff.FirstListItem(l.Text); first > 0 {
			j.joinList(j.stream(at.base), first, at.Place)
			return false
		}
		if layers < envelope.MaxLayers && l.Peel() {
			continue
		}
		if sniff.Of(l.Text) != sniff.Unknown {
			j.joinLine(j.stream(at.base), Frame{}, &at.Place)
			return false
		}
		if layers >= envelope.MaxLayers {
			j.joinWrapped(j.stream(at.base), &at.Place)
			return false
		}
		if peeled := j.peelGuess(at); !peeled {
			break
		}
	}
	s := j.stream(at.base)
	if untimed && l.Lacks != stamp.NoTime && s == at.base && s.open != nil && s.open.Received.Lacks == stamp.NoTime {
		l.Text = whole // under a record that had no envelope, a time is just text
		s.open.reachTo(j.progress.lastLine)
	}
	j.joinLine(s, Frame{}, &at.Place)
	return false
}

// stream returns the Stream of the line in hand.
func (j *Joiner) stream(base *Stream) *Stream { return j.streams.of(&j.line.Contents, base) }

// peelGuess takes off a prefix that is not evident, and reports whether what is left
// needs another look.
func (j *Joiner) peelGuess(at *arrival) bool {
	l, s := &j.line, j.stream(at.base)
	if text, _ := l.Unmarked(); (s.open != nil || s.block != nil || s.held != nil) && sniff.IsIndented(text) {
		l.Unmark()
		return false
	}
	return l.Guess() || l.Unmark()
}

// joinWrapped handles a line that has lost as many envelopes as a line may have.
func (j *Joiner) joinWrapped(s *Stream, at *Place) {
	rest := j.line.Contents
	more := j.line.Peel()
	j.line.Contents = rest
	if more {
		j.begin(s, Frame{}, at).damage = TooManyLayers
	} else {
		j.joinUnknown(s, at)
	}
}
