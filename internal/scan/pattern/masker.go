package pattern

import "github.com/kubelog/kubelog/internal/scan/word"

// A masker moves along a line, token by token. It copies the line only when it
// comes to a wildcard: dst has the pattern of line[:done], and all from there to
// the current token is to be kept.
type masker struct {
	line  []byte // has no space at either end
	style Style
	done  int
	// limit is where in line the pattern comes to cutLen, if all from done on is kept.
	limit int

	current  token
	previous neighbour

	words       int  // kept so far
	clauseWords int  // kept since the last colon
	masked      bool // whether a wildcard was written
	// inRun is whether dst ends in a wildcard that at most a comma follows.
	// Further values become part of that wildcard.
	inRun bool
	// nameMayFollow is whether the current token comes after the likes of
	// "in namespace" or "GroupVersion".
	nameMayFollow bool
}

// A neighbour is what the rules need of the token before the current one.
type neighbour struct {
	end   int
	shape shape
	role  role // other, if punctuation follows it
}

func (m *masker) appendAll(dst []byte) []byte {
	t := &m.current
	for i := 0; ; i = t.end + 1 {
		if !m.advance(i) {
			return append(dst, m.line[m.done:]...)
		}
		if t.start > m.limit {
			return m.appendWildcard(dst, m.previous.end)
		}

		if t.shape == value || (m.style == Printf && m.isName()) {
			dst = m.appendValue(dst)
		} else {
			m.keep()
		}

		switch {
		case t.stop == ':':
			m.inRun = false
			if m.startsDetails() {
				return m.appendWildcard(dst, t.end)
			}
			m.clauseWords = 0
		case t.stop != 0:
			m.inRun = m.inRun && t.stop == ',' && t.start+len(t.text)+1 == t.end
		case m.style == Structured:
		case t.shape <= camel && word.HasPrefix(m.line[t.end:], "  "):
			// Two spaces are what is left of an empty value.
			before := len(dst)
			dst = m.appendWildcard(dst, t.end)
			m.skipTo(skipSpace(m.line, t.end)-1, len(dst)-before)
		case t.role == subject:
			if noun, ok := m.endsInSubject(); ok {
				return append(m.appendWildcard(dst, t.end), noun...)
			}
		}
		m.leaveToken()
	}
}

// next returns the token after the current one.
func (m *masker) next() (t token) {
	t.scan(m.line, m.current.end)
	return t
}

// leaveToken makes the current token the previous one.
func (m *masker) leaveToken() {
	t := &m.current
	introducesName := t.role == kind && m.previous.role.isPreposition() // as "in namespace" does
	m.nameMayFollow = t.stop == 0 && (t.shape == camel || introducesName)
	m.previous = neighbour{end: t.end, shape: t.shape}
	if t.stop == 0 {
		m.previous.role = t.role
	}
}

// keep leaves the current token as it is.
func (m *masker) keep() {
	m.inRun = false
	if m.current.shape != aside && m.current.shape != tag {
		m.words++
		m.clauseWords++
	}
}

// appendValue appends all up to the current token, and the wildcard for it.
func (m *masker) appendValue(dst []byte) []byte {
	t := &m.current
	end := t.start + len(t.text)
	if t.label > 0 {
		m.words++
		m.inRun = false
		if t.text[t.label-1] != '=' {
			end-- // the closing bracket stays
		}
	}
	before := len(dst)
	if !m.inRun {
		dst = append(dst, m.line[m.done:t.start+t.label]...)
		dst = append(dst, wildcard...)
	}
	m.skipTo(end, len(dst)-before)
	m.masked = true
	m.inRun = t.label == 0
	return dst
}

// appendWildcard appends the line up to end, which is that of a token, and a wildcard.
func (m *masker) appendWildcard(dst []byte, end int) []byte {
	if m.inRun {
		return dst
	}
	m.masked = true
	m.inRun = true
	dst = append(dst, m.line[m.done:end]...)
	return append(dst, " "+wildcard...)
}

// skipTo goes on at line[i], once n bytes have been appended for all before it.
func (m *masker) skipTo(i, n int) {
	m.limit += i - m.done - n
	m.done = i
}
