package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/word"
)

const maxMark = 64

// paste is the quoting, the bullets and the indent of a bug report, and the NUL
// bytes at the start of a file that was truncated under its writer:
//
//	> > MSG
//	* MSG
func paste(l *Line) (habit []byte, ok bool) {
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
		return nil, false
	}
	if !l.probing {
		l.mark, l.markFrom = append(l.mark[:0], b[:n]...), l.From
	}
	l.Text, l.marked = b[n:], true
	return nil, true
}

func markLen(b []byte) int {
	switch {
	case b[0] == ' ', b[0] == '\t', b[0] == '>':
		return 1
	case word.HasPrefix(b, "* "), word.HasPrefix(b, "- "), word.HasPrefix(b, "\u00a0"):
		return 2
	}
	return 0
}

// Unmarked returns Text without the paste mark of the last record, and whether
// Text has that mark.
func (l *Line) Unmarked() (text []byte, ok bool) {
	if len(l.mark) == 0 || l.marked || l.markFrom != l.From {
		return l.Text, false
	}
	if len(l.Text) > 0 && bytes.Equal(l.Text, bytes.TrimRight(l.mark, " ")) { // a quoted blank line
		return nil, true
	}
	return bytes.CutPrefix(l.Text, l.mark)
}

// Unmark takes off the paste mark of the last record, if Text has it.
func (l *Line) Unmark() bool {
	text, ok := l.Unmarked()
	l.Text, l.marked = text, l.marked || ok
	return ok
}

// StartsRecord tells l that the line does. If it had no paste mark, the paste
// is over.
func (l *Line) StartsRecord() {
	if !l.marked {
		l.mark = l.mark[:0]
	}
}
