package carrier

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// maxCells bounds a row. Its last cell then takes the rest of the line.
const maxCells = 1024

// bar separates the cells of Markdown and of tables drawn in ASCII. They have no quotes.
const bar = '|'

// A row splits text into cells, as far as that has arrived.
//
// A cell in quotes, which it doubles inside, may span lines. A quote that does not close
// at the end of a cell is text, as in tables with tabs that quote nothing.
type row struct {
	cells    []cell
	pos      int // of the next cell
	searched int // the end of that cell is not before this
	unclosed bool
}

// A cell is a range of the text, with its quotes.
type cell struct {
	start, end int
	quoted     bool
}

func (r *row) reset() { *r = row{cells: r.cells[:0]} }

// split goes on through text, and returns the size of the row with its newline, or 0 if
// it needs more. With final set, there is no more, and text ends in a newline.
func (r *row) split(text []byte, separator byte, final bool) int {
	if separator == bar {
		return r.splitAtBars(text)
	}
	for {
		c, ok := r.nextCell(text, separator, final)
		if !ok {
			return 0
		}
		r.cells = append(r.cells, c)
		end := c.end
		for text[end] != separator && text[end] != '\n' {
			end++
		}
		r.pos = end + 1
		r.searched = r.pos
		if text[end] == '\n' {
			return r.pos
		}
	}
}

// nextCell reports true only if a separator or a newline follows the cell in text.
func (r *row) nextCell(text []byte, separator byte, final bool) (cell, bool) {
	open := len(text) - len(word.SkipSpaces(text[r.pos:]))
	if word.HasPrefix(text[open:], `"`) && len(r.cells) < maxCells {
		end, state := r.closingQuote(text, open, separator)
		switch {
		case state == complete:
			return cell{open, end, true}, true
		case state == incomplete && !final:
			return cell{}, false
		}
		if n := bytes.IndexByte(text[open:end], '\n'); n >= 0 {
			r.unclosed = true
			return cell{open, open + len(word.TrimLineEnd(text[open:open+n])), true}, true
		}
	}
	for end := r.pos; end < len(text); end++ {
		if text[end] == '\n' {
			return cell{start: r.pos, end: r.pos + len(word.TrimLineEnd(text[r.pos:end]))}, true
		}
		if text[end] == separator && len(r.cells) < maxCells {
			return cell{start: r.pos, end: end}, true
		}
	}
	return cell{}, false
}

// closingQuote returns the end of the first quote after open that is not doubled, and
// whether the cell ends there.
func (r *row) closingQuote(text []byte, open int, separator byte) (int, progress) {
	r.searched = max(r.searched, open+1)
	for {
		n := bytes.IndexByte(text[r.searched:], '"')
		if n < 0 {
			r.searched = len(text)
			return len(text), incomplete
		}
		r.searched += n
		end := r.searched + 1
		if word.HasPrefix(text[end:], `"`) {
			r.searched += len(`""`)
			continue
		}
		rest := bytes.TrimLeft(text[end:], " \r")
		switch {
		case len(rest) == 0:
			return end, incomplete
		case rest[0] == separator, rest[0] == '\n':
			return end, complete
		}
		return end, invalid
	}
}

// splitAtBars splits the first line of text. The bars at its ends belong to no cell.
func (r *row) splitAtBars(text []byte) int {
	size := bytes.IndexByte(text, '\n') + 1
	line := bytes.TrimRight(text[:size], " \r\n")
	start := len(line) - len(bytes.TrimLeft(word.SkipSpaces(line), "|"))
	if start > 0 && line[start-1] == bar {
		line = line[:start+len(bytes.TrimRight(line[start:], "|"))]
	}
	for end := start; end < len(line) && len(r.cells) < maxCells; end++ {
		if line[end] == bar && line[end-1] != '\\' {
			r.cells = append(r.cells, cell{start: start, end: end})
			start = end + 1
		}
	}
	r.cells = append(r.cells, cell{start: start, end: len(line)})
	return size
}

// appendText appends what a cell says.
func (c cell) appendText(dst, text []byte, separator byte) []byte {
	b := text[c.start:c.end]
	switch {
	case c.quoted:
		return appendUnquoted(dst, b[1:])
	case separator != bar:
		return append(dst, b...)
	}
	b = bytes.TrimRight(b, " ")
	for {
		before, after, found := bytes.Cut(b, []byte(`\|`))
		dst = append(dst, before...)
		if !found {
			return dst
		}
		dst = append(dst, bar)
		b = after
	}
}

// appendUnquoted appends b up to its closing quote. Line ends become newlines.
func appendUnquoted(dst, b []byte) []byte {
	for {
		n := word.IndexNeedsEscape(b, 0)
		dst = append(dst, b[:n]...)
		b = b[n:]
		switch {
		case word.HasPrefix(b, `""`), word.HasPrefix(b, "\r\n"):
			b = b[1:]
		case len(b) == 0, b[0] == '"':
			return dst
		}
		dst = append(dst, b[0])
		b = b[1:]
	}
}
