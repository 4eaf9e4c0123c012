package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// textAfter returns a cursor behind the first n bytes of e's message. It leaves
// out the lines that were joined to the message, and capnslog's note on repeats.
func textAfter(e *kubelog.Event, n int) cursor.Cursor {
	line := e.Message[n:]
	c := cursor.At(e, line[:word.Index(line, 0, '\n')])
	if word.HasSuffix(c.Rest, "]") {
		c.TrimFrom(" [merged ")
	}
	return c
}

// endsLine reports whether n bytes are the whole first line of message.
func endsLine(message []byte, n int) bool { return n == len(message) || message[n] == '\n' }

// A wording is one way in which etcd words an action. With zap the values are
// in fields, and with capnslog they are in the text.
type wording[A ~string] struct {
	action A
	inText bool
}

// accepts reports whether w, which is the first n bytes of message, words that message. A
// message of zap's has nothing after its wording.
func (w wording[A]) accepts(message []byte, n int) bool { return w.inText || endsLine(message, n) }

// newWordings returns the table of the messages of zap and of capnslog.
func newWordings[A ~string](zap, capnslog map[string]A) *phrase.Table[wording[A]] {
	all := map[string]wording[A]{}
	for start, action := range zap {
		all[start] = wording[A]{action, false}
	}
	for start, action := range capnslog {
		all[start] = wording[A]{action, true}
	}
	return phrase.NewTable(all)
}
