// Package phrase finds which of many phrases a text starts with.
package phrase

import (
	"encoding/binary"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// MinLen is the least length of a phrase: that many bytes choose its bucket.
const MinLen = 4

const bucketBits = 10

// A Table holds any number of phrases, each with a value. Nearly all texts start with
// none of them, which one look at their first bytes shows. The zero value is empty.
type Table[T any] struct {
	// Each bucket is a list of entries, with the newest first. A link is an index in
	// entries plus one, so that 0 ends a list.
	buckets [1 << bucketBits]int32
	entries []entry[T]
}

type entry[T any] struct {
	phrase string
	value  T
	next   int32
}

// NewTable returns a Table in which a phrase is found before the shorter ones that it starts with.
func NewTable[T any](phrases map[string]T) *Table[T] {
	t := &Table[T]{entries: make([]entry[T], 0, len(phrases))}
	for _, phrase := range slices.Sorted(maps.Keys(phrases)) {
		t.Add(phrase, phrases[phrase])
	}
	return t
}

// Add adds a phrase, which is found before all earlier ones. It panics if that is
// shorter than MinLen.
func (t *Table[T]) Add(phrase string, value T) {
	if len(phrase) < MinLen {
		panic(fmt.Sprintf("phrase: %q is shorter than %d bytes", phrase, MinLen))
	}
	first := &t.buckets[hash([]byte(phrase))]
	t.entries = append(t.entries, entry[T]{phrase, value, *first})
	*first = int32(len(t.entries))
}

// Phrases returns all phrases of t.
func (t *Table[T]) Phrases() []string {
	var phrases []string
	for _, e := range t.entries {
		phrases = append(phrases, e.phrase)
	}
	return phrases
}

// Match returns the value of the first phrase that text starts with, and that phrase's
// length, which is 0 if there is none.
func (t *Table[T]) Match(text []byte) (value T, n int) {
	for link := t.bucket(text); link != 0; {
		e := &t.entries[link-1]
		link = e.next
		if startsWith(text, e.phrase) {
			return e.value, len(e.phrase)
		}
	}
	return value, 0
}

// All yields the value of each phrase that text starts with.
func (t *Table[T]) All(text []byte) iter.Seq[T] {
	return func(yield func(T) bool) {
		for link := t.bucket(text); link != 0; {
			e := &t.entries[link-1]
			link = e.next
			if startsWith(text, e.phrase) && !yield(e.value) {
				return
			}
		}
	}
}

func (t *Table[T]) bucket(text []byte) int32 {
	if len(text) < MinLen {
		return 0
	}
	return t.buckets[hash(text)]
}

func hash(text []byte) uint32 {
	return binary.LittleEndian.Uint32(text) * 0x85ebca6b >> (32 - bucketBits)
}

// startsWith looks at the phrase's last byte first, since those in a bucket mostly start alike.
// That saves tojson about 5% of its instructions on a log of klog's.
func startsWith(text []byte, phrase string) bool {
	n := len(phrase)
	return n <= len(text) && text[n-1] == phrase[n-1] && word.HasPrefix(text, phrase)
}
