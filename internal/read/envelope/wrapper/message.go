package wrapper

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A Finding says what AppendLine has appended.
type Finding uint8

// The findings.
const (
	Nothing    Finding = iota // the entry may be a program's own JSON
	TheLine                   // of the log
	WholeEntry                // since no part of it is plainly the line
)

// AppendLine appends the line of the log that the entry holds. isPartOfRecord tells a text that plainly is one.
func (e *Entry) AppendLine(dst []byte, isPartOfRecord func([]byte) bool) ([]byte, Finding) {
	start, hasMessage := len(dst), e.HasMessage()
	if hasMessage {
		dst = append(e.AppendMessage(dst), e.Unread()...)
	}
	inDoubt := !e.Evident() || e.hasOtherObject || e.roles&(1<<recordKey) != 0 || mayLoseKeys(e)
	if hasMessage && (!inDoubt || isPartOfRecord(dst[start:])) {
		return dst, TheLine
	}
	if mayHoldParsed(e) {
		end := len(dst)
		var found bool
		dst, found = appendParsed(e, dst)
		if found {
			return append(append(dst[:start], dst[end:]...), e.Unread()...), TheLine
		}
	}
	switch {
	case !hasMessage || !e.Evident():
		return dst[:start], Nothing
	case mayLoseKeys(e) && !messageIsWrapper(e):
		return append(dst[:start], e.object...), WholeEntry
	}
	return dst, TheLine
}

// mayLoseKeys reports whether the message is an object under a key that has other meanings too, beside
// keys that mean nothing here. In the documents of the Beats, "log" says from which file a line is.
func mayLoseKeys(e *Entry) bool {
	return e.unknown > 0 && word.HasPrefix(e.Raw(Message), "{") && !e.values[Message].key.Proves()
}

func messageIsWrapper(e *Entry) bool {
	if e.inner == nil {
		e.inner = new(Entry)
	}
	e.inner.Read(e.Raw(Message))
	return e.inner.HasMessage() && e.inner.Evident()
}

// AppendMessage appends the message of an entry that has one.
func (e *Entry) AppendMessage(dst []byte) []byte {
	if e.IsAudit() {
		return appendAudit(e, dst)
	}
	if e.LeftOut() {
		return append(dst, e.scan.Src...)
	}
	start := len(dst)
	dst = e.appendText(dst)
	if !e.Has(File) || !isTakenApart(e, dst[start:]) {
		return dst
	}
	return e.appendText(appendKlogHeader(e, dst[:start]))
}

// appendText appends what the value of the message says.
func (e *Entry) appendText(dst []byte) []byte {
	if v := &e.values[Message]; v.plain {
		return append(dst, e.Text(Message)...)
	} else if v.key.Has(typed) {
		return appendUntyped(dst, []byte(v.key.name), e.Raw(Message), 0)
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
func isTakenApart(e *Entry, message []byte) bool {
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
func appendKlogHeader(e *Entry, dst []byte) []byte {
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
	if !e.Has(Message) { // a record that was parsed is whole
		return false
	}
	if e.IsDocker() {
		return e.Problem() == "" && len(e.Text(Stream)) > 0 && !word.HasSuffix(message, "\n")
	}
	if !e.Has(Partial) {
		return false
	}
	flag := e.Text(Partial)
	return string(flag) == "P" || string(flag) == "line-max" || string(flag) == "true"
}
