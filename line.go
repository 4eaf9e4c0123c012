package kubelog

import (
	"time"

	"github.com/kubelog/kubelog/internal/envelope"
	"github.com/kubelog/kubelog/internal/sniff"
	"github.com/kubelog/kubelog/internal/stamp"
)

// A Line is one line of input and what its envelopes say about it, ready for
// [Assembler.Push]. Fill it in with Parse, or yourself if you already know where
// the line came from. The zero value is ready; reuse it, as it caches names.
type Line struct {
	_ struct{}

	Origin Origin
	// Time is when a carrier took the line, or zero. Assumed flags the parts that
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
	p.Begin(trimLineEnd(b))
	read, layers := p.Contents, 0
	for ; layers < envelope.MaxLayers && sniff.Of(p.Text) == sniff.Unknown && p.Peel(); layers++ {
		if p.Problem != "" || p.Lacks&stamp.NoMonth != 0 {
			break
		}
		read = p.Contents
	}
	l.Origin = Origin{Source: l.Origin.Source}.with(read.From)
	l.Text, l.Partial = read.Text[:len(read.Text):len(read.Text)], read.Partial
	l.Time, l.Assumed = time.Time{}, 0
	if read.Lacks != stamp.NoTime {
		l.Time, l.Assumed = read.Time, Assumed(read.Lacks)
	}
	return layers > 0
}

func trimLineEnd(b []byte) []byte {
	for len(b) > 0 && (b[len(b)-1] == '\r' || b[len(b)-1] == '\n') {
		b = b[:len(b)-1]
	}
	return b
}
