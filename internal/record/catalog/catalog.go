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
	"iter"
	"slices"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// Cues say which events can be of a type. Any one of them is enough.
type Cues struct {
	// Start holds what the message can start with, and AfterFirstWord what can
	// follow its first space. Each phrase has phrase.MinLen bytes or more.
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
	NoSearch      Search = iota // the type knows a line by its wording
	SearchExit                  // for what ends a program
	SearchCause                 // for a cause that any line can pass on
	AfterSearches               // the type knows a line by its wording, but gives way to those that search
)

// Starts returns the cues of a type whose messages all start with a phrase of t.
func Starts[T any](t *phrase.Table[T]) Cues { return Cues{Start: t.Phrases()} }

// A Type is an entry in a package's list of records.
type Type struct {
	Cues
	new  func() kubelog.Record
	copy func(kubelog.Record) kubelog.Record // a plain one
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
	return Type{
		Cues: cues,
		new:  func() kubelog.Record { return P(new(R)) },
		copy: func(r kubelog.Record) kubelog.Record {
			copied := *r.(P)
			return P(&copied)
		},
	}
}

// TraceCues are those of trace.Trace, which the packages of both its formats list.
var TraceCues = Cues{Start: []string{"Trace[", `Trace "`, "trace"}}

// A Catalog returns the index of some types. It builds that when it is first called, since few
// programs use more than one.
type Catalog func() *index

// declared holds the types of each package, by its name.
var declared = map[string][]Type{}

// Declare returns the Catalog of a package's types. It is for the declaration of a
// package-level variable.
func Declare(pkg string, types ...Type) Catalog {
	declared[pkg] = types
	return Extend(nil, types...)
}

// Extend returns a Catalog of the types that some imported packages have declared, in the
// order given, and then of more. A type that several of them list is in it once.
func Extend(pkgs []string, more ...Type) Catalog {
	var types []Type
	for _, pkg := range pkgs {
		if declared[pkg] == nil {
			panic("catalog: package " + pkg + " is not imported, or declares no records")
		}
		types = append(types, declared[pkg]...)
	}
	return sync.OnceValue(func() *index { return newIndex(distinct(append(types, more...))) })
}

func distinct(types []Type) []Type {
	var kept []Type
	seen := map[string]bool{}
	for _, t := range types {
		if name := t.new().RecordType(); !seen[name] {
			seen[name] = true
			kept = append(kept, t)
		}
	}
	return kept
}

// An index leads from cues to types, which it names by their places in types. It never changes.
type index struct {
	types                 []Type // in the order in which they are tried
	start, afterFirstWord phrase.Table[int]
	inError               phrase.Table[int] // by the end of each word
	byFirstByte           [256][]int
	byFormat              []int
	anyError              []int // those with a Search and without InError
}

func newIndex(types []Type) *index {
	slices.SortStableFunc(types, func(a, b Type) int { return cmp.Compare(a.rank(), b.rank()) })
	x := &index{types: types}
	for i, t := range types {
		for _, p := range t.Start {
			x.start.Add(p, i)
		}
		for _, p := range t.AfterFirstWord {
			x.afterFirstWord.Add(p, i)
		}
		for _, w := range t.InError {
			x.inError.Add(endOf(w), i)
		}
		for _, first := range []byte(t.FirstBytes) {
			x.byFirstByte[first] = append(x.byFirstByte[first], i)
		}
		if t.Format != kubelog.FormatPlain {
			x.byFormat = append(x.byFormat, i)
		}
		if (t.Search == SearchExit || t.Search == SearchCause) && t.InError == nil {
			x.anyError = append(x.anyError, i)
		}
	}
	return x
}

// endOf returns as much of the end of text as the shortest phrase has.
func endOf[T string | []byte](text T) T { return text[max(len(text)-phrase.MinLen, 0):] }

// A Set holds one record of each type of a Catalog, which must be the same in every
// call. The zero value is ready.
type Set struct {
	index      *index
	records    []kubelog.Record
	forClones  []kubelog.Record // likewise. They are only ever copied, so a clone leaves the others as they are
	candidates []int            // the types that the event at hand has cues of, sorted, each once
}

func (s *Set) init(c Catalog) {
	s.index = c()
	for _, t := range s.index.types {
		s.records = append(s.records, t.new())
		s.forClones = append(s.forClones, t.new())
	}
	s.candidates = make([]int, 0, len(s.records))
}

// All yields the records in the order in which they are tried.
func (s *Set) All(c Catalog) iter.Seq[kubelog.Record] {
	if s.index == nil {
		s.init(c)
	}
	return slices.Values(s.records)
}

// Parse returns the record of e and what its Parse returned, or else ErrFormat.
func (s *Set) Parse(c Catalog, e *kubelog.Event) (kubelog.Record, error) {
	if s.index == nil {
		s.init(c)
	}
	s.candidates = s.candidates[:0]
	s.addByWording(e)
	// The error is searched only if no type that comes before those with a Search takes e.
	// That saves 5% to 11% of the instructions of reading a log with its records.
	tried := 0
	for _, i := range s.candidates {
		if s.index.types[i].Search != NoSearch {
			break
		}
		if record, err := s.parseAs(i, e); record != nil {
			return record, err
		}
		tried++
	}
	if cursor.HasErrorText(e) {
		s.addByError(cursor.ErrorText(e))
	}
	for _, i := range s.candidates[tried:] {
		if record, err := s.parseAs(i, e); record != nil {
			return record, err
		}
	}
	return nil, kubelog.ErrFormat
}

// parseAs returns the record of type i in e, or nil. If e lasts, so does that.
func (s *Set) parseAs(i int, e *kubelog.Event) (kubelog.Record, error) {
	lasts := arena.Of(e.Arena) == nil
	record := s.records[i]
	if lasts {
		record = s.forClones[i]
	}
	switch err := record.Parse(e); {
	case err == kubelog.ErrFormat:
		return nil, err
	case lasts:
		return s.index.types[i].copy(record), err
	default:
		return record, err
	}
}

// add makes type i a candidate. There are seldom more than three.
func (s *Set) add(i int) {
	if slices.Contains(s.candidates, i) {
		return
	}
	list := append(s.candidates, i)
	for j := len(list) - 1; j > 0 && list[j-1] > i; j-- {
		list[j-1], list[j] = i, list[j-1]
	}
	s.candidates = list
}

// addByWording adds the types that e's format or the first words of its message point to.
func (s *Set) addByWording(e *kubelog.Event) {
	x := s.index
	for _, i := range x.byFormat {
		if x.types[i].Format == e.Format {
			s.add(i)
			return
		}
	}
	message := cursor.WholeMessage(e)
	if len(message) == 0 {
		return
	}
	for _, i := range x.byFirstByte[message[0]] {
		s.add(i)
	}
	for i := range x.start.All(message) {
		s.add(i)
	}
	_, rest := cursor.SplitFirstWord(message)
	for i := range x.afterFirstWord.All(rest) {
		s.add(i)
	}
}

// addByError adds the types that the words of an error point to. This one pass
// replaces a search for each type's phrases, which nearly halves the look-up in an apiserver's log.
func (s *Set) addByError(text []byte) {
	for _, i := range s.index.anyError {
		s.add(i)
	}
	for more := true; more; {
		var part []byte
		part, text, more = bytes.Cut(text, []byte(":"))
		for i := range s.index.inError.All(endOf(part)) {
			s.add(i)
		}
	}
}
