package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// grepLen returns how much of a prefix grep has written: a file, a line number and an
// offset, or some of them. Each ends in a colon, or on a context line in a dash.
//
//	cp-1/etcd.log:1207:301455:MSG
//	cp-1/etcd.log-1208-301702-MSG
func grepLen(prefix []byte) int {
	_, n := cutGrep(prefix)
	return n
}

const standardInput = "(standard input)"

// cutGrep is grepLen that also returns the file.
func cutGrep(prefix []byte) (file []byte, n int) {
	if n := numbersLen(prefix); n > 0 {
		return nil, n
	}
	end := 0
	if word.HasPrefix(prefix, standardInput) {
		end = len(standardInput)
	}
	for end < len(prefix) {
		kind, size := tokenAt(prefix, end)
		if endsFileName(prefix[:end], kind, prefix[end:]) {
			break
		}
		end += size
	}
	file = prefix[:end]
	switch rest := prefix[end:]; {
	case end == 0 || !fileStartBytes[prefix[0]] || word.HasPrefix(rest, "::"):
		return nil, 0
	case word.HasPrefix(rest, ":"), word.HasPrefix(rest, "-"):
		n = end + 1 + numbersLen(rest[1:])
		numbered := n > end+1 && !word.HasPrefix(prefix[n:], " ")
		isFile := n == len(prefix) || numbered || startsWithTime(prefix[n:]) || looksLikeLog(file)
		if !isFile || sniff.IsCaller(prefix[:n-1]) || isAddress(prefix) {
			return nil, 0
		}
		return file, n
	case word.HasSuffix(file, "-") && !word.HasPrefix(rest, " "):
		return withoutNumbers(file[:end-1]), end
	}
	return nil, 0
}

var fileStartBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "/.~_(")

// endsFileName reports whether name is all of a file's name, given the rest and its first token.
func endsFileName(name []byte, next token, rest []byte) bool {
	switch {
	case next == tokenGap, next == tokenProcess:
		return true
	case next == tokenTime: // one within a name is that of a rotated file
		return len(name) == 0 || word.HasSuffix(name, "-")
	case rest[0] == ':':
		return !word.HasPrefix(rest, `:\`) // C:\logs
	}
	return rest[0] == '-' && word.HasSuffix(name, ".log")
}

func startsWithTime(b []byte) bool {
	_, _, n := stamp.Loose(b)
	return n > 0
}

// numbersLen returns the length of "1207:" or "1207:301455:", or 0.
func numbersLen(b []byte) (n int) {
	for range 2 {
		digits := digitBytes.Span(b[n:])
		ended := word.HasPrefix(b[n+digits:], ":") || word.HasPrefix(b[n+digits:], "-")
		if digits == 0 || !ended || startsWithTime(b[n:]) {
			break
		}
		n += digits + 1
	}
	if isAddress(b) {
		return 0
	}
	return n
}

var addressBytes = word.NewClass(word.Digits + "abcdef:")

// isAddress reports whether b starts as an IPv6 address does.
func isAddress(b []byte) bool {
	b = b[:addressBytes.Span(b)]
	return bytes.Contains(b, []byte("::")) || bytes.Count(b, []byte(":")) >= 7
}

// withoutNumbers returns the file of "syslog-1208-301702". A longer number is the
// date of a rotated file.
func withoutNumbers(b []byte) []byte {
	for range 2 {
		dash := bytes.LastIndexByte(b, '-')
		if digits := len(b) - dash - 1; dash <= 0 || digits >= len("20250307") || digitBytes.Span(b[dash+1:]) < digits {
			break
		}
		b = b[:dash]
	}
	return b
}

// looksLikeLog reports whether name is surely a file's, and not a host's or a heading.
func looksLikeLog(name []byte) bool {
	hasExtension := word.HasSuffix(name, ".log") || word.HasSuffix(name, ".txt") || bytes.Contains(name, []byte(".log."))
	isPath := word.HasPrefix(name, "/") || word.HasPrefix(name, "./")
	return hasExtension || isPath
}

// isGrepsFirstLine reports whether Text starts as the first line of grep -n does, in a
// source that has had no envelope yet. That one needs no record behind it, as many logs
// open with a plain warning.
func (g *Guesser) isGrepsFirstLine() bool {
	numberedOne := len(g.Text) > len("1:") && word.HasPrefix(g.Text, "1:") && g.Text[2] > '9'
	return numberedOne && g.outermost() && g.memory == Memory{}
}
