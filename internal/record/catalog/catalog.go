// Package catalog finds the typed record of an event without trying every type.
//
// Each type comes with [Cues]: cheap signs that an event may be of that type. A
// look-up gathers the types whose cues are there, and calls Parse on those alone.
// Parse has the last word, so a cue may be too wide, but never too narrow: the
// result must be that of trying all types in order, and a fuzzer holds it to that.
package catalog

import (
	"bytes"
	"cmp"
	"fmt"
	"iter"
	"math/bits"
	"slices"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// Cues say which events can be of a type. Any one of them is enough.
type Cues struct {
	// Start holds what the message can start with, and AfterFirstWord what can
	// follow its first space. Each phrase has four bytes or more.
	Start, AfterFirstWord []string
	// FirstBytes holds bytes that the message can start with, where no phrase will do.
	FirstBytes string
	// Format is one whose events are all of this type.
	Format kubelog.Format
	// Search is set for a type that any event with an error can be of. If it has InError,
	// one of those words must end the error or stand before a colon in it.
	Search  Search
	InError []string
}

// A Search says what a type looks for in errors. Where an event fits several types,
// the one with the lowest Search gets it, and then the one that was declared first.
type Search uint8

// The searches.
const (
	NoSearch    Search = iota // the type knows a line by its wording
	SearchExit                // for what ends a program
	SearchCause               // for a cause that any line can pass on
)

// Starts returns the cues of a type whose messages all start with a phrase of t.
func Starts[T any](t *cursor.Table[T]) Cues { return Cues{Start: t.Phrases()} }

// A Type is an entry in a package's list of records.
type Type struct {
	Cues
	new func() kubelog.Record
}

// rank orders the types that an event fits: its format counts for more than its words.
func (t *Type) rank() int {
	if t.Format != kubelog.FormatPlain {
		return -1
	}
	return int(t.Search)
}

// Of returns the entry for the record R.
func Of[R any, P interface {
	*R
	kubelog.Record
}](cues Cues) Type {
	return Type{cues, func() kubelog.Record { return P(new(R)) }}
}

// declared holds the types of all packages that have been initialized.
var declared []Type

// A Catalog returns the index of some types. It builds that when it is first called, since few
// programs use more than one.
type Catalog func() *index

func newCatalog(types []Type) Catalog {
	return sync.OnceValue(func() *index { return newIndex(types) })
}

// Declare returns the Catalog of a package's types. It is for the declaration of a
// package-level variable.
func Declare(types ...Type) Catalog {
	declared = append(declared, types...)
	return newCatalog(types)
}

// DeclareLast is Declare for the package that imports all others with records. Its
// Catalog has their types too.
func DeclareLast(types ...Type) Catalog { return newCatalog(slices.Concat(declared, types)) }

// A typeSet has bit i set for index.types[i].
type typeSet uint64

const maxTypes = 64

// An index leads from cues to types. It never changes.
type index struct {
	types                 []Type // in the order in which they are tried
	start, afterFirstWord phraseIndex
	inError               gramIndex // by the last bytes of each word
	firstByte             [256]typeSet
	byFormat              typeSet
	searching             typeSet // all with a Search
	anyError              typeSet // those of them without InError
}

func newIndex(types []Type) *index {
	if len(types) > maxTypes {
		panic(fmt.Sprintf("catalog: %d types of record, but a typeSet holds %d", len(types), maxTypes))
	}
	x := &index{types: slices.Clone(types)}
	slices.SortStableFunc(x.types, func(a, b Type) int { return cmp.Compare(a.rank(), b.rank()) })
	for i, t := range x.types {
		bit := typeSet(1) << i
		x.start.add(t.Start, bit)
		x.afterFirstWord.add(t.AfterFirstWord, bit)
		for _, first := range []byte(t.FirstBytes) {
			x.firstByte[first] |= bit
		}
		if t.Format != kubelog.FormatPlain {
			x.byFormat |= bit
		}
		if t.Search != NoSearch {
			x.searching |= bit
		}
		if t.Search != NoSearch && t.InError == nil {
			x.anyError |= bit
		}
		for _, w := range t.InError {
			x.inError.add(w[max(len(w)-cursor.MinPhrase, 0):], bit)
		}
	}
	return x
}

// cued returns the types that e's format or the first words of its message point to.
func (x *index) cued(e *kubelog.Event) typeSet {
	for set := x.byFormat; set != 0; set &= set - 1 {
		if i := bits.TrailingZeros64(uint64(set)); x.types[i].Format == e.Format {
			return 1 << i
		}
	}
	message := cursor.WholeMessage(e)
	if len(message) == 0 {
		return 0
	}
	_, rest := cursor.SplitFirstWord(message)
	return x.firstByte[message[0]] | x.start.find(message) | x.afterFirstWord.find(rest)
}

// cuedByError returns the types that the words of an error point to. This one pass
// replaces a search for each type's phrases, which nearly halves the look-up in an apiserver's log.
func (x *index) cuedByError(text []byte) typeSet {
	set := x.anyError
	for {
		end := bytes.IndexByte(text, ':')
		if end < 0 {
			return set | x.inError.findLast(text)
		}
		set |= x.inError.findLast(text[:end])
		text = text[end+1:]
	}
}

// A Set holds one record of each type of a Catalog, which must be the same in every
// call. The zero value is ready.
type Set struct {
	index   *index
	records []kubelog.Record
}

func (s *Set) fill(c Catalog) {
	s.index = c()
	for _, t := range s.index.types[len(s.records):] {
		s.records = append(s.records, t.new())
	}
}

// All yields the records in the order in which they are tried.
func (s *Set) All(c Catalog) iter.Seq[kubelog.Record] {
	s.fill(c)
	return slices.Values(s.records)
}

// Parse returns the record of e and what its Parse returned, or else ErrFormat.
func (s *Set) Parse(c Catalog, e *kubelog.Event) (kubelog.Record, error) {
	if s.index == nil {
		s.fill(c)
	}
	x := s.index
	cued := x.cued(e)
	if record, err := s.try(cued&^x.searching, e); record != nil {
		return record, err
	}
	if cursor.HasErrorText(e) {
		cued |= x.cuedByError(cursor.ErrorText(e))
	}
	return s.try(cued&x.searching, e)
}

func (s *Set) try(set typeSet, e *kubelog.Event) (kubelog.Record, error) {
	for ; set != 0; set &= set - 1 {
		record := s.records[bits.TrailingZeros64(uint64(set))]
		if err := record.Parse(e); err != kubelog.ErrFormat {
			return record, err
		}
	}
	return nil, kubelog.ErrFormat
}
