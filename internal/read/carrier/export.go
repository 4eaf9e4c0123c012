package carrier

import (
	"bytes"
	"encoding/binary"

	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An export reads journalctl -o export. A blank line ends an entry. A value that is not
// one line of text follows its name as a length in eight bytes, itself, and a newline.
//
//	__CURSOR=s=0123;i=4a0
//	__REALTIME_TIMESTAMP=1741338902120200
//	MESSAGE=MSG
type export struct {
	values   wrapper.Values // the fields before pos
	pos      int
	searched int // no newline lies between pos and this
}

var fieldNameBytes = word.NewClass(word.Upper + word.Digits + "_")

func startsExport(line []byte) bool {
	return word.HasPrefix(line, "__CURSOR=") || word.HasPrefix(line, "__REALTIME_TIMESTAMP=")
}

func (x *export) reset() {
	x.pos = 0
	x.searched = 0
}

func (x *export) step(v *view) step {
	for {
		n := bytes.IndexByte(v.text[x.searched:], '\n')
		if n < 0 {
			x.searched = len(v.text)
			return x.waitOrEnd(v)
		}
		x.searched += n
		end := x.searched + 1
		line := word.TrimLineEnd(v.text[x.pos:end])
		name := line[:fieldNameBytes.Span(line)]
		var value []byte
		switch {
		case len(name) == 0, x.pos == 0 && !startsExport(line), x.pos > 0 && word.HasPrefix(line, "__CURSOR="):
			return x.end()
		case word.HasPrefix(line[len(name):], "="):
			value = line[len(name)+1:]
		case len(name) < len(line):
			return x.end()
		default:
			size, state := binaryValue(v.text[end:])
			if state == incomplete {
				return x.waitOrEnd(v)
			}
			if state == invalid {
				return x.end()
			}
			value = v.text[end+lengthSize:][:size]
			end += lengthSize + size + len("\n")
		}
		x.add(name, value)
		x.pos = end
		x.searched = end
	}
}

const lengthSize = 8

// binaryValue returns the size of the value whose length b starts with.
func binaryValue(b []byte) (int, progress) {
	if len(b) < lengthSize {
		return 0, incomplete
	}
	size := binary.LittleEndian.Uint64(b)
	switch {
	case size >= 1<<32: // text, and no length
		return 0, invalid
	case size >= uint64(len(b)-lengthSize):
		return 0, incomplete
	case b[lengthSize+int(size)] != '\n':
		return 0, invalid
	}
	return int(size), complete
}

func (x *export) add(name, value []byte) {
	if x.pos == 0 {
		x.values.Clear()
	}
	x.values.AddText(wrapper.ColumnNamed(name), value)
}

func (x *export) waitOrEnd(v *view) step {
	if v.final() {
		return x.end()
	}
	return step{action: wait}
}

// end makes an entry of the fields so far, if they have a message. What comes next passes as text, unless it
// starts another entry.
func (x *export) end() step {
	size := x.pos
	x.reset()
	if size == 0 || !x.values.HasMessage() {
		return step{action: pass, size: size}
	}
	return step{action: emit, size: size, entry: Line{Values: &x.values.Entry}}
}
