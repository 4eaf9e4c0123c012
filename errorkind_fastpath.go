package kubelog

import "encoding/binary"

// A phraseSet has bit i set for errorSearches[i].
type phraseSet uint64

// A phrase of gramSize+gramStep-1 bytes or more covers one of the grams that start at every
// gramStep bytes of a text, wherever it is in that.
const gramSize, gramStep = 4, 3

func gramSlot(b []byte) uint32 { return binary.LittleEndian.Uint32(b) * 0x9e3779b1 >> 23 }

// phrasesByGram has the phrases that have a gram among their last gramStep ones: many
// start alike. shortPhrases are those that may cover none.
var phrasesByGram, shortPhrases = func() (byGram [1 << 9]phraseSet, short phraseSet) {
	for i, s := range errorSearches {
		if len(s.phrase) < gramSize+gramStep-1 {
			short |= 1 << i
			continue
		}
		for back := range gramStep {
			byGram[gramSlot(s.phrase[len(s.phrase)-gramSize-back:])] |= 1 << i
		}
	}
	return byGram, short
}()

// possiblePhrases returns at least the phrases that text has, and seldom another. Searching
// for those alone takes a fifth of the instructions.
func possiblePhrases(text []byte) phraseSet {
	set := shortPhrases
	for ; len(text) >= gramSize; text = text[gramStep:] {
		set |= phrasesByGram[gramSlot(text)]
	}
	return set
}
