package catalog

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

// A fakeRecord takes every event that it is asked about.
type fakeRecord string

func (fakeRecord) Parse(*kubelog.Event) error                    { return nil }
func (r fakeRecord) RecordType() string                          { return string(r) }
func (fakeRecord) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr { return dst }

func fakeType(name string, start ...string) Type {
	return Type{
		Cues: Cues{Start: start},
		new:  func() kubelog.Record { return fakeRecord(name) },
		copy: func(r kubelog.Record) kubelog.Record { return r },
	}
}

func TestAnyNumberOfTypesAreTriedInOrder(t *testing.T) {
	var types []Type
	for i := range 200 {
		name := fmt.Sprintf("type %03d", i)
		types = append(types, fakeType(name, name, "common"))
	}
	c := Extend(nil, types...)
	var set Set
	for message, want := range map[string]fakeRecord{"type 199 failed": "type 199", "common words": "type 000"} {
		got, err := set.Parse(c, &kubelog.Event{Message: kubelog.Text(message)})
		require.NoError(t, err)
		require.Equal(t, want, got)
	}
}

func TestExtendTakesPackagesInTheOrderGiven(t *testing.T) {
	Declare("a", fakeType("A"))
	Declare("b", fakeType("B"))
	Declare("b too", fakeType("B"))
	got := slices.Collect(new(Set).All(Extend([]string{"b", "a", "b too"}, fakeType("C"))))
	require.Equal(t, []kubelog.Record{fakeRecord("B"), fakeRecord("A"), fakeRecord("C")}, got)
	require.Panics(t, func() { Extend([]string{"unknown"}) })
}
