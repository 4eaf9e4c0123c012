package envelope

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// isProse reports whether a record after prefix is quoted by someone, and not in an envelope:
// prefix leaves a quote or a bracket open, ends in a key, or has words of a sentence.
// Words in brackets and in the columns of a table are names, whatever they say.
func isProse(prefix []byte) bool {
	if leavesOpen(prefix) || isTornJSON(prefix) || word.HasSuffix(bytes.TrimRight(prefix, " "), "=") {
		return true
	}
	var s sentence
	depth := 0
	for f := range fields(prefix) {
		switch {
		case f.kind == tokenTime:
			s.timed = true
			s.run = 0
		case f.kind == tokenProcess: // what came before it is its host
			s.suspect = s.suspect && s.fields > 1
		case depth == 0:
			s.add(f.text)
		}
		depth += nesting(f.text)
		if f.endsColumn && !word.HasSuffix(f.text, ":") {
			s = sentence{timed: s.timed}
		}
	}
	return s.suspect
}

// A sentence gathers the signs of prose in one column of a prefix.
type sentence struct {
	fields  int
	run     int // plain words in a row
	timed   bool
	suspect bool
}

var (
	letterBytes = word.NewClass(word.Lower + word.Upper + "'")
	lowerBytes  = word.NewClass(word.Lower + "'")
)

func (s *sentence) add(field []byte) {
	s.fields++
	w := bytes.TrimRight(field, ":,.;!?")
	if len(w) == 0 || letterBytes.Span(w) < len(w) {
		s.run = 0
		s.suspect = s.suspect || bytes.ContainsFunc(field, isForeignLetter)
		return
	}
	s.run++
	if s.run > 2 || s.isSentenceWord(w, field[len(w):]) {
		s.suspect = true
	}
}

// isSentenceWord reports whether the plain word w, with the punctuation after it, is no name.
func (s *sentence) isSentenceWord(w, punctuation []byte) bool {
	capitalised := len(w) > 1 && w[0] <= 'Z' && lowerBytes.Span(w[1:]) == len(w)-1
	inflected := s.fields > 1 && len(w) > 4 && (word.HasSuffix(w, "ed") || word.HasSuffix(w, "ing"))
	switch {
	case capitalised, inflected, proseWords.Has(w):
		return true
	case string(punctuation) != ":":
		return len(punctuation) > 0
	case s.timed: // "TIME host tag:" is syslog
		return false
	}
	headsOutput := s.fields == 1 && (string(w) == "stderr" || string(w) == "stdout") // of a command that failed
	return headsOutput || s.run > 1
}

func isForeignLetter(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }

// proseWords lead up to a quotation, and are no names of hosts or containers.
var proseWords = word.List(strings.Fields(`
	I about actual after also an and are as at because before but by cause contains echo eg error errors
	example expected failed for found from gave get gets gives got grep has have here if in into is it
	just last like line lines log logged logs match message msg my not note now of on only or our output
	printed prints read reads reason received reports result returned returns said same saw says see
	seeing seen show shows since so than that the then there these this to until want wanted was we
	were what when where which while why with writes wrote you`))

// isTornJSON reports whether b is the rest of a record, which must not be dropped as a prefix.
func isTornJSON(b []byte) bool {
	return bytes.Contains(b, []byte(`":`)) || bytes.Contains(b, []byte(`","`))
}

// leavesOpen reports whether a quote or a bracket is still open at the end of b.
func leavesOpen(b []byte) bool {
	if bytes.Count(b, []byte(`"`))%2 != 0 || bytes.Count(b, []byte("`"))%2 != 0 || bytes.Count(b, []byte("'"))%2 != 0 {
		return true
	}
	return nesting(b) > 0 || bytes.Count(b, []byte("“")) > bytes.Count(b, []byte("”"))
}

// nesting returns how many more brackets b opens than it closes.
func nesting(b []byte) (depth int) {
	for _, c := range b {
		switch c {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
	}
	return depth
}

// hasWords reports whether prefix has more than times, numbers and signs.
func hasWords(prefix []byte) bool {
	for f := range fields(prefix) {
		if f.kind == tokenName || f.kind == tokenLevel {
			return true
		}
	}
	return false
}
