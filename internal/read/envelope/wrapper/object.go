package wrapper

// An objectWriter appends a JSON object.
type objectWriter struct {
	out   []byte
	start int // of its first member
}

func openObject(dst []byte) objectWriter { return objectWriter{append(dst, '{'), len(dst) + 1} }

// key starts a member. name must be as JSON has it between the quotes.
func (w *objectWriter) key(name []byte) {
	if len(w.out) > w.start {
		w.out = append(w.out, ',')
	}
	w.out = append(append(append(w.out, '"'), name...), `":`...)
}

// member adds a value that is JSON.
func (w *objectWriter) member(name, value []byte) {
	w.key(name)
	w.out = append(w.out, value...)
}

// text adds a string, unless it is empty.
func (w *objectWriter) text(name string, text []byte) {
	if len(text) > 0 {
		w.key([]byte(name))
		w.out = appendQuoted(w.out, text)
	}
}

// open starts an object as a member. Nothing else may be added to w before it gets that back with end.
func (w *objectWriter) open(name string) objectWriter {
	w.key([]byte(name))
	return openObject(w.out)
}

func (w *objectWriter) end(inner objectWriter) { w.out = inner.close() }

func (w *objectWriter) close() []byte { return append(w.out, '}') }

// appendQuoted appends text as a JSON string. Bytes that are not UTF-8 stay as they are.
func appendQuoted(dst, text []byte) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for _, c := range text {
		switch {
		case c == '"', c == '\\':
			dst = append(dst, '\\', c)
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&0xf])
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}
