package envelope

import (
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// fullChunk is the least that k0s puts in a chunk that is not a line's last: 16 KiB, less
// the start of a character that did not fit.
const fullChunk = 16<<10 - 3

// relay is a supervisor's own record whose message is a line of one of its children,
// as in k0s:
//
//	time="2025-03-07 09:15:02" level=info msg="MSG" component=etcd stream=stderr
func relay(l *Line) bool {
	var r sniff.Relay
	if wellFormed := r.Read(l.Text); !wellFormed {
		return false
	}
	start, message := len(l.buf), r.Message
	if r.Quoted {
		message, _, _ = quote.Read(r.Message, &l.buf)
	}
	// Of the formats that sniff knows, it has counted those that no message starts with by chance.
	if !r.Evident && !l.isOwnFormat(message) {
		l.buf = l.buf[:start]
		return false
	}
	if t, lacks, n := stamp.ISO(r.Time); n > 0 {
		l.received(t, lacks)
	}
	if len(r.Program) > 0 {
		names := l.Names()
		names.Program = l.name(r.Program)
		names.PID = 0 // an outer one is the supervisor's
		l.sentBy(&names)
	}
	if len(r.Stream) > 0 {
		l.onStream(r.Stream)
	}
	l.Text = message
	if len(l.buf) > start {
		l.rewrite(start, fromRelay)
	}
	l.Partial = r.Chunk && len(l.Text) >= fullChunk
	for !l.Partial && word.HasSuffix(l.Text, "\n") {
		l.Text = l.Text[:len(l.Text)-1]
	}
	return true
}
