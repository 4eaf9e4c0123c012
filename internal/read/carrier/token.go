package carrier

import (
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// progress is how far a piece of the input could be read.
type progress uint8

const (
	complete progress = iota
	incomplete
	invalid
)

// maxScalar bounds a number, which is read again from its start after each wait.
const maxScalar = 512

var scalarBytes = word.NewClass(word.Lower + word.Digits + "E+-.")

// scanString goes on through a JSON string from b[i], and returns how far it got. Only a
// newline is invalid here: whoever reads the entry reports other damage.
func scanString(b []byte, i int) (int, progress) {
	for {
		i = word.IndexNeedsEscape(b, i)
		switch {
		case i == len(b), b[i] == '\\' && i+1 == len(b):
			return i, incomplete
		case b[i] == '"':
			return i + 1, complete
		case b[i] == '\n', b[i] == '\r':
			return i, invalid
		case b[i] == '\\' && b[i+1] >= ' ':
			i++
		}
		i++
	}
}

// scanScalar returns the length of the number, true, false or null that b starts with.
func scanScalar(b []byte) (int, progress) {
	n := scalarBytes.Span(b[:min(len(b), maxScalar)])
	switch {
	case n == maxScalar:
		return 0, invalid
	case n == len(b):
		return 0, incomplete
	case n == 0, jsonscan.Scalar(b[:n]) != n:
		return 0, invalid
	}
	return n, complete
}

// An expectation is what may come next in JSON.
type expectation uint8

const (
	aValue expectation = iota
	aKey
	aColon
	aComma
	restOfValue // within a string
	restOfKey
)
