package cursor

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// HasErrorText reports whether e has an ErrorText. It looks at no text, so it is all
// that a routine line pays for the searches in errors.
func HasErrorText(e *kubelog.Event) bool { return e.Level >= kubelog.LevelWarn || ErrorField(e) != nil }

// ErrorField returns the text of e's last field "err" or "error", or nil.
func ErrorField(e *kubelog.Event) kubelog.Text {
	for i := len(e.Fields) - 1; i >= 0; i-- {
		f := &e.Fields[i]
		if (string(f.Key) == "err" || string(f.Key) == "error") && f.Value.Kind() != kubelog.KindNull {
			return f.Value.Text()
		}
	}
	return nil
}

// ErrorText returns e's ErrorField or, if it has none and is a warning or worse, its
// Message.
func ErrorText(e *kubelog.Event) kubelog.Text {
	if text := ErrorField(e); len(text) > 0 || e.Level < kubelog.LevelWarn {
		return text
	}
	return Message(e)
}

// Find returns the index of phrase in an ErrorText, or -1. It finds nothing in the
// error of a call to a webhook, which has its own record and must not count twice.
func Find(errorText []byte, phrase string) int {
	i := Index(errorText, phrase)
	if i >= 0 && Index(errorText, `failed calling webhook "`) >= 0 {
		return -1
	}
	return i
}

// CutCause splits text at the first ": " outside of quotes, which is where a value in
// Go's or protobuf's syntax ends and an error begins.
func CutCause(text []byte) (value []byte, cause kubelog.Text, found bool) {
	for i := 0; i < len(text); i++ {
		i = word.IndexEither(text, i, '"', ':')
		switch {
		case word.HasPrefix(text[i:], `"`):
			n := quote.Skip(text[i:])
			if n == 0 {
				return text, nil, false
			}
			i += n - 1
		case word.HasPrefix(text[i:], ": "):
			return text[:i], decode.Clip(text[i+len(": "):]), true
		}
	}
	return text, nil, false
}
