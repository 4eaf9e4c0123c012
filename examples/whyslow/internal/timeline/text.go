package timeline

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// maxText is as much of a key, a name or an error as a fact keeps.
const maxText = 160

// A textCache makes lasting strings of the text of events. Text that recurs shares one string.
type textCache struct {
	interned map[string]string
	scratch  []byte
}

// intern returns a lasting copy of text that is likely to recur.
func (s *textCache) intern(text []byte) string {
	const maxInterned = 4096
	if w, ok := s.interned[string(text)]; ok {
		return w
	}
	w := clip(text, maxText)
	if len(s.interned) == maxInterned {
		clear(s.interned)
	}
	s.interned[w] = w
	return w
}

// clip returns a copy of at most n bytes of text.
func clip(text []byte, n int) string {
	if len(text) <= n {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:n]), "") + "…"
}

// startsWith takes no empty prefix.
func startsWith(text []byte, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if len(text) >= len(prefix) && text[0] == prefix[0] && string(text[:len(prefix)]) == prefix {
			return true
		}
	}
	return false
}

func containsAny(text []byte, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return bytes.Contains(text, []byte(part)) })
}

// lastIndex is bytes.LastIndex, which is many times as slow to find that there is none.
func lastIndex(text []byte, part string) int {
	if !containsAny(text, part) {
		return -1
	}
	return bytes.LastIndex(text, []byte(part))
}

// before returns text up to the first of any of the bytes in ends.
func before(text []byte, ends string) []byte {
	if i := bytes.IndexAny(text, ends); i >= 0 {
		return text[:i]
	}
	return text
}

// errorOf returns e's pair for an error, if it has one.
func errorOf(e *kubelog.Event) []byte {
	if err := e.Fields.Get("err").Text(); len(err) > 0 {
		return err
	}
	return e.Fields.Get("error").Text()
}

// sentence returns the first line of e's message, with its error.
func (s *textCache) sentence(e *kubelog.Event) string {
	line, err := before(e.Message, "\n"), before(errorOf(e), "\n")
	if len(err) == 0 {
		return s.intern(line)
	}
	s.scratch = append(append(append(s.scratch[:0], line...), ": "...), err...)
	return s.intern(s.scratch)
}

// groupOf returns the API group in a path, also in one for discovery.
func (s *textCache) groupOf(uri []byte) string {
	rest, ok := bytes.CutPrefix(uri, []byte("/apis/"))
	if !ok {
		return ""
	}
	return s.intern(before(rest, "/?"))
}

// rootCause returns the part of a wrapped error that says what went wrong.
func (s *textCache) rootCause(err []byte) string {
	err = before(err, "\n")
	err, _ = bytes.CutSuffix(err, []byte(", falling back to slow path"))
	for _, telling := range [...]string{"x509: ", "tls: ", "etcdserver: "} {
		if i := lastIndex(err, telling); i >= 0 {
			err, _, _ = bytes.Cut(err[i:], []byte(": current time"))
			return s.intern(bytes.TrimRight(err, `"])`))
		}
	}
	if bytes.HasSuffix(err, []byte("error code: CANCEL")) {
		return "the server reset the stream"
	}
	for _, wrapper := range [...]string{"desc = ", ": "} {
		if i := lastIndex(err, wrapper); i >= 0 {
			err = err[i+len(wrapper):]
		}
	}
	if bytes.IndexByte(err, '(') < 0 { // it was opened in the part that is gone
		err = bytes.TrimRight(err, ")")
	}
	return s.intern(bytes.Trim(err, `"`))
}

// reasonOf returns why a call failed.
func reasonOf(err []byte) fact.Reason {
	switch kubelog.ErrorKindOf(err) {
	case kubelog.ErrorCertExpired, kubelog.ErrorCertUntrusted, kubelog.ErrorCertInvalid:
		return fact.Untrusted
	case kubelog.ErrorNoLeader:
		return fact.Leaderless
	case kubelog.ErrorLeaderChanged:
		return fact.LeaderChanged
	case kubelog.ErrorRefused:
		return fact.Refused
	case kubelog.ErrorUnreachable:
		return fact.Unreachable
	case kubelog.ErrorTimeout:
		return fact.TimedOut
	case kubelog.ErrorClosed:
		return fact.Closed
	}
	switch {
	case bytes.HasSuffix(err, []byte("Unauthorized")):
		return fact.Unauthorized
	case containsAny(err, "no endpoints available"), bytes.HasSuffix(err, []byte(`" not found`)) && containsAny(err, `service "`):
		return fact.Unavailable
	}
	return fact.OtherReason
}
