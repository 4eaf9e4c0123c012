// Package redact finds the secrets in the text of a log.
//
// One pass looks for the phrases of the [rules], and each rule then reads the text around its
// phrase. The text may be quoted any number of times, as a message is in a record, so no rule
// relies on escapes having been removed. Where a rule cannot tell how far a secret goes, it
// hides more.
package redact

import (
	"cmp"
	"slices"
)

// Mark stands in for a secret.
const Mark = "[redacted]"

// A Finder finds secrets. The zero value is ready, and once warm it does not allocate.
//
// Its time is linear in the text, because a rule reads a bounded part of that unless it hides
// what it reads, and the search passes over what is hidden.
type Finder struct {
	text
	secrets []secret
	// furthest is the secret that ends last, of those that the current pass has found.
	furthest secret
}

// A secret is a part of the text.
type secret struct {
	start, end int
	// quote goes around the Mark, so that JSON stays valid if the secret was not a string.
	quote []byte
}

// Find reports whether b has a secret. It holds on to b for [Finder.Append].
func (f *Finder) Find(b []byte) bool {
	f.text = b
	f.secrets = f.secrets[:0]
	f.tryPhrases()
	f.tryOneByteRules()
	return len(f.secrets) > 0
}

// Append appends the text of the last Find to dst, with a Mark in place of each secret.
func (f *Finder) Append(dst []byte) []byte {
	slices.SortFunc(f.secrets, func(a, b secret) int { return cmp.Or(a.start-b.start, b.end-a.end) })
	copied := 0
	for i, s := range f.secrets {
		if i == 0 || s.start > copied {
			dst = append(dst, f.text[copied:s.start]...)
			dst = append(append(append(dst, s.quote...), Mark...), s.quote...)
		}
		copied = max(copied, s.end)
	}
	return append(dst, f.text[copied:]...)
}

// hide notes a secret, unless the text there is empty.
func (f *Finder) hide(start, end int) { f.hideAs(nil, start, end) }

// hideAs is hide for a secret whose Mark needs quotes.
func (f *Finder) hideAs(quote []byte, start, end int) {
	if start < end {
		f.secrets = append(f.secrets, secret{start, end, quote})
	}
	if start < end && end > f.furthest.end {
		f.furthest = secret{start: start, end: end}
	}
}

// skipHidden returns where to search on from offset at. It passes over the furthest secret, but for
// its last word: a value without quotes may have run on into the name of the next.
func (f *Finder) skipHidden(at int) int {
	if f.furthest.start <= at {
		return max(at, f.furthest.end-maxWord)
	}
	return at
}
