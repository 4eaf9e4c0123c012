package wrapper

import (
	"bytes"
	"strings"
	"time"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// AppendMessage appends the line that the entry holds, after Read has found one.
func (e *Entry) AppendMessage(dst []byte) []byte {
	if e.LeftOut() {
		return append(dst, e.scan.Src...)
	}
	start := len(dst)
	dst = e.appendText(dst)
	if !e.Has(File) || !e.isTakenApart(dst[start:]) {
		return dst
	}
	return e.appendText(e.appendKlogHeader(dst[:start]))
}

// appendText appends what the value of the message says.
func (e *Entry) appendText(dst []byte) []byte {
	if e.values[Message].start == e.plainMessageAt {
		return append(dst, e.Text(Message)...)
	}
	if text, ok := e.unescapedMessage(); ok {
		return append(dst, text...)
	}
	return appendValue(dst, &jsonscan.Scanner{Src: e.Raw(Message)})
}

// appendValue decodes a string, the array of bytes that stands for unprintable text in
// the journal, or an array of either for a repeated field. An object, which a shipper
// has made of a program's JSON, stays as it is.
func appendValue(dst []byte, s *jsonscan.Scanner) []byte {
	switch s.Peek() {
	case '"':
		return s.AppendString(dst)
	case '[':
		for more := s.Open('['); more && s.Pos < len(s.Src); more = s.More('[') {
			if c := s.Peek(); c == '"' || c == '[' {
				dst = append(appendValue(dst, s), '\n')
			} else if c, n := number.Small(s.Raw()); n > 0 {
				dst = append(dst, byte(c))
			}
		}
		return dst
	}
	return append(dst, s.Src...)
}

// isTakenApart reports whether message is what GKE leaves of a klog line, whose header
// it moves to other keys.
func (e *Entry) isTakenApart(message []byte) bool {
	_, digits := number.Small(e.Text(Line))
	_, lacks := e.Time(nil)
	file := e.Text(File)
	hasLine := digits > 0 && digits == len(e.Text(Line))
	hasFile := word.HasSuffix(file, ".go") && !bytes.ContainsAny(file, ` ]\`)
	hasHeader := hasLine && hasFile && lacks == 0 && e.Has(Severity)
	return hasHeader && e.Raw(Message)[0] == '"' && !sniff.IsKlog(message)
}

// appendKlogHeader puts the header together again:
//
//	W0307 09:15:04.250000      11 dispatcher.go:210]
func (e *Entry) appendKlogHeader(dst []byte) []byte {
	const threadWidth = 7
	t, _ := e.Time(nil)
	dst = append(dst, klogSeverity(e.Text(Severity)))
	dst = t.In(time.UTC).AppendFormat(dst, "0102 15:04:05.000000 ")
	thread := e.Text(Thread)
	if _, n := number.Small(thread); n == 0 || n < len(thread) {
		thread = []byte("0")
	}
	for range threadWidth - len(thread) {
		dst = append(dst, ' ')
	}
	dst = append(append(dst, thread...), ' ')
	dst = append(append(dst, e.Text(File)...), ':')
	return append(append(dst, e.Text(Line)...), "] "...)
}

func klogSeverity(name []byte) byte {
	switch string(name) {
	case "WARNING":
		return 'W'
	case "ERROR":
		return 'E'
	case "CRITICAL", "ALERT", "EMERGENCY":
		return 'F'
	}
	return 'I'
}

// IsPartial reports whether the next entry of the same sender goes on with message.
// Docker says so by leaving out the final newline.
func (e *Entry) IsPartial(message []byte) bool {
	if e.IsDocker() {
		return e.Problem() == "" && len(e.Text(Stream)) > 0 && !word.HasSuffix(message, "\n")
	}
	if !e.Has(Partial) {
		return false
	}
	flag := e.Text(Partial)
	return string(flag) == "P" || string(flag) == "line-max" || string(flag) == "true"
}

// Time returns the entry's time. A klog header at the start of message tells which
// number in 07/03/2025 is the month.
func (e *Entry) Time(message []byte) (time.Time, stamp.Lacks) {
	text := e.Text(Time)
	if t, ok := parseMicros(text); ok {
		return t, 0
	}
	month := 0
	if sniff.IsKlog(message) {
		month, _ = number.Small(message[1:3])
	}
	t, lacks := ParseTime(text, month)
	if lacks == stamp.NoZone && strings.HasSuffix(e.values[Time].key.name, "[UTC]") {
		return t.In(stamp.Anywhere), 0
	}
	return t, lacks
}

// ParseTime reads a value that is all a time: in ISO 8601, as a count since 1970, or as
// a viewer prints it. month is as for stamp.Viewer.
func ParseTime(b []byte, month int) (time.Time, stamp.Lacks) {
	// No count is this short, but for one that a spreadsheet has rounded to 1.70980E+12.
	const shortestCount, longestRounded = 10, len("1.70980E+12")
	if len(b) < shortestCount {
		return time.Time{}, stamp.NoTime
	}
	if t, lacks, n := stamp.ISO(b); n == len(b) {
		return t, lacks
	}
	if t, n := stamp.Epoch(b); n == len(b) && t.Unix() >= 1e9 && (n > longestRounded || word.IsDigit(b[1])) {
		return t, 0
	}
	if t, n := stamp.Viewer(b, month); n == len(b) {
		return t, stamp.NoZone
	}
	if t, lacks, n := stamp.Loose(b); n == len(b) {
		return t, lacks
	}
	return time.Time{}, stamp.NoTime
}
