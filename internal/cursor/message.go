package cursor

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/word"
)

// MaxFirstWord is how far into a message the end of its first word is sought.
const MaxFirstWord = 512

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
	end := bytes.IndexByte(e.Message, '\n')
	if end < 0 || isOneLine(e) {
		return e.Message
	}
	return e.Message[:end:end]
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
// message was escaped there.
func isOneLine(e *kubelog.Event) bool { return len(e.Raw) > 0 && bytes.IndexByte(e.Raw, '\n') < 0 }

// HasErrorText reports whether e is a warning or worse, or has an error among its
// fields. It looks at no text, so it is all that a routine line pays for searches.
func HasErrorText(e *kubelog.Event) bool { return e.Level >= kubelog.LevelWarn || errorField(e) != nil }

func errorField(e *kubelog.Event) *kubelog.Field {
	for i := len(e.Fields) - 1; i >= 0; i-- {
		if f := &e.Fields[i]; string(f.Key) == "err" || string(f.Key) == "error" {
			return f
		}
	}
	return nil
}
