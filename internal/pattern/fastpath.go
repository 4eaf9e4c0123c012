package pattern

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/word"
)

// Together, these fast paths save a third of the instructions for real messages.

// isProse reports whether line, of a structured message, is sure to be its own
// pattern: it has only letters and spaces, and no room for a word that is too long.
func isProse(line []byte) bool {
	if len(line) < 8 || len(line) > maxWord || fastpath.Disabled {
		return false
	}
	var others uint64
	for i := 0; i < len(line); i += 8 {
		w := word.At(line, min(i, len(line)-8))
		notSpace := w ^ word.Ones*' '
		others |= word.NonLetters(w) & (notSpace&^word.Highs + ^uint64(word.Highs) | notSpace)
	}
	return others == 0
}

// skipWords does the work of masker.appendAll for the words from line[i] on that
// no rule is about: those with no capital inside and one space or the line's end
// after them. It takes none that starts after limit, and returns where it stopped.
func (m *masker) skipWords(i, limit int) int {
	if m.nameMayFollow || len(m.line) < 8 || fastpath.Disabled {
		return i
	}
	line := m.line
	previous := m.previous.role
	count := 0
	for last := min(limit, len(line)-1); i <= last; {
		w := wordAt(line, i)
		n := word.FirstNonZero(word.NonLetters(w) | capitals(w)>>8<<8)
		r := shortRole(w & (1<<(8*n&63) - 1))
		if n == 8 {
			more := wordAt(line, i+8)
			n += word.FirstNonZero(word.NonLetters(more) | capitals(more))
			r = other
			if known.mayHaveLong(line[i], n) {
				r = roleOf(line[i : i+n])
			}
		}
		end := i + n
		if n == 0 || end < len(line) && (line[end] != ' ' || line[end+1] <= ' ') {
			break
		}
		if r == subject || r == datum || r == kind && previous.isPreposition() {
			break
		}
		previous = r
		count++
		i = end + 1
	}
	if count > 0 {
		m.previous = neighbour{end: i - 1, shape: plain, role: previous}
		m.words += count
		m.clauseWords += count
		m.inRun = false
	}
	return i
}

// wordAt is word.At with zeros after the end of line, which has at least eight bytes.
func wordAt(line []byte, i int) uint64 {
	last := len(line) - 8
	if i <= last {
		return word.At(line, i)
	}
	return word.At(line, last) >> (8 * uint(i-last))
}

// capitals sets the high bit of each letter in w that is one.
func capitals(w uint64) uint64 { return ^w << 2 & word.Highs }

// skipData returns an index from i on such that no space, quote or bracket lies
// between the two. It passes over eight bytes at a time.
func skipData(line []byte, i int) int {
	for ; i+8 <= len(line) && !fastpath.Disabled; i += 8 {
		w := word.At(line, i)
		upToParenthesis := w - word.Ones*('('+1)
		backquote := w ^ word.Ones*'`' - word.Ones
		bracketOrBrace := (w | word.Ones*0x20) ^ word.Ones*'{' - word.Ones
		if found := (upToParenthesis | backquote | bracketOrBrace) &^ w & word.Highs; found != 0 {
			return i + word.FirstNonZero(found)
		}
	}
	return i
}
