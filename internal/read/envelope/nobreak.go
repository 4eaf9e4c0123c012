package envelope

import "bytes"

// noBreak is a line that was copied from a web page, which has no-break spaces
// in place of some of its spaces, or of all.
func noBreak(l *Line) bool {
	const space = "\u00a0"
	if l.decoded&fromNoBreak != 0 || !bytes.Contains(l.Text[:min(len(l.Text), maxMark)], []byte(space)) {
		return false
	}
	start := len(l.buf)
	for part := range bytes.SplitSeq(l.Text, []byte(space)) {
		l.buf = append(append(l.buf, part...), ' ')
	}
	l.buf = l.buf[:len(l.buf)-1]
	l.whole -= len(l.Text) - (len(l.buf) - start)
	l.rewrite(start, fromNoBreak)
	return true
}
