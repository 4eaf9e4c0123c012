package envelope

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// syslog is rsyslog's traditional format, and journalctl's short and
// short-precise:
//
//	Mar  7 09:15:02 node-a k3s[812]: MSG
func syslog(l *Line) bool {
	if l.timed() {
		return false
	}
	t, lacks, n := l.syslogDates.Learn(l.Text)
	if n == 0 {
		return false
	}
	return l.tagged(l.Text[n:], t, lacks)
}

// tagged reads " node-a k3s[812]: MSG", which follows the time t in syslog and
// in every short mode of journalctl.
func (l *Line) tagged(b []byte, t time.Time, lacks stamp.Lacks) bool {
	if len(b) < 2 || b[0] != ' ' {
		return false
	}
	b = b[1:]
	n := l.recallPrefix(b, ':')
	if n == 0 {
		var ok bool
		n, ok = l.hostAndTag(b)
		if !ok {
			return false
		}
	}
	l.received(t, lacks)
	b = bytes.TrimPrefix(b[n:], []byte{' '})
	l.Text = b
	l.memory.indent = entryIndent{l.whole - len(b), l.From, l.PID}
	if len(b) > 0 && mayBeEscaped(b) {
		l.unescapeOctal()
	}
	return true
}

// mayBeEscaped is false for most messages that unescapeOctal would leave alone.
func mayBeEscaped(b []byte) bool {
	return (b[0] != '{' || b[len(b)-1] != '}') && bytes.IndexByte(b, '#') >= 0
}

// hostAndTag names the sender and returns the length of "node-a k3s[812]:".
// Either part can be missing, the tag only if the text shows where it would be.
func (l *Line) hostAndTag(b []byte) (n int, ok bool) {
	if l.isPartOfRecord(b) {
		return 0, true
	}
	names, rest := l.Names(), word.SkipSpaces(b)
	program, pid, size := tag(rest)
	var host []byte
	if size == 0 {
		host, rest = cutWord(rest)
		if len(host) == 0 || hostBytes.Span(host) < len(host) {
			return 0, false
		}
		if l.isPartOfRecord(rest) || word.HasPrefix(rest, "last message repeated ") {
			names.Host = l.name(host)
			l.sentBy(&names)
			return len(b) - len(rest), true
		}
		rest = word.SkipSpaces(rest)
		program, pid, size = tag(rest)
		if size == 0 {
			return 0, false
		}
		names.Host = l.name(host)
	}
	names.Program = l.name(program)
	names.PID = pid
	n = len(b) - len(rest) + size
	bareTag := host == nil && pid == 0 // "fe80:" would match the host fe80::1
	if bareTag || n > 4*maxName {
		l.sentBy(&names)
	} else {
		l.rememberPrefix(&names, b[:n])
	}
	return n, true
}

var (
	hostBytes = word.NewClass(word.Lower + word.Upper + word.Digits + ".-_:%<>[]*")
	tagBytes  = word.NewClass(word.Lower + word.Upper + word.Digits + `.-_/@+()\~=:`)
)

// tag reads "k3s[812]:" or "etcd:", and returns its length, or 0.
func tag(b []byte) (program []byte, pid, n int) {
	n = tagBytes.Span(b[:min(len(b), maxName)])
	if n > 0 && word.HasPrefix(b[n:], "[") {
		pid, size := number.Small(b[n+1:])
		if size == 0 || !word.HasPrefix(b[n+1+size:], "]:") {
			return nil, 0, 0
		}
		return b[:n], pid, n + size + len("[]:")
	}
	if _, ok := afterSpace(b[n:]); !ok || n < 2 || b[n-1] != ':' {
		return nil, 0, 0
	}
	return b[:n-1], 0, n
}

// unescapeOctal undoes rsyslog's #011, #012, #015 and #033. It does not escape
// # itself, so other codes are left alone; and so is JSON, which has its own
// escapes and can have had only a carriage return at its end.
func (l *Line) unescapeOctal() {
	b := bytes.TrimSuffix(l.Text, []byte("#015"))
	l.Text = b
	if word.HasPrefix(b, `{"`) || l.decoded&fromOctal != 0 {
		return
	}
	start, from := len(l.buf), 0
	for i := 0; ; i++ {
		next := bytes.IndexByte(b[i:], '#')
		i += next
		if next < 0 || i+4 > len(b) {
			break
		}
		switch string(b[i : i+4]) {
		case "#011", "#012", "#015", "#033":
			l.buf = append(append(l.buf, b[from:i]...), (b[i+2]-'0')<<3|(b[i+3]-'0'))
			from = i + 4
		}
	}
	if from > 0 {
		l.buf = append(l.buf, b[from:]...)
		l.rewrite(start, fromOctal)
		l.Text = bytes.TrimRight(l.Text, "\r\n")
	}
}
