package cursor

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// maxFirstWord is how far into a message the end of its first word is sought. The
// longest that is known is the list of all health checks, with about 1500 bytes.
const maxFirstWord = 4096

// Message returns the text that a record reads: e's message without the lines that
// were joined to it, since nothing shows that the same call wrote those. From 1.31,
// many lines that used to be printf text are logged as
//
//	"Unhandled Error" err="the former text" logger="UnhandledError"
//
// and for them it returns the former text.
func Message(e *kubelog.Event) []byte {
	if isUnhandled(e.Message) {
		return e.Fields.Get("err").Text()
	}
	return OwnLine(e, e.Message)
}

// OwnLine returns text, which is a part of e's message, up to the first line that was
// joined to it.
func OwnLine(e *kubelog.Event, text []byte) kubelog.Text {
	end := bytes.IndexByte(text, '\n')
	if end < 0 || isOneLine(e) {
		end = len(text)
	}
	return text[:end:end]
}

// WholeMessage is Message with the joined lines.
func WholeMessage(e *kubelog.Event) []byte {
	if isUnhandled(e.Message) {
		return e.Fields.Get("err").Text()
	}
	return e.Message
}

func isUnhandled(message []byte) bool { return IsFirstLine(message, "Unhandled Error") }

// IsFirstLine reports whether s is the whole first line of text.
func IsFirstLine(text []byte, s string) bool {
	return word.HasPrefix(text, s) && (len(text) == len(s) || text[len(s)] == '\n')
}

// isOneLine reports whether e was logged as one line, so that any newline in its
// message was escaped there. For an event that was read back from JSON and has no Raw, only its fields and its
// format can tell.
func isOneLine(e *kubelog.Event) bool {
	if len(e.Raw) == 0 {
		return len(e.Fields) > 0 || slices.Contains(formatsOfOneLine, e.Format)
	}
	return bytes.IndexByte(e.Raw, '\n') < 0
}

// formatsOfOneLine are those to whose records no line is ever joined.
var formatsOfOneLine = []kubelog.Format{"zap", "klog-json", "logrus", "logfmt"}

// SplitFirstWord returns what is before and after the first space of message. If
// there is none within maxFirstWord, both are empty.
func SplitFirstWord(message []byte) (first kubelog.Text, rest []byte) {
	space := bytes.IndexByte(message[:min(len(message), maxFirstWord)], ' ')
	if space < 0 {
		return nil, nil
	}
	return message[:space:space], message[space+1:]
}
