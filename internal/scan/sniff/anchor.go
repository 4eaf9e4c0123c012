package sniff

import "github.com/kubelog/kubelog/internal/scan/word"

// LastAnchor returns the position of the last sign in b that a record or an envelope may
// have begun, or 0. None starts after that, so most text needs no search. The signs are a
// clock, a JSON key, the key of a level or a message, a number in brackets, and the words
// of a crash.
func LastAnchor(b []byte) int {
	for i := len(b) - 2; i > 0; i-- {
		if anchorBytes[b[i]] && isAnchor(b[:i], b[i], b[i+1]) {
			return i
		}
	}
	return 0
}

var anchorBytes = word.NewClass(":=[{")

func isAnchor(before []byte, c, next byte) bool {
	last := before[len(before)-1]
	switch c {
	case '{':
		return next == '"'
	case '[':
		isGoroutineState := len(before) > 1 && last == ' ' && word.IsDigit(before[len(before)-2]) // goroutine 7 [
		return word.IsDigit(next) || isGoroutineState
	case '=':
		return word.HasSuffix(before, "msg") || word.HasSuffix(before, "level") || word.HasSuffix(before, "lvl") || word.HasSuffix(before, "message")
	}
	if next == ' ' { // after the colon of a crash, or of a level in capitals
		return word.HasSuffix(before, "panic") || word.HasSuffix(before, "fatal error") || upper[last]
	}
	return word.IsDigit(last) && word.IsDigit(next) // a clock
}
