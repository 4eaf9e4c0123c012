package main

import (
	"fmt"
	"io"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/internal/cli"
)

// A kind is much more frequent if it is both this many times as frequent as the
// base would have it, and this many events ahead: 1 against 4 is chance.
const (
	minFactor = 3
	minExcess = 10
)

// A report is what triage prints.
type report struct {
	*tally
	Level kubelog.Level `json:"level"`
	Base  *tally        `json:"base,omitempty"`
	Rows  []row         `json:"kinds"`
}

// A row is a kind, and how it compares with the base.
type row struct {
	*kind
	Change    string `json:"change,omitempty"` // "new" or "more"
	BaseCount int64  `json:"base_count,omitzero"`
}

// newReport lists the kinds that were found, or with a base only those that stand out.
func newReport(found, base *tally, level kubelog.Level) *report {
	r := &report{tally: found, Level: level, Base: base, Rows: []row{}}
	for _, k := range found.ranked() {
		if base == nil {
			r.Rows = append(r.Rows, row{kind: k})
			continue
		}
		old := base.counterpart(k)
		if old.Count == 0 {
			r.Rows = append(r.Rows, row{kind: k, Change: "new"})
		} else if usual := r.expected(old); float64(k.Count) >= max(usual*minFactor, usual+minExcess) {
			r.Rows = append(r.Rows, row{kind: k, Change: "more", BaseCount: old.Count})
		}
	}
	return r
}

// counterpart returns the sum of t's kinds that may be k. Where a program is not known, it can be any.
func (t *tally) counterpart(k *kind) *kind {
	sum := new(kind)
	for _, other := range t.kinds[k.Pattern] {
		maybeSameProgram := other.Program == k.Program || other.Program == "" || k.Program == ""
		if maybeSameProgram && other.Reason == k.Reason {
			sum.merge(other)
		}
	}
	return sum
}

// expected returns how often a kind of the base would occur in a good run as long
// as this one. A burst, such as that of a start, fits whole into a shorter run.
func (r *report) expected(old *kind) float64 {
	run, base := r.length().Seconds(), r.Base.length().Seconds()
	scale := 1.0
	if base > 0 && run > base {
		scale = run / base
	} else if lasted := old.length().Seconds(); run > 0 && run < lasted {
		scale = run / lasted
	}
	return scale * float64(old.Count)
}

func (r *report) writeJSON(w io.Writer) error {
	text, err := cli.JSON(r, "")
	if err == nil {
		_, err = fmt.Fprintln(w, text)
	}
	return err
}
