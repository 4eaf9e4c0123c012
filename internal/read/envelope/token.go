package envelope

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A token is the kind of one of the smallest parts of a prefix. Only a name and
// a sign must be the same on every line of a sender.
type token uint8

const (
	tokenGap     token = iota // spaces and tabs
	tokenTime                 // in any layout
	tokenNumber               // decimal, hexadecimal or a UUID
	tokenLevel                // INFO, error
	tokenProcess              // k3s[812]:
	tokenName                 // letters and digits
	tokenSign                 // one character that is none of these
)

// glogTooEarly is what glog puts before its header until the flags are parsed. It
// reads like prose, and is none.
const glogTooEarly = "ERROR: logging before flag.Parse:"

// editorsLine starts the number of a line that Notepad++ has found.
const editorsLine = "Line "

var (
	gapBytes   = word.NewClass(" \t")
	alnumBytes = word.NewClass(word.Lower + word.Upper + word.Digits)
	hexBytes   = word.NewClass(word.Digits + "abcdef")
	uuidBytes  = word.NewClass(word.Digits + "abcdef-")
	digitBytes = word.NewClass(word.Digits)
)

// tokenAt returns the kind and the length of the token at b[at], which must exist.
func tokenAt(b []byte, at int) (kind token, n int) {
	rest := b[at:]
	if gapBytes[rest[0]] {
		return tokenGap, gapBytes.Span(rest)
	}
	n = alnumBytes.Span(rest)
	if n == 0 {
		r, size := utf8.DecodeRune(rest)
		if unicode.IsLetter(r) {
			return tokenName, size
		}
		return tokenSign, size
	}
	if rest[0] <= 'Z' {
		if _, _, size := stamp.Loose(rest); size > 0 {
			return tokenTime, size
		}
	}
	if at == 0 || gapBytes[b[at-1]] {
		if size := processLen(rest); size > 0 {
			return tokenProcess, size
		}
	}
	switch {
	case word.HasPrefix(rest, glogTooEarly):
		return tokenLevel, len(glogTooEarly)
	case (at == 0 || gapBytes[b[at-1]]) && word.HasShape(rest, editorsLine+"0"):
		return tokenNumber, len(editorsLine) + digitBytes.Span(rest[len(editorsLine):])
	case isUUID(rest):
		return tokenNumber, uuidLen
	case isNumber(rest[:n]):
		return tokenNumber, n
	case isLevel(rest[:n]):
		return tokenLevel, n
	}
	return tokenName, n
}

var programBytes = word.NewClass(word.Lower + word.Upper + word.Digits + `.-_/@+()\~=`)

// processLen returns the length of "k3s[812]:", or 0. A colon before it is grep's.
func processLen(b []byte) int {
	end := programBytes.Span(b)
	if !word.HasShape(b[end:], "[0") || word.IsDigit(b[0]) {
		return 0
	}
	program, _, n := tag(b)
	if word.HasSuffix(program, "Trace") || bytes.Contains(program, []byte(".log-")) { // after grep's dash
		return 0
	}
	return n
}

const uuidLen = 36

func isUUID(b []byte) bool {
	if len(b) < uuidLen {
		return false
	}
	dashed := b[8] == '-' && b[13] == '-' && b[18] == '-' && b[23] == '-'
	return dashed && uuidBytes.Span(b) >= uuidLen
}

// isNumber reports whether b is digits, or an id that is too long to be a word.
func isNumber(b []byte) bool {
	if digitBytes.Span(b) == len(b) {
		return true
	}
	if len(b) < 8 {
		return false
	}
	changes := 0
	for i := range len(b) - 1 {
		if word.IsDigit(b[i]) != word.IsDigit(b[i+1]) {
			changes++
		}
	}
	return changes >= 4 || hexBytes.Span(b) == len(b)
}

func isLevel(b []byte) bool {
	switch string(b) {
	case "debug", "info", "notice", "warn", "warning", "error", "err", "fatal", "crit", "critical", "unknown",
		"DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "ERR", "FATAL", "CRIT", "CRITICAL", "DEFAULT", "INF", "WRN", "DBG":
		return true
	}
	return false
}

// bars are the column rules and the borders of a box.
const bars = "|│┃║▏▌"

// barLen returns the length of the bar that b starts with, or 0.
func barLen(b []byte) int {
	if word.HasPrefix(b, "|") {
		return 1
	}
	if !word.HasPrefix(b, "\xe2") { // as all the others do
		return 0
	}
	if r, size := utf8.DecodeRune(b); strings.ContainsRune(bars, r) {
		return size
	}
	return 0
}
