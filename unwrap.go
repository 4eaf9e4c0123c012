package kubelog

import (
	"github.com/kubelog/kubelog/internal/envelope"
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// unwrap takes envelopes off the line in hand, of which layers are off already,
// until it is clear what the line is. Then it gives the line to a record.
// At each layer the formats come before any prefix: "Trace[1]: " is no syslog tag.
// It reports whether the Decoder knew the line.
func (a *Assembler) unwrap(layers int) bool {
	l := &a.line
	whole, untimed := l.Text, l.Lacks == stamp.NoTime
	for ; ; layers++ {
		if (l.Partial || a.partials > 0) && a.joinPartial(layers) {
			return false
		}
		if f := a.decoder.Frame(l.Text); f.Part != PartUnknown {
			l.StartsRecord()
			a.join(a.stream(), f)
			return true
		}
		if layers < envelope.MaxLayers && l.Peel() {
			continue
		}
		switch {
		case sniff.Of(l.Text) != sniff.Unknown:
			a.joinForeign(a.stream())
		case layers >= envelope.MaxLayers:
			a.joinWrapped()
		case a.guess():
			continue
		default:
			s := a.stream()
			if untimed && l.Lacks != stamp.NoTime && s == a.base && s.open != nil && s.open.lacks == stamp.NoTime {
				l.Text = whole // under a record that had no envelope, a time is just text
			}
			a.joinUnknown(s)
		}
		return false
	}
}

// guess takes off a prefix that is not evident, and reports whether what is
// left needs another look.
func (a *Assembler) guess() bool {
	l := &a.line
	if text, _ := l.Unmarked(); a.stream().holdsOpen() && isIndented(text) {
		l.Unmark()
		return false
	}
	return l.Guess((*judge)(a)) || l.Unmark()
}

// A judge tells the envelopes which lines the Decoder knows.
type judge Assembler

func (j *judge) StartsRecord(text []byte) bool { return j.decoder.Frame(text).Part != PartUnknown }

// joinWrapped handles a line that has lost as many envelopes as a line may have.
func (a *Assembler) joinWrapped() {
	s, l := a.stream(), &a.line
	rest := l.Contents
	more := l.Peel()
	if l.Contents = rest; more {
		a.begin(s, Frame{}).err = errLayers
	} else {
		a.joinUnknown(s)
	}
}

// isIndented reports whether text continues a record whatever follows: it has
// a tab, what journalctl makes of one, or the end of a multi-line klog value.
func isIndented(text []byte) bool {
	return word.HasPrefix(text, "\t") || word.HasPrefix(text, "        ") || word.HasPrefix(text, " >")
}

func isBlank(text []byte) bool {
	for _, c := range text {
		if c != ' ' && c-'\t' > '\r'-'\t' {
			return false
		}
	}
	return true
}
