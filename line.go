package kubelog

import (
	"time"

	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Line is one line of input and what its envelopes say about it, ready for
// [Assembler.Push]. Fill it in with Parse, or yourself if you already know where
// the line came from. The zero value is ready; reuse it, as it caches names.
type Line struct {
	_ struct{}

	Origin Origin
	// Time is when a collector took the line, or zero. Assumed flags the parts that
	// it lacks, as for [Decoder.Decode].
	Time    time.Time
	Assumed Assumed
	// Text has no final newline.
	Text Text
	// Partial means that the next Line of this Origin goes on where Text ends.
	Partial bool
	// Number and Offset become those of the event that starts on this line. If
	// Number is 0, the Assembler counts.
	Number, Offset int64

	envelopes *envelope.Line
	parsed    parsed
}

// parsed is what the last Parse was given and what it made of that. While a Line still
// says the same, Push goes back to the whole: what its envelopes mean can depend on the
// lines before it, which only the Assembler has seen.
type parsed struct {
	whole []byte
	envelope.Contents
}

// Parse takes the envelopes off b and reports whether it had any. It sets all of
// l but Origin.Source, Number and Offset. Text is valid while b is, and until the
// next Parse.
//
// Parse knows the envelopes that are evident from one line. The prefixes that
// only a record behind them gives away, such as stern's, are left to the
// Assembler, and so is an envelope that is damaged or has a time that only the
// record can complete.
func (l *Line) Parse(b []byte) bool {
	if l.envelopes == nil {
		l.envelopes = new(envelope.Line)
	}
	p := l.envelopes
	p.Begin(word.TrimLineEnd(b))
	read, layers := p.Contents, 0
	for ; layers < envelope.MaxLayers && sniff.Of(p.Text) == sniff.Unknown; layers++ {
		if peeled := p.Peel(); !peeled || p.Problem != "" || p.Lacks&stamp.NoMonth != 0 {
			break
		}
		read = p.Contents
	}
	l.parsed = parsed{b, read}
	sender := read.Names()
	l.Origin.set(l.Origin.Source, &sender)
	l.Text = read.Text[:len(read.Text):len(read.Text)]
	l.Partial = read.Partial
	l.Time = time.Time{}
	l.Assumed = 0
	if read.Lacks != stamp.NoTime {
		l.Time = read.Time
		l.Assumed = Assumed(read.Lacks)
	}
	return layers > 0
}

// contents returns the text for the joiner, and what has come off it.
func (l *Line) contents() (text []byte, outer join.Envelope) {
	outer = join.Envelope{Names: l.Origin.names(), Lacks: stamp.NoTime, Partial: l.Partial}
	if !l.Time.IsZero() {
		outer.Time = l.Time
		outer.Lacks = stamp.Lacks(l.Assumed & (AssumedYear | AssumedZone))
	}
	if p := &l.parsed; p.whole != nil && p.agreesWith(l.Text, &outer) {
		return p.whole, join.Envelope{Names: outer.Without(p.Names()), Lacks: stamp.NoTime}
	}
	return l.Text, outer
}

// agreesWith reports whether the caller has changed nothing that Parse found. Names that
// it did not find may have been added.
func (p *parsed) agreesWith(text []byte, outer *join.Envelope) bool {
	sameText := len(text) == len(p.Text) && (len(text) == 0 || &text[0] == &p.Text[0])
	sameClock := outer.Time.Equal(p.Time) && outer.Time.Location() == p.Time.Location()
	sameTime := outer.Lacks == p.Lacks && (p.Lacks == stamp.NoTime || sameClock)
	return sameText && sameTime && outer.Partial == p.Partial && outer.With(p.Names()) == outer.Names
}
