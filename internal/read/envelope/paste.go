package envelope

import (
	"bytes"
	"strings"

	"github.com/kubelog/kubelog/internal/scan/word"
)

const maxMark = 64

// paste is the quoting, the bullets, the opening backticks and the indent of a bug report, and the NUL
// bytes at the start of a file that was truncated under its writer:
//
//	> > MSG
//	* MSG
//	`MSG
func paste(l *Line) bool {
	b := bytes.TrimLeft(l.Text, "\x00")
	n := 0
	for n < min(len(b), maxMark) {
		size := markLen(b[n:])
		if size == 0 {
			break
		}
		n += size
	}
	if n == 0 && len(b) == len(l.Text) {
		return false
	}
	if !l.onTrial {
		l.memory.mark = l.words.String(b[:n])
		l.memory.markFrom = l.From
	}
	l.Text = b[n:]
	l.marked = true
	return true
}

func markLen(b []byte) int {
	switch {
	case b[0] == ' ', b[0] == '\t', b[0] == '>', b[0] == '`':
		return 1
	case word.HasPrefix(b, "* "), word.HasPrefix(b, "- "), word.HasPrefix(b, "\u00a0"):
		return 2
	}
	return 0
}

// Unmarked returns Text without the paste mark of the last record, and whether
// Text has that mark.
func (g *Guesser) Unmarked() (text []byte, ok bool) {
	mark := g.memory.mark
	if mark == "" || g.marked || !sameNames(g.memory.markFrom, g.From) {
		return g.Text, false
	}
	if len(g.Text) > 0 && string(g.Text) == strings.TrimRight(mark, " ") { // a quoted blank line
		return nil, true
	}
	if !word.HasPrefix(g.Text, mark) {
		return g.Text, false
	}
	return g.Text[len(mark):], true
}

// Unmark takes off the paste mark of the last record, if Text has it.
func (g *Guesser) Unmark() bool {
	text, ok := g.Unmarked()
	g.Text = text
	g.marked = g.marked || ok
	return ok
}

// NoteRecord tells g that the line is part of a known record. If it had no paste
// mark, the paste is over, and if it had nothing before it, so are the prefixes.
func (g *Guesser) NoteRecord() {
	if !g.marked {
		g.memory.mark = ""
	}
	if g.outermost() {
		g.memory.prefixed = false
	}
}
