// Package redact finds the secrets in the text of a log.
//
// One pass looks for the phrases of the [rules], and each rule then reads the text around its
// phrase. The text may be quoted any number of times, as a message is in a record, so no rule
// relies on escapes having been removed. Where a rule cannot tell how far a secret goes, it
// hides more.
package redact

import (
	"bytes"
	"slices"
)

// Mark stands in for a secret.
const Mark = "[redacted]"

// A Finder finds secrets. The zero value is ready, and once warm it does not allocate.
//
// Its time is linear in the text, because a rule reads a bounded part of that unless it hides
// what it reads, and no rule is tried within what is hidden.
type Finder struct {
	text    []byte
	secrets []secret
	// hiddenTo is the end of the furthest secret that the current pass has found.
	hiddenTo int
}

// A secret is a part of the text.
type secret struct {
	start, end int
	// quote goes around the Mark, so that JSON stays valid if the secret was not a string.
	quote []byte
}

// Find reports whether text has a secret. It holds on to text for [Finder.Append].
func (f *Finder) Find(text []byte) bool {
	f.text = text
	f.secrets = f.secrets[:0]
	f.tryPhrases()
	f.trySigns()
	return len(f.secrets) > 0
}

// Append appends the text of the last Find to dst, with a Mark in place of each secret.
func (f *Finder) Append(dst []byte) []byte {
	slices.SortFunc(f.secrets, func(a, b secret) int {
		if a.start == b.start {
			return b.end - a.end
		}
		return a.start - b.start
	})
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
		f.hiddenTo = max(f.hiddenTo, end)
	}
}

// has reports whether s stands at offset at.
func (f *Finder) has(at int, s string) bool {
	return at >= 0 && at+len(s) <= len(f.text) && string(f.text[at:at+len(s)]) == s
}

// hasBefore reports whether s ends at offset at.
func (f *Finder) hasBefore(at int, s string) bool { return f.has(at-len(s), s) }

// at returns the byte at offset i, or 0 outside the text.
func (f *Finder) at(i int) byte {
	if i < 0 || i >= len(f.text) {
		return 0
	}
	return f.text[i]
}

// ahead returns up to size bytes from offset at on.
func (f *Finder) ahead(at, size int) []byte {
	return f.text[min(at, len(f.text)):min(at+size, len(f.text))]
}

// indexAhead returns the offset of the first s within size bytes from at, or -1.
func (f *Finder) indexAhead(at, size int, s string) int {
	if i := bytes.Index(f.ahead(at, size), []byte(s)); i >= 0 {
		return at + i
	}
	return -1
}

// indexBehind returns the offset of the last s within size bytes before at, or -1.
func (f *Finder) indexBehind(at, size int, s string) int {
	from := max(at-size, 0)
	if !bytes.Contains(f.text[from:at], []byte(s)) { // which is many times as quick as LastIndex
		return -1
	}
	return from + bytes.LastIndex(f.text[from:at], []byte(s))
}
