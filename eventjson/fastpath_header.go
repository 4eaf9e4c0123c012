package eventjson

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
)

// A recentHeader is what header has written for an event, and all that it wrote that from.
type recentHeader struct {
	level                 kubelog.Level
	format                kubelog.Format
	line, thread          int
	message, file, logger []byte
	json                  []byte
}

// repeatedHeader is header for a logging call that has fields, and so most likely the same
// message each time. Repeating the text saves 8% of the instructions of printing the log of
// a quiet etcd member.
func (p *Printer) repeatedHeader(e *kubelog.Event) {
	const longest = 256
	if len(e.Fields) == 0 || p.AddPattern || fastpath.Disabled {
		p.header(e)
		return
	}
	h := &p.headers[uint(e.Caller.Line+len(e.Caller.File))%uint(len(p.headers))]
	sameCall := h.line == e.Caller.Line && e.Caller.File.Equal(h.file) && e.Message.Equal(h.message)
	sameWriter := h.thread == e.Thread && e.Logger.Equal(h.logger) && h.format == e.Format
	if len(h.json) > 0 && sameCall && sameWriter && h.level == e.Level {
		p.json.Repeat(h.json)
		return
	}
	start := p.json.Len()
	p.header(e)
	if json, ok := p.json.Since(start); ok && len(json) <= longest {
		h.level = e.Level
		h.format = e.Format
		h.line = e.Caller.Line
		h.thread = e.Thread
		h.message = append(h.message[:0], e.Message...)
		h.file = append(h.file[:0], e.Caller.File...)
		h.logger = append(h.logger[:0], e.Logger...)
		h.json = append(h.json[:0], json...)
	}
}
