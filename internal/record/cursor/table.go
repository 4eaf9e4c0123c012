package cursor

import (
	"encoding/binary"
	"fmt"
	"maps"
	"slices"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// MinPhrase is the least length of a phrase: that many bytes choose its bucket.
const MinPhrase = 4

// CheckPhrase panics if phrase is too short to be found.
func CheckPhrase(phrase string) {
	if len(phrase) < MinPhrase {
		panic(fmt.Sprintf("cursor: the phrase %q is shorter than %d bytes", phrase, MinPhrase))
	}
}

// A Table finds the phrase that a message starts with. Nearly all messages start
// with none, which one look at their first bytes shows.
type Table[T any] struct {
	first [256]int32 // for each bucket, the index in rows of its longest phrase
	rows  []row[T]   // rows[0] is not used: index 0 ends a list
}

type row[T any] struct {
	phrase string
	value  T
	next   int32
}

// NewTable returns a Table of any number of phrases, each of MinPhrase bytes or more.
func NewTable[T any](phrases map[string]T) *Table[T] {
	t := &Table[T]{rows: make([]row[T], 1, 1+len(phrases))}
	// A phrase sorts before those that extend it, so it ends up behind them.
	for _, phrase := range slices.Sorted(maps.Keys(phrases)) {
		CheckPhrase(phrase)
		first := &t.first[bucket([]byte(phrase))]
		t.rows = append(t.rows, row[T]{phrase, phrases[phrase], *first})
		*first = int32(len(t.rows) - 1)
	}
	return t
}

// Phrases returns all phrases of t.
func (t *Table[T]) Phrases() []string {
	var phrases []string
	for _, r := range t.rows[1:] {
		phrases = append(phrases, r.phrase)
	}
	return phrases
}

func bucket(b []byte) uint32 { return binary.LittleEndian.Uint32(b) * 0x9e3779b1 >> 24 }

// Match returns the value of the longest phrase that message starts with, and
// that phrase's length, which is 0 if there is none.
func (t *Table[T]) Match(message []byte) (value T, n int) {
	if len(message) < MinPhrase {
		return value, 0
	}
	for i := t.first[bucket(message)]; i != 0; i = t.rows[i].next {
		r := &t.rows[i]
		if n := len(r.phrase); n <= len(message) && message[n-1] == r.phrase[n-1] && word.HasPrefix(message, r.phrase) {
			return r.value, n
		}
	}
	return value, 0
}
