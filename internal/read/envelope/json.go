package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// maxWrappers is how many JSON wrappers a line may have, which bounds the copies of it.
const maxWrappers = 3

const leftOut = "journalctl left out a message of 4096 bytes or more; run it with --all"

// jsonWrapper is a JSON object that holds a line, under keys that package wrapper knows.
// journalctl's json-seq and json-sse put a separator before it.
//
//	{"log":"MSG\n","stream":"stderr","time":"2025-03-07T09:15:02.123456789Z"}
//	{"MESSAGE":"MSG","__REALTIME_TIMESTAMP":"1709802902104377","_PID":"812",...}
func jsonWrapper(l *Line) bool {
	b, e := l.Text, &l.entry
	if word.HasPrefix(b, "\x1e") {
		b = b[1:]
	} else if word.HasPrefix(b, "data: ") {
		b = b[len("data: "):]
	}
	if word.HasSuffix(b, "},") { // a line of an array
		b = b[:len(b)-1]
	}
	if !word.HasPrefix(b, "{") || l.wrappers == maxWrappers || sniff.IsEventJSON(b) {
		return false
	}
	e.Read(b)
	return unwrapEntry(l, e)
}

// BeginEntry starts on the line that the entry of a carrier holds. problem says why that is
// damaged, or is empty.
func BeginEntry(l *Line, e *wrapper.Entry, problem string) {
	l.Begin(nil)
	l.Problem = problem
	unwrapEntry(l, e)
	l.layers++
}

// unwrapEntry makes the line in e the text, unless e may be a program's own JSON.
func unwrapEntry(l *Line, e *wrapper.Entry) bool {
	start := len(l.buf)
	var found wrapper.Finding
	l.buf, found = e.AppendLine(l.buf, l.isPartOfRecord)
	if found == wrapper.Nothing {
		return false
	}
	message := l.buf[start:]
	if t, lacks := e.Time(message); lacks != stamp.NoTime {
		l.received(t, lacks)
	}
	l.sentByEntry(e)
	l.rewrite(start, fromWrapper)
	l.wrappers++
	if found == wrapper.WholeEntry {
		l.wrappers = maxWrappers // or it would be unwrapped again
	}
	l.Partial = e.IsPartial(message)
	if !l.Partial {
		l.Text = word.TrimLineEnd(l.Text)
	}
	switch {
	case e.LeftOut():
		l.Problem = leftOut
	case e.Problem() != "":
		l.Problem = e.Problem()
	}
	return true
}

// IsEntry reports whether b is a JSON record, or a wrapper. It begins a new line.
func (l *Line) IsEntry(b []byte) bool {
	if l.StartsRecord(b) {
		return true
	}
	l.Begin(b)
	l.onTrial = true
	ok := jsonWrapper(l)
	l.onTrial = false
	return ok
}

// A recentEntry is the sender of the last entry that named one, and the text of those names.
type recentEntry struct {
	names, next   []byte
	outer, inner  *SharedNames
	outerPID, pid int
}

// sentByEntry adds the names in e to the sender.
func (l *labeller) sentByEntry(e *wrapper.Entry) {
	last := &l.lastEntry
	last.next = e.AppendNames(last.next[:0])
	switch {
	case len(last.next) == 0, l.onTrial:
	case last.outer == l.From && last.outerPID == l.PID && bytes.Equal(last.next, last.names):
		l.From = last.inner
		l.PID = last.pid
	default:
		names := l.entryNames(e)
		last.names = append(last.names[:0], last.next...)
		last.outer = l.From
		last.outerPID = l.PID
		l.sentBy(&names)
		last.inner = l.From
		last.pid = l.PID
	}
	if stream := e.Text(wrapper.Stream); len(stream) > 0 {
		l.onStream(stream)
	}
}

func (l *labeller) entryNames(e *wrapper.Entry) Names {
	names := l.Names()
	set := func(name *string, r wrapper.Role) {
		if text := e.Text(r); len(text) > 0 {
			*name = l.name(text)
		}
	}
	set(&names.Host, wrapper.Host)
	set(&names.Program, wrapper.Program)
	set(&names.Namespace, wrapper.Namespace)
	set(&names.Pod, wrapper.Pod)
	set(&names.Container, wrapper.Container)
	if e.Has(wrapper.PID) || e.Has(wrapper.Program) {
		names.PID, _ = number.Small(e.Text(wrapper.PID))
	}
	return names
}
