package sniff

import (
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A DmesgHeader is the start of a line of the kernel's log:
//
//	[ 8120.400100] MSG                                     dmesg
//	[Fri Mar  7 09:15:02 2025] MSG                         dmesg -T
//	2025-03-07T09:15:02,100000+00:00 MSG                   dmesg --time-format iso
//	kern  :err   : [ 8120.400100] MSG                      dmesg -x, with any of these times
//	<3>[ 8120.400100] MSG                                  dmesg -r
//	kern:  notice: [2025-03-07T09:15:02.100000300Z]: MSG   Talos
type DmesgHeader struct {
	Facility []byte
	Priority string // or empty
	Clock    DmesgClock
	TimeAt   int // after the bracket, if there is one
}

// A DmesgClock is the way in which a line of the kernel's log gives its time.
type DmesgClock uint8

// The clocks.
const (
	DmesgUptime DmesgClock = iota + 1
	DmesgCtime
	DmesgISO
	DmesgBareISO // without brackets
)

var (
	priorities    = [...]string{"emerg", "alert", "crit", "err", "warning", "notice", "info", "debug"}
	facilityBytes = word.NewClass(word.Lower + word.Digits)
	apacheLevels  = word.List{"emerg", "alert", "crit", "error", "warn", "notice", "info", "debug"}
	weekdays      = word.List{"Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"}
)

// Read reports whether b starts with a header, and if so sets h.
func (h *DmesgHeader) Read(b []byte) bool {
	*h = DmesgHeader{}
	rest := h.readPriority(b)
	if isBareISO(rest) {
		h.Clock = DmesgBareISO
		h.TimeAt = len(b) - len(rest)
		return true
	}
	if !word.HasPrefix(rest, "[") {
		return false
	}
	rest = rest[1:]
	h.TimeAt = len(b) - len(rest)
	switch {
	case h.Facility != nil && word.HasShape(rest, "0000-"):
		h.Clock = DmesgISO
	case isCtime(rest) && !isOthersMessage(word.SkipSpaces(afterBracket(rest))):
		h.Clock = DmesgCtime
	case isUptime(rest) && (h.Priority != "" || !isJournalEntry(afterBracket(rest))):
		h.Clock = DmesgUptime
	}
	return h.Clock != 0
}

// readPriority returns what follows "<3>" or "kern  :err   : ", or else all of b.
func (h *DmesgHeader) readPriority(b []byte) []byte {
	if word.HasPrefix(b, "<") {
		code, n := number.Small(b[1:])
		if n == 0 || !word.HasPrefix(b[1+n:], ">") {
			return b
		}
		h.Priority = priorities[code%len(priorities)]
		return b[n+len("<>"):]
	}
	facility, rest := cutPadded(b)
	name, rest := cutPadded(rest)
	for _, priority := range priorities {
		if string(name) == priority || (string(name) == "warn" && priority == "warning") {
			h.Facility = facility
			h.Priority = priority
			return word.SkipSpaces(rest)
		}
	}
	return b
}

// cutPadded splits b after a short word and a colon. Spaces may stand before either.
func cutPadded(b []byte) (name, rest []byte) {
	const longest = len("authpriv")
	head := word.SkipSpaces(b[:min(len(b), 2*longest)])
	name = head[:facilityBytes.Span(head)]
	after := word.SkipSpaces(head[len(name):])
	if len(name) == 0 || !word.HasPrefix(after, ":") {
		return nil, nil
	}
	return name, b[min(len(b), 2*longest)-len(after)+1:]
}

// isBareISO goes by the comma and the six digits after it, which other programs do not print.
func isBareISO(b []byte) bool {
	const clock = "0000-00-00T00:00:00,000000"
	if !word.HasShape(b, clock) {
		return false
	}
	zone := b[len(clock):]
	isZone := word.HasPrefix(zone, "+") || word.HasPrefix(zone, "-")
	return isZone && !isJournalEntry(zone[word.Index(zone, 0, ' '):])
}

func afterBracket(b []byte) []byte { return b[min(word.Index(b, 0, ']')+1, len(b)):] }

func isCtime(b []byte) bool {
	const clockAt = len("Fri Mar  7 ")
	return len(b) > clockAt && weekdays.Has(b[:3]) && word.HasShape(b[clockAt:], "00:00:00 0000")
}

// isOthersMessage reports whether b, which follows a time, is a record or a line of Apache's.
func isOthersMessage(b []byte) bool {
	return isSureStart(b) || (word.HasPrefix(b, "[") && apacheLevels.Has(b[1:word.Index(b, 0, ']')]))
}

// isUptime reports whether b starts with seconds as the kernel pads them.
func isUptime(b []byte) bool {
	const width, epochDigits = 5, 10
	seconds := word.SkipSpaces(b[:min(len(b), 24)])
	n := digits.Span(seconds)
	return n > 0 && n < epochDigits && min(len(b), 24)-len(seconds)+n >= width && word.HasShape(seconds[n:], ".000000")
}

// isJournalEntry reports whether the time before b is journalctl's, or that of a console: a sender follows it
// as in syslog, or a record does. A driver's "usb 1-1: " is no sender, since it has no process id.
func isJournalEntry(b []byte) bool {
	rest := word.SkipSpaces(b)
	for range 3 { // the host, the tag, and what follows it
		end := word.Index(rest, 0, ' ')
		if first := rest[:end]; isSureStart(rest) || hasProcessID(first) || string(first) == "kernel:" {
			return true
		}
		rest = word.SkipSpaces(rest[end:])
	}
	return false
}

// hasProcessID reports whether tag is like "k3s[812]:".
func hasProcessID(tag []byte) bool {
	if !word.HasSuffix(tag, "]:") {
		return false
	}
	name := digits.TrimEnd(tag[:len(tag)-len("]:")])
	return len(name) > 1 && word.HasSuffix(name, "[")
}
