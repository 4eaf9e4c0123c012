package pattern

import "github.com/kubelog/kubelog/internal/scan/word"

// minStatementWords is how many words it takes to say what happened. Fewer, such as
// "etcdserver:" or "Shutting down", need what follows to mean something.
const minStatementWords = 3

// isName reports whether the current token is a name that is spelled like a word.
func (m *masker) isName() bool {
	t := &m.current
	switch t.shape {
	case plain:
		if t.role == literal {
			return true
		}
		if !m.nameMayFollow || t.role != other || classes[t.text[0]] != lower {
			return false
		}
		if m.previous.shape == camel {
			return isVersion(m.next().text) // "GroupVersion apps v1"
		}
		return m.endsPhrase() // "in namespace default"
	case camel:
		return m.words >= minStatementWords && m.previous.role.isPreposition() // "worker of ConfigObserver"
	case compound:
		return m.compoundIsName()
	case tag:
		return m.words > 0 // only a line's first brackets name its component
	}
	return false
}

// compoundIsName tells kube-system from client-side: an adjective has a noun after it.
func (m *masker) compoundIsName() bool {
	switch {
	case m.previous.role == kind:
		return true
	case m.previous.role.isPreposition():
		return m.words >= minStatementWords || m.endsPhrase()
	case m.words >= minStatementWords && m.previous.shape != aside:
		return m.endsPhrase()
	}
	return m.current.stop == 0 && m.next().role.followsNoun()
}

// endsPhrase reports whether the current token is the last word of a noun phrase.
func (m *masker) endsPhrase() bool {
	if m.current.stop != 0 {
		return true
	}
	next := m.next()
	return next.shape == none || next.shape == value || next.role.followsNoun() || word.HasSuffix(next.text, "ed")
}

// startsDetails reports whether the current token's colon ends a statement, so
// that what follows is its details.
func (m *masker) startsDetails() bool {
	switch {
	case m.current.end == len(m.line):
		// The details were empty, or are on the next line.
		return m.words > 0
	case m.masked:
		return m.words >= minStatementWords-1
	case m.style == Structured:
		return false
	}
	return m.clauseWords >= minStatementWords || (m.clauseWords > 1 && m.current.role == failed)
}

// endsInSubject reports whether the few words between the current token, which is
// "for", and the end of the line name what a statement is about: "are synced for
// service account". If the last of them is " controller", that is no part of the
// name, and is returned.
func (m *masker) endsInSubject() (noun string, ok bool) {
	const maxWords = 3
	if m.words <= minStatementWords || m.previous.role == waiting {
		return "", false
	}
	t := m.next()
	if t.shape == none || t.role == article {
		return "", false
	}
	for range maxWords {
		if t.stop != 0 {
			break
		}
		if t.end == len(m.line) {
			return noun, true
		}
		t.scan(m.line, t.end)
		if t.shape == value || string(t.text) == "to" {
			break
		}
		noun = ""
		if string(t.text) == "controller" {
			noun = " controller"
		}
	}
	return "", false
}
