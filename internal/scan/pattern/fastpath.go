package pattern

import (
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// These fast paths read eight bytes at a time. Of the instructions of reading a log with
// its patterns, isProse saves 14% for etcd, and for an apiserver advance saves 37% and
// skipData 15%.

// isProse reports whether a structured message is sure to be its own pattern: it has
// only letters with spaces among them, and no room for a word that is too long.
func isProse(message []byte) bool {
	if len(message) == 0 || len(message) > maxWord || fastpath.Disabled {
		return false
	}
	if len(message) < 8 {
		return classesOf(message)&^letter == 0
	}
	text, last := simd.ViewOf(message), len(message)-8
	for i := 0; i < last; i += 8 {
		if nonProse(text.Word(i)) != 0 {
			return false
		}
	}
	return nonProse(text.Word(last)) == 0 && text.Byte(0) != ' ' && text.Byte(last+7) != ' '
}

// nonProse is zero if w has only ASCII letters and spaces.
func nonProse(w uint64) uint64 {
	notSpace := w ^ word.Ones*' ' + word.Ones*0x7f
	return (notLower(w|word.Ones*0x20)&notSpace | w) & word.Highs
}

// notLower sets the high bit of each byte of w that is not from a to z. It is sure
// only up to the first byte outside ASCII.
func notLower(w uint64) uint64 {
	return (^(w + word.Ones*(0x80-'a')) | (w + word.Ones*(0x7f-'z')) | w) & word.Highs
}

// A paddedLine reads a line of at least eight bytes as if zeros followed it.
type paddedLine struct {
	simd.View
	last int // where the last eight bytes start
}

func pad(line []byte) paddedLine { return paddedLine{simd.ViewOf(line), len(line) - 8} }

// at returns the eight bytes from i on, which is at most the line's length.
func (l paddedLine) at(i int) uint64 {
	if i <= l.last {
		return l.Word(i)
	}
	return l.Word(l.last) >> 8 >> (8 * (i - l.last - 1) & 63)
}

// advance makes the first token of line[i:] that a rule may be about the current one, and
// reports whether there is one. For the words before it, each with one space or the line's
// end after it, it does the work of masker.appendAll. Its slow path is to scan the next
// token, whatever that is.
func (m *masker) advance(i int) bool {
	line := pad(m.line)
	size := len(m.line)
	fast := size >= 8 && !fastpath.Disabled
	for fast && i < size && isLetter(line.Byte(i)) {
		w := line.at(i)
		end := i
		s := plain
		var r role
		if notWord := notLower(w | 0x20); notWord != 0 {
			end += word.FirstNonZero(notWord)
			r = shortRole(w & ((notWord ^ (notWord - 1)) >> 8))
		} else {
			end += 8 + word.FirstNonZero(notLower(line.at(i+8)))
			r = roleOf(m.line[i:end])
		}
		if end < size && isLetter(line.Byte(end)) { // a capital, or a seventeenth letter
			inner := end
			for n := 8; n == 8; end += n {
				n = word.FirstNonZero(notLower(line.at(end) | word.Ones*0x20))
			}
			if end-i > maxWord || line.Byte(inner) >= 'a' {
				break
			}
			r = other
			if inner > i+1 || classesOf(m.line[i:end]) != upper {
				s = camel
			}
		}
		endsToken := end >= size || (line.Byte(end) == ' ' && line.Byte(end+1) > ' ')
		if !endsToken || i > m.limit || m.mayBeSpecial(s, r, end) {
			m.current.scanAfterWord(m.line, i, end, s, r)
			return true
		}
		m.previous = neighbour{end: end, shape: s, role: r}
		m.nameMayFollow = s == camel
		m.inRun = false
		m.words++
		m.clauseWords++
		i = end + 1
	}
	if i < size {
		m.current.scan(m.line, i)
	}
	return i < size
}

func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// mayBeSpecial reports whether a rule may be about a word that ends at end. It must say
// yes wherever masker.isName would, and for every word that makes another a name.
func (m *masker) mayBeSpecial(s shape, r role, end int) bool {
	switch {
	case m.nameMayFollow && m.previous.shape != camel:
		return true
	case m.nameMayFollow && end < len(m.line) && m.line[end+1]|0x20 == 'v': // a version may be next
		return true
	case r == kind, s == camel:
		return m.previous.role.isPreposition()
	}
	return r > kind
}

// scanAfterWord is scan for a token that starts with the word line[start:end]. The
// next byte mostly shows what the token is. It saves 5% for an apiserver.
func (t *token) scanAfterWord(line []byte, start, end int, s shape, r role) {
	text := simd.ViewOf(line)
	next := byte(' ')
	if end < len(line) {
		next = text.Byte(end)
	}
	switch {
	case next == ' ':
		t.end = end
		t.stop = 0
	case classes[next]&(punctuation|dot) != 0 && (end+1 == len(line) || text.Byte(end+1) == ' '):
		t.end = end + 1
		t.stop = next
	default:
		t.scanName(line, start, end)
		return
	}
	t.text = text.Slice(start, end-start)
	t.start = start
	t.shape = s
	t.role = r
	t.label = 0
}

// skipData returns an index from i on such that no space, quote or bracket lies
// between the two.
func skipData(line []byte, i int) int {
	if len(line) < 8 || fastpath.Disabled {
		return i
	}
	for text := pad(line); ; i += 8 {
		w := text.at(i)
		upToParenthesis := w - word.Ones*('('+1)
		backquote := w ^ word.Ones*'`' - word.Ones
		bracketOrBrace := (w | word.Ones*0x20) ^ word.Ones*'{' - word.Ones
		if found := (upToParenthesis | backquote | bracketOrBrace) &^ w & word.Highs; found != 0 {
			return i + word.FirstNonZero(found)
		}
	}
}
