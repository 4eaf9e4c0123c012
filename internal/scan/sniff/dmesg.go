package sniff

import "github.com/kubelog/kubelog/internal/scan/word"

// DmesgHeader reads the start of a line of the kernel's log as Talos prints it, and
// returns where the time starts, or 0:
//
//	kern:  notice: [2025-03-07T09:15:02.100000300Z]: random: crng init done
func DmesgHeader(b []byte) (facility, priority []byte, timeAt int) {
	n := facilityBytes.Span(b[:min(len(b), len("authpriv"))])
	if !word.HasPrefix(b[n:], ": ") {
		return nil, nil, 0
	}
	facility = b[:n]
	rest := word.SkipSpaces(b[n+1 : min(len(b), 48)])
	at := min(len(b), 48) - len(rest)
	priority = rest[:lower.Span(rest)]
	if n == 0 || !word.HasShape(rest[len(priority):], ": [0000-") || !isPriority(priority) {
		return nil, nil, 0
	}
	return facility, priority, at + len(priority) + len(": [")
}

var facilityBytes = word.NewClass(word.Lower + word.Digits)

func isPriority(name []byte) bool {
	switch string(name) {
	case "emerg", "alert", "crit", "err", "warning", "notice", "info", "debug":
		return true
	}
	return false
}
