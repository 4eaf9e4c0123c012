package pattern

import "github.com/kubelog/kubelog/internal/scan/word"

// A token is the text between two spaces. Spaces inside quotes and brackets do
// not count.
type token struct {
	text       []byte // without the punctuation that it ends in
	start, end int    // in the line, with that punctuation
	stop       byte   // the last of that punctuation, or 0
	shape      shape
	role       role // of a plain word
	// label is the length of the fixed start of a value: `key=` or `trace[`.
	label int
}

// A shape is what a token's own bytes say about it.
type shape uint8

const (
	none     shape = iota // there is no token: the line has ended, or not begun
	plain                 // lease, Starting, TLS, can't, v1beta1, x509
	camel                 // ReadIndex, metav1.Status
	compound              // kube-system, read-only, node_authorizer
	aside                 // -, ..., --kubeconfig, (in so many words)
	tag                   // [core]
	value                 // 42, 10.0.0.1:2379, kube-system/dns, "quoted", {a b}, key=x
)

// A class is a set of kinds of bytes.
type class uint16

const (
	lower class = 1 << iota // also every byte outside ASCII
	upper
	digit
	hyphen
	underscore
	dot
	apostrophe
	punctuation // , : ; ! ?
	symbol      // the rest, which no word has
	opener      // " ` ( [ {
	space

	letter = lower | upper
)

var classes = func() (table [256]class) {
	for c := range table {
		table[c] = symbol
		if c >= 0x80 {
			table[c] = lower
		}
	}
	for class, members := range map[class]string{
		lower: word.Lower, upper: word.Upper, digit: word.Digits, hyphen: "-", underscore: "_", dot: ".",
		apostrophe: "'", punctuation: ",:;!?", opener: "\"`([{", space: " \t\r",
	} {
		for _, c := range []byte(members) {
			table[c] = class
		}
	}
	return table
}()

const (
	maxWord  = 64 // a longer run of letters is data
	maxAside = 80
	maxStop  = len("...")
)

// scan reads the first token of line[i:] into t.
func (t *token) scan(line []byte, i int) {
	i = skipSpace(line, i)
	if i == len(line) {
		*t = token{start: i, end: i}
		return
	}
	first := classes[line[i]]
	if first&letter != 0 {
		t.scanName(line, i, i)
		return
	}
	t.setValue(line, i, tokenEnd(line, i, i))
	switch {
	case first == digit, first == apostrophe:
	case first == opener:
		t.shape = groupShape(t.text)
	case len(t.text) == 0, isPunctuation(t.text), first == hyphen && isFlag(t.text):
		t.shape = aside
	}
}

var keyBytes = word.NewClass(word.Lower + word.Upper + "_-")

// scanName is scan for a token that starts with a letter. line[start:i] is all letters.
func (t *token) scanName(line []byte, start, i int) {
	for i < len(line) && keyBytes[line[i]] {
		i++
	}
	t.setValue(line, start, tokenEnd(line, start, i))
	switch text, n := t.text, i-start; {
	case n < len(text) && classes[text[n]]&(symbol|opener|punctuation) != 0:
		t.label = labelLen(text, n)
	case len(text) > maxWord:
	case n == len(text) || text[n] != '.':
		t.classifyWord()
	case word.Index(text, n+1, '.') == len(text) && isGoName(text): // most hosts have a second dot
		t.shape = camel
	}
}

// setValue makes t the value line[start:end].
func (t *token) setValue(line []byte, start, end int) {
	n := end
	t.stop = 0
	for n > start && end-n < maxStop && classes[line[n-1]]&(punctuation|dot) != 0 {
		t.stop = line[end-1]
		n--
	}
	t.text = line[start:n]
	t.start = start
	t.end = end
	t.shape = value
	t.role = other
	t.label = 0
}

// skipSpace returns the index of the first byte from i on that is no space.
func skipSpace(line []byte, i int) int {
	for i < len(line) && classes[line[i]] == space {
		i++
	}
	return i
}

// tokenEnd returns the index of the first space from i on that is outside quotes and
// brackets, in the token that begins at start.
func tokenEnd(line []byte, start, i int) int {
	for i < len(line) {
		switch c := classes[line[i]]; {
		case c == space:
			return i
		case c == opener, c == apostrophe && (i == start || classes[line[i-1]]&(letter|digit) == 0):
			i = groupEnd(line, i)
		default:
			i = skipData(line, i+1)
		}
	}
	return len(line)
}

// groupEnd returns the index after the quote or bracket that closes line[i]. One
// that is never closed was cut off, and takes the rest of the line.
func groupEnd(line []byte, i int) int {
	if c := line[i]; c == '"' || c == '\'' || c == '`' {
		return quoteEnd(line, i)
	}
	for depth := 0; i < len(line); i++ {
		switch line[i] {
		case '"':
			i = quoteEnd(line, i) - 1
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(line)
}

func quoteEnd(line []byte, start int) int {
	quote := line[start]
	for i := word.Index(line, start+1, quote); i < len(line); i = word.Index(line, i+1, quote) {
		backslashes := 0
		for line[i-1-backslashes] == '\\' {
			backslashes++
		}
		inWord := quote == '\'' && i+1 < len(line) && classes[line[i+1]]&letter != 0
		if backslashes%2 == 0 && !inWord {
			return i + 1
		}
	}
	return len(line)
}
