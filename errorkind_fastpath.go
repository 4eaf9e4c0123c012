package kubelog

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// lookStep is how many bytes lie between two looks at a text. Wherever a phrase stands, one
// look falls on one of its first lookStep bytes.
const lookStep = 3

// A phraseStart is the start of one of the phrases in errorPhrases[row].
type phraseStart struct {
	row  int
	text []byte
}

// phraseRests leads from what is left of a phrase at each of its first lookStep bytes to the
// start that was cut off. shortPhrases has, whole, those that leave too little for that.
var phraseRests, shortPhrases = func() (rests *phrase.Table[phraseStart], short []phraseStart) {
	rests = new(phrase.Table[phraseStart])
	for row := range errorPhrases {
		for _, p := range errorPhrases[row].phrases {
			if len(p) < phrase.MinLen+lookStep-1 {
				short = append(short, phraseStart{row, []byte(p)})
				continue
			}
			for cut := range lookStep {
				rests.Add(p[cut:], phraseStart{row, []byte(p[:cut])})
			}
		}
	}
	return rests, short
}()

// errorKindFast is ErrorKindOf in one pass over the text. It saves tojson 13% of its
// instructions on a log of klog's.
func errorKindFast(text []byte) ErrorKind {
	first := len(errorPhrases)
	for i := 0; i < len(text); i += lookStep {
		for start := range phraseRests.All(text[i:]) {
			if bytes.HasSuffix(text[:i], start.text) {
				first = min(first, start.row)
			}
		}
	}
	for _, p := range shortPhrases {
		if p.row < first && bytes.Contains(text, p.text) {
			first = p.row
		}
	}
	if first == len(errorPhrases) {
		return ""
	}
	return errorPhrases[first].kind
}
