package sniff

import (
	"bytes"
	"cmp"

	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/word"
)

var (
	keyBytes      = word.NewClass(word.Lower + word.Upper + word.Digits + "_.-/@")
	firstKeyBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "_.")
)

// cutPair splits `key=bare rest` or `key="quoted" rest`. The value keeps its quotes, and
// one that never closes takes all of b. If b starts with no pair, the key is empty.
func cutPair(b []byte) (key, value, rest []byte) {
	n := keyBytes.Span(b)
	if !word.HasPrefix(b[n:], "=") {
		return nil, nil, b
	}
	key, b = b[:n], b[n+1:]
	n = word.Index(b, 0, ' ')
	if word.HasPrefix(b, `"`) {
		n = cmp.Or(quote.Skip(b), len(b))
	}
	return key, b[:n], word.SkipSpaces(b[n:])
}

// A Role is what a key means to the loggers that write key=value pairs.
type Role uint8

// The roles.
const (
	RoleNone Role = iota
	RoleTime
	RoleLevel
	RoleMessage
	RoleCaller
	RoleLogger
)

// RoleOf knows the keys of slog, go-kit, log15 and Grafana.
func RoleOf(key []byte) Role {
	switch string(key) {
	case "time", "ts", "t", "timestamp":
		return RoleTime
	case "level", "lvl", "severity":
		return RoleLevel
	case "msg", "message":
		return RoleMessage
	case "caller", "source":
		return RoleCaller
	case "logger":
		return RoleLogger
	}
	return RoleNone
}

// isLogfmt reports whether b starts with pairs, and has two of a time, a level and a
// message among the first of them.
func isLogfmt(b []byte) bool {
	const pairs = 12
	if !startsWithKey(b) {
		return false
	}
	var first Role
	for range pairs {
		key, value, rest := cutPair(b)
		if len(key) == 0 {
			return false
		}
		role := RoleOf(key)
		if isHeaderPair(role, value) {
			if first != RoleNone && role != first {
				return true
			}
			first = role
		}
		b = rest
	}
	return false
}

// isHeaderPair reports whether a pair is a time, a level or a message.
func isHeaderPair(role Role, value []byte) bool {
	if role == RoleTime {
		return isTime(unquoted(value))
	}
	return role == RoleMessage || (role == RoleLevel && len(value) > 0)
}

// startsWithKey is false for grep's "a.log-12-time=".
func startsWithKey(b []byte) bool { return word.HasPrefix(b[firstKeyBytes.Span(b):], "=") }

func isTime(b []byte) bool { return word.HasShape(b, "0000-00-00") || word.HasShape(b, "0000000000") }

// unquoted returns a value without its quotes, and leaves its escapes as they are.
func unquoted(value []byte) []byte { return bytes.Trim(value, `"`) }
