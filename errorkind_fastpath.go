package kubelog

import "encoding/binary"

// A phraseSet has bit i set for errorSearches[i].
type phraseSet uint64

// A phrase of gramSize+gramStep-1 bytes or more covers one of the grams that start at every
// gramStep bytes of a text, wherever it is in that.
const gramSize, gramStep = 4, 3

// A gramIndex leads from a gram to phrases. It hashes the gram twice, so that few fit by chance.
type gramIndex [2][256]phraseSet

func (x *gramIndex) slots(text []byte) (a, b *phraseSet) {
	hash := binary.LittleEndian.Uint32(text) * 0x9e3779b1
	return &x[0][hash>>24], &x[1][uint8(hash>>16)]
}

// phrasesByGram has each phrase under gramStep grams that start a byte apart: a text that has
// the phrase is looked at in one of them. They are its last, since many phrases start alike.
// shortPhrases are those that have too few.
var phrasesByGram, shortPhrases = func() (byGram gramIndex, short phraseSet) {
	for i, s := range errorSearches {
		if len(s.phrase) < gramSize+gramStep-1 {
			short |= 1 << i
			continue
		}
		for back := range gramStep {
			a, b := byGram.slots(s.phrase[len(s.phrase)-gramSize-back:])
			*a |= 1 << i
			*b |= 1 << i
		}
	}
	return byGram, short
}()

// possiblePhrases returns at least the phrases that text has, and seldom another. Searching
// for those alone takes a sixth of the instructions.
func possiblePhrases(text []byte) phraseSet {
	set := shortPhrases
	for ; len(text) >= gramSize; text = text[gramStep:] {
		a, b := phrasesByGram.slots(text)
		set |= *a & *b
	}
	return set
}
