package catalog

import (
	"encoding/binary"

	"github.com/kubelog/kubelog/internal/record/cursor"
)

const bucketBits = 10

// A gramIndex has, for the hash of four bytes, the types with a phrase that starts so.
type gramIndex [1 << bucketBits]typeSet

func gramBucket(text []byte) uint32 {
	return binary.LittleEndian.Uint32(text) * 0x9e3779b1 >> (32 - bucketBits)
}

func (g *gramIndex) add(phrase string, t typeSet) {
	cursor.CheckPhrase(phrase)
	g[gramBucket([]byte(phrase))] |= t
}

func (g *gramIndex) find(text []byte) typeSet {
	if len(text) < cursor.MinPhrase {
		return 0
	}
	return g[gramBucket(text)]
}

func (g *gramIndex) findLast(text []byte) typeSet {
	return g.find(text[max(len(text)-cursor.MinPhrase, 0):])
}

// longPhrase is how many bytes tell apart the many phrases that start with "failed to ".
const longPhrase = 14

// A phraseIndex finds the types with a phrase that a text may start with.
type phraseIndex struct {
	short gramIndex
	long  [1 << bucketBits]typeSet
}

func longBucket(text []byte) uint64 {
	first, last := binary.LittleEndian.Uint64(text), binary.LittleEndian.Uint64(text[longPhrase-8:longPhrase])
	return (first + 3*last) * 0x9e3779b97f4a7c15 >> (64 - bucketBits)
}

func (p *phraseIndex) add(phrases []string, t typeSet) {
	for _, phrase := range phrases {
		if len(phrase) < longPhrase {
			p.short.add(phrase, t)
		} else {
			p.long[longBucket([]byte(phrase))] |= t
		}
	}
}

func (p *phraseIndex) find(text []byte) typeSet {
	if len(text) < longPhrase {
		return p.short.find(text)
	}
	return p.short[gramBucket(text)] | p.long[longBucket(text)]
}
