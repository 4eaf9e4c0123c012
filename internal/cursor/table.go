package cursor

import (
	"encoding/binary"
	"maps"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/word"
)

// hashed is how many bytes of a message choose its bucket.
const hashed = 4

// A Table finds the phrase that a message starts with. Nearly all messages start
// with none, which one look at their first bytes shows.
type Table[T any] struct {
	first [256]uint8 // for each bucket, the index in rows of its longest phrase
	rows  []row[T]   // rows[0] is not used: index 0 ends a list
}

type row[T any] struct {
	phrase string
	value  T
	next   uint8
}

// NewTable returns a Table of up to 255 phrases, each of four bytes or more.
func NewTable[T any](phrases map[string]T) *Table[T] {
	t := &Table[T]{rows: make([]row[T], 1, 1+len(phrases))}
	// A phrase sorts before those that extend it, so it ends up behind them.
	for _, phrase := range slices.Sorted(maps.Keys(phrases)) {
		first := &t.first[bucket([]byte(phrase))]
		t.rows = append(t.rows, row[T]{phrase, phrases[phrase], *first})
		*first = uint8(len(t.rows) - 1)
	}
	return t
}

func bucket(b []byte) uint32 { return binary.LittleEndian.Uint32(b) * 0x9e3779b1 >> 24 }

// Match returns the value of the longest phrase that message starts with, and
// that phrase's length, which is 0 if there is none.
func (t *Table[T]) Match(message []byte) (value T, n int) {
	if len(message) < hashed {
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

// Message returns the text to match in a Kubernetes event. From 1.31, many lines
// that used to be printf text are logged as
//
//	"Unhandled Error" err="the former text" logger="UnhandledError"
func Message(e *kubelog.Event) []byte {
	if string(e.Message) == "Unhandled Error" {
		return unhandled(e)
	}
	return e.Message
}

//go:noinline
func unhandled(e *kubelog.Event) []byte { return e.Fields.Get("err").Text() }
