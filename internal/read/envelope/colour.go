package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// colour is a terminal's escapes, anywhere in the line:
//
//	ESC[36mINFO ESC[0m
func colour(l *Line) bool {
	if l.decoded&fromColour != 0 {
		return false
	}
	start := len(l.buf)
	var ok bool
	l.buf, ok = AppendUncoloured(l.buf, l.Text)
	if ok {
		l.whole -= len(l.Text) - (len(l.buf) - start)
		l.rewrite(start, fromColour)
	}
	return ok
}

var colourParameters = word.NewClass(word.Digits + ";:")

// AppendUncoloured appends b without the escapes that set colours or erase to
// the end of the line. If b has none, it appends nothing and returns false.
func AppendUncoloured(dst, b []byte) ([]byte, bool) {
	from := 0
	for i := 0; ; {
		next := bytes.Index(b[i:], []byte("\x1b["))
		if next < 0 {
			break
		}
		escape := i + next
		i = escape + 2 + colourParameters.Span(b[escape+2:])
		if word.HasPrefix(b[i:], "m") || word.HasPrefix(b[i:], "K") {
			dst = append(dst, b[from:escape]...)
			from = i + 1
		}
	}
	if from == 0 {
		return dst, false
	}
	return append(dst, b[from:]...), true
}
