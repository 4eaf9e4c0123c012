// Package gcloudyaml turns what "gcloud logging read" prints by default into the JSON that it prints on request.
//
//	---
//	insertId: r1k7w2m9
//	textPayload: MSG
//	timestamp: '2025-03-07T09:15:06.250101Z'
//
// Each entry keeps its number of lines, so that an event's Line is that of its "---". An entry that is cut
// off gives JSON that is cut off. One that is otherwise no YAML, or too large, stays the lines that it was.
package gcloudyaml

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const separator = "---\n"

// firstKeys are those that an entry can start with. gcloud sorts its keys, and may be told to leave some out.
var firstKeys = []string{"errorGroups:", "httpRequest:", "insertId:", "jsonPayload:", "protoPayload:", "textPayload:"}

// maxEntry is over the size of the largest entry that Cloud Logging takes, 512 KiB, as YAML.
const maxEntry = 4 << 20

func toUTF8() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Starts reports whether r starts with an entry. It waits for more bytes only while those so far fit one.
func Starts(r *bufio.Reader) bool {
	const enough = 64
	for size := 1; size <= enough; size = r.Buffered() + 1 {
		_, err := r.Peek(size)
		head, _ := r.Peek(min(r.Buffered(), enough))
		if len(head) == 0 || strings.IndexByte("-ehijpt\xef\xfe\xff", head[0]) < 0 { // which spares nearly all files the rest
			return false
		}
		head, _, _ = transform.Bytes(toUTF8(), head)
		text := strings.TrimPrefix(strings.NewReplacer("\r", "", " ", "").Replace(string(head)), separator)
		if slices.ContainsFunc(firstKeys, func(key string) bool { return strings.HasPrefix(text, key) }) {
			return true
		}
		mayGoOn := func(start string) bool { return strings.HasPrefix(start, text) }
		if fits := mayGoOn(separator) || slices.ContainsFunc(firstKeys, mayGoOn); err != nil || !fits {
			return false
		}
	}
	return false
}

// NewReader returns the entries of src as the elements of a JSON array, which it never closes.
func NewReader(src io.Reader) io.Reader {
	return &reader{lines: bufio.NewReader(transform.NewReader(src, toUTF8()))}
}

type reader struct {
	lines *bufio.Reader
	err   error // of lines

	entry   []byte // the YAML since the last separator
	midLine bool   // entry, or what has been given up before it, ends within a line
	tooLong bool   // the entry has been given up
	opened  bool   // the array has been
	out     bytes.Buffer
}

func (r *reader) Read(p []byte) (int, error) {
	for r.out.Len() == 0 && r.err == nil {
		r.readLine()
	}
	if r.out.Len() == 0 {
		return 0, r.err
	}
	return r.out.Read(p)
}

func (r *reader) readLine() {
	line, err := r.lines.ReadSlice('\n')
	if isSeparator := !r.midLine && string(bytes.TrimRight(line, " \r\n")) == "---"; isSeparator {
		r.endEntry()
		r.tooLong = false
	}
	r.entry = append(r.entry, line...)
	r.midLine = err == bufio.ErrBufferFull
	if !r.midLine {
		r.err = err
	}
	r.tooLong = r.tooLong || len(r.entry) > maxEntry
	if r.tooLong || r.err != nil {
		r.endEntry()
	}
}

func (r *reader) endEntry() {
	text := r.entry
	r.entry = r.entry[:0]
	if r.tooLong {
		r.out.Write(text)
		return
	}
	entry, others := splitAfterEntry(text)
	lineEnds := strings.Repeat("\n", bytes.Count(bytes.TrimSuffix(entry, []byte("\n")), []byte("\n")))
	if object, whole := toJSON(entry); whole {
		r.openArray()
		r.out.WriteString("{" + lineEnds + string(object[1:]) + ",\n")
	} else if object, cut := cutToJSON(entry); cut {
		r.openArray()
		r.out.WriteString(string(object) + lineEnds + "\n")
	} else {
		r.out.Write(entry)
	}
	r.out.Write(others)
}

func (r *reader) openArray() {
	if !r.opened {
		r.out.WriteByte('[')
		r.opened = true
	}
}

// entryLine matches the start of each line that gcloud prints for an entry. The last may be cut within its key.
var entryLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\s|-|[a-z][A-Za-z]*(:|$))`) })

// splitAfterEntry splits text at the first line that is something else, such as an error of gcloud's own.
func splitAfterEntry(text []byte) (entry, others []byte) {
	size := 0
	for line := range bytes.Lines(text) {
		if !entryLine().Match(line) {
			break
		}
		size += len(line)
	}
	return text[:size], text[size:]
}

// cutToJSON returns an entry that ends within a quoted string or a key, as JSON that is cut off too.
func cutToJSON(entry []byte) (object []byte, ok bool) {
	if !bytes.Contains(entry, []byte(":")) {
		return nil, false
	}
	for _, ending := range []string{`'`, `"`, `:`} {
		if object, ok := toJSON(slices.Concat(bytes.TrimRight(entry, "\r\n"), []byte(ending))); ok {
			return object[:len(object)-1], true
		}
	}
	return nil, false
}

// toJSON returns an entry as one line, if it is a mapping and nothing else.
func toJSON(entry []byte) (object []byte, ok bool) {
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(entry))
	if err := decoder.Decode(&document); err != nil || len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, false
	}
	if err := decoder.Decode(&second); err != io.EOF {
		return nil, false
	}
	return appendJSON(nil, document.Content[0])
}

// appendJSON keeps the order of the keys, and numbers and times as they are spelled. It refuses an
// alias, which gcloud does not write, and which could multiply the text.
func appendJSON(dst []byte, n *yaml.Node) (_ []byte, ok bool) {
	brackets, separators := "[]", ",,"
	switch n.Kind {
	case yaml.ScalarNode:
		return appendScalar(dst, n), true
	case yaml.MappingNode:
		brackets, separators = "{}", ",:"
	case yaml.SequenceNode:
	default:
		return nil, false
	}
	dst = append(dst, brackets[0])
	for i, child := range n.Content {
		if i > 0 {
			dst = append(dst, separators[i%2])
		}
		if isKey := n.Kind == yaml.MappingNode && i%2 == 0; isKey {
			dst = appendString(dst, child.Value)
			ok = child.Kind == yaml.ScalarNode
		} else {
			dst, ok = appendJSON(dst, child)
		}
		if !ok {
			return nil, false
		}
	}
	return append(dst, brackets[1]), true
}

func appendScalar(dst []byte, n *yaml.Node) []byte {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return append(dst, "null"...)
	case (tag == "!!int" || tag == "!!float" || tag == "!!bool") && json.Valid([]byte(n.Value)):
		return append(dst, n.Value...)
	}
	return appendString(dst, n.Value)
}

func appendString(dst []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return append(dst, quoted...)
}
