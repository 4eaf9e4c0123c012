package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/kubelog/kubelog"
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
		old := base.kinds[k.Pattern]
		if old == nil {
			r.Rows = append(r.Rows, row{kind: k, Change: "new"})
		} else if usual := r.expected(old); float64(k.Count) >= max(usual*minFactor, usual+minExcess) {
			r.Rows = append(r.Rows, row{kind: k, Change: "more", BaseCount: old.Count})
		}
	}
	return r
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
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false) // or each <*> would be unreadable
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(r); err != nil {
		return err
	}
	// The encoder leaves some characters that a terminal acts on.
	out := bufio.NewWriter(w)
	for _, c := range b.String() {
		if c == '\n' || c > 0xffff || unicode.IsGraphic(c) {
			_, _ = out.WriteRune(c) // Flush reports errors
		} else {
			fmt.Fprintf(out, `\u%04x`, c)
		}
	}
	return out.Flush()
}
