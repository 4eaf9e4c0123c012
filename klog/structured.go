package klog

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// decodeStructured reads the message at record[at], which starts with a quote:
//
//	"Probe failed" pod="shop/web-0" code=503 output=<
//		first line
//	 > logger="prober"
//
// A printf message can start with a quote too, and is left as it is.
func (d *Decoder) decodeStructured(record []byte, at int, e *kubelog.Event) error {
	s := &d.scratch
	s.Reset()
	message, n, problem := quote.Read(record[at:], &s.Buf)
	if problem != "" || !startsPairs(record[at+n:]) {
		return nil
	}
	p := pairReader{scratch: s, record: record, at: at + n}
	if structured := p.read(); !structured {
		return nil
	}
	e.Message = decode.Message(message)
	if rest := record[p.at:]; word.HasPrefix(rest, "\n") { // a stack, or other continuation lines
		start := len(s.Buf)
		s.Buf = append(append(s.Buf, e.Message...), rest...)
		e.Message = decode.Clip(s.Buf[start:])
	}
	for i := range s.Fields {
		if f := &s.Fields[i]; string(f.Key) == "logger" && f.Value.Kind() == kubelog.KindString {
			e.Logger = f.Value.Text()
			s.Fields = append(s.Fields[:i], s.Fields[i+1:]...)
			break
		}
	}
	e.Fields = slices.Clip(s.Fields)
	if p.overflow {
		return decode.ErrFields
	}
	return decode.Damage(p.problem, p.problemAt)
}

const maxKey = 128

var (
	keyBytes       = word.NewClass(word.Lower + word.Upper + word.Digits + "-_./")
	spacedKeyBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "-_./ ")
)

// startsKey reports whether b starts with "key=".
func startsKey(b []byte) bool {
	n := keyBytes.Span(b[:min(len(b), maxKey)])
	return n > 0 && word.HasPrefix(b[n:], "=")
}

// startsPairs reports whether b, which follows a quoted string, makes that a
// structured message. A key with a space in it looks much like prose, so it needs
// a quoted value.
func startsPairs(b []byte) bool {
	rest := word.SkipSpaces(b)
	if len(rest) == 0 || rest[0] == '\n' {
		return true
	}
	if len(rest) == len(b) || startsKey(rest) {
		return len(rest) < len(b)
	}
	n := spacedKeyBytes.Span(rest[:min(len(rest), maxKey)])
	return n > 0 && word.HasPrefix(rest[n:], `="`) && bytes.Count(rest[:n], []byte{' '}) <= 2
}

// A pairReader reads the pairs of a record into a scratch.
type pairReader struct {
	scratch *decode.Scratch
	record  []byte
	at      int

	// The first damage is no error yet: that allocates, and the text may be prose.
	problem   string
	problemAt int
	overflow  bool // of the fields
}

// read stops at the end of the line with the last pair. It reports false if the
// text turns out to be prose.
func (p *pairReader) read() bool {
	for {
		b := word.SkipSpaces(p.record[p.at:])
		p.at = len(p.record) - len(b)
		if len(b) == 0 || b[0] == '\n' {
			return true
		}
		n := word.Index(b[:min(len(b), maxKey)], 0, '=')
		if !word.HasPrefix(b[n:], "=") || word.IndexNeedsEscape(b[:min(len(b), n+8)], 0) < n { // whole words are quicker
			n = word.Index(b, 0, '\n')
			p.fail("pair is cut off")
			p.at += n
			return bytes.IndexByte(b[:n], ' ') < 0
		}
		p.at += n + 1
		if !p.scratch.Add(b[:n], p.value()) {
			p.overflow = true
			return true
		}
	}
}

func (p *pairReader) fail(problem string) {
	if p.problem == "" {
		p.problem = problem
		p.problemAt = p.at
	}
}

func (p *pairReader) value() kubelog.Value {
	b := p.record[p.at:]
	if word.HasPrefix(b, `"`) {
		text, n, problem := quote.Read(b, &p.scratch.Buf)
		if n == len(b) || b[n] == ' ' || b[n] == '\n' {
			p.fail(problem)
			p.at += n
			return kubelog.StringValue(text)
		}
	}
	if word.HasPrefix(b, "<") {
		if rest := word.SkipSpaces(b[1:]); len(rest) == 0 || rest[0] == '\n' {
			return p.multiLine(rest)
		}
	}
	n := jsonscan.Scalar(b)
	if n == 0 || !startsPairs(b[n:]) { // in `1 cache size="2"`, the key has the space
		n = bareLen(b)
	}
	p.at += n
	return decode.Bare(bytes.TrimRight(b[:n], " "))
}

// multiLine reads the indented lines in b up to the " >" that closes them.
func (p *pairReader) multiLine(b []byte) kubelog.Value {
	buf := &p.scratch.Buf
	start := len(*buf)
	var indent []byte
	for len(b) > 0 && !word.HasPrefix(b, "\n >") && !word.HasPrefix(b, "\n>") {
		line := b[1:word.Index(b, 1, '\n')]
		b = b[1+len(line):]
		if len(indent) == 0 {
			indent = indentOf(line)
		}
		*buf = append(append(*buf, bytes.TrimPrefix(line, indent)...), '\n')
	}
	p.at = len(p.record) - len(b)
	if len(b) == 0 {
		p.fail("multi-line value is cut off")
	} else {
		p.at += word.Index(b, 0, '>') + 1
	}
	return kubelog.StringValue(bytes.TrimSuffix((*buf)[start:], []byte{'\n'}))
}

// indentOf returns the tab that a line of a multi-line value starts with, or the
// spaces that a carrier made of it.
func indentOf(line []byte) []byte {
	if word.HasPrefix(line, "\t") {
		return line[:1]
	}
	return line[:min(len(line)-len(word.SkipSpaces(line)), 8)]
}

// bareLen returns the length of an unquoted value: JSON, or what %+v prints. That
// ends at the next key outside brackets; if they never close, with its line.
func bareLen(b []byte) int {
	depth, quotes := 0, true
	for i := 0; i < len(b); i++ {
		switch b[i] {
		case '{', '[':
			depth++
		case '}', ']':
			depth = max(depth-1, 0)
		case '"':
			if depth > 0 && quotes && bytes.IndexByte([]byte("{[,:"), b[i-1]) >= 0 {
				n := quote.Skip(b[i:])
				i, quotes = i+max(n-1, 0), n > 0
			}
		case '\n':
			if depth == 0 {
				return i
			}
		case ' ':
			if depth == 0 && startsKey(b[i+1:]) {
				return i
			}
		}
	}
	if depth > 0 {
		return word.Index(b, 0, '\n')
	}
	return len(b)
}
