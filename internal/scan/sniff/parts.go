package sniff

import "github.com/kubelog/kubelog/internal/scan/word"

// IsContinuation reports whether b can only be a later line of a record: it starts with a tab,
// or it EndsBlock.
func IsContinuation(b []byte) bool { return word.HasPrefix(b, "\t") || EndsBlock(b) }

// EndsBlock reports whether b ends a block although no Decoder says so. That is the last line
// of a multi-line klog value.
func EndsBlock(b []byte) bool { return word.HasPrefix(b, " >") }

// MayStartBlock reports whether b starts a record of the format that EndsBlock is about.
func MayStartBlock(b []byte) bool { return IsKlog(b) }

// IsIndented reports whether b continues an open record whatever follows: it IsContinuation, or
// it starts with what journalctl makes of a tab.
func IsIndented(b []byte) bool { return IsContinuation(b) || word.HasPrefix(b, "        ") }

// JoinsAbove reports whether b, which Of knows, belongs to the open record if there is one, as a
// goroutine's stack does.
func JoinsAbove(b []byte) bool { return isGoroutine(b) }

// MayBeQuoted reports whether b starts as the lines do in which JSON or YAML can quote a log.
func MayBeQuoted(b []byte) bool {
	return word.HasPrefix(b, " ") || word.HasPrefix(b, "\t") || word.HasPrefix(b, "- ")
}
