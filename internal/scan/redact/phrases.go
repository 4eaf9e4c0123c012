package redact

import (
	"bytes"
	"slices"
	"sync"

	"github.com/kubelog/kubelog/internal/simd"
)

// A gram is four bytes of text. A phrase of minPhrase bytes covers one of those that start at
// every second byte, wherever it stands, so only half of them need a look.
const (
	gramSize  = 4
	gramStep  = 2
	minPhrase = gramSize + gramStep - 1
	hashBits  = 15
)

// A phraseIndex leads from the hash of a gram to the phrases that may have it.
type phraseIndex struct {
	isUsed     [1 << hashBits]uint8  // 1 where byHash is not 0. It is half as large, and so stays in the fastest cache
	byHash     [1 << hashBits]uint16 // an index into candidates, or 0 for none
	candidates [][]candidate
}

// A candidate is a rule whose phrase has a gram at an offset.
type candidate struct {
	rule
	offset int
}

// hashOfGram hashes the gram at offset i alike in upper and in lower case.
func hashOfGram(text simd.View, i int) uint32 {
	return (text.Uint32(i) | 0x20202020) * 0x9e3779b1 >> (32 - hashBits)
}

var phrases = sync.OnceValue(func() *phraseIndex {
	x := &phraseIndex{candidates: make([][]candidate, 1)}
	for _, c := range slices.Concat(rules, nameRules()) {
		for offset := range gramStep {
			hash := hashOfGram(simd.ViewOfString(c.phrase), offset)
			x.isUsed[hash] = 1
			slot := &x.byHash[hash]
			if *slot == 0 {
				*slot = uint16(len(x.candidates))
				x.candidates = append(x.candidates, nil)
			}
			x.candidates[*slot] = append(x.candidates[*slot], candidate{c, offset})
		}
	}
	return x
})

// next returns the offset of the next gram from i on that may be part of a phrase, or -1. Its first loop, which takes
// four grams at once, saves whyslow 5% of its time on etcd's log.
func (x *phraseIndex) next(b []byte, i int) int {
	text := simd.ViewOf(b)
	at := func(i int) uint8 { return x.isUsed[hashOfGram(text, i)] }
	for i+3*gramStep+gramSize <= len(b) && at(i)|at(i+gramStep)|at(i+2*gramStep)|at(i+3*gramStep) == 0 {
		i += 4 * gramStep
	}
	for ; i+gramSize <= len(b); i += gramStep {
		if at(i) != 0 {
			return i
		}
	}
	return -1
}

// tryPhrases tries each rule wherever the text has its phrase.
func (f *Finder) tryPhrases() {
	x := phrases()
	f.furthest = secret{}
	hideNamedValue(f, 0, 0) // the phrase of a very short name needs a byte before it
	for i := x.next(f.text, 0); i >= 0; i = x.next(f.text, f.skipHidden(i+gramStep)) {
		candidates := x.candidates[x.byHash[hashOfGram(simd.ViewOf(f.text), i)]]
		for j := range candidates {
			c := &candidates[j]
			if start := i - c.offset; start >= 0 && hasPrefixFold(f.text[start:], c.phrase) {
				c.hide(f, start, start+len(c.phrase))
			}
		}
	}
}

// tryOneByteRules is tryPhrases for the oneByteRules.
func (f *Finder) tryOneByteRules() {
	for _, r := range oneByteRules {
		f.furthest = secret{}
		for from := 0; from < len(f.text); {
			i := bytes.IndexByte(f.text[from:], r.phrase[0])
			if i < 0 {
				break
			}
			from += i + 1
			r.hide(f, from-1, from)
			from = f.skipHidden(from)
		}
	}
}

// hasPrefixFold reports whether b starts with the ASCII text s, in upper or in lower case.
func hasPrefixFold(b []byte, s string) bool {
	if len(b) < len(s) {
		return false
	}
	for i := range len(s) {
		if b[i]|0x20 != s[i]|0x20 {
			return false
		}
	}
	return true
}

func hasSuffixFold(b []byte, s string) bool {
	return len(b) >= len(s) && hasPrefixFold(b[len(b)-len(s):], s)
}
