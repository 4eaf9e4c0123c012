package pattern

import "github.com/kubelog/kubelog/internal/word"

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
	stopper // , : ; ! ?
	symbol  // the rest, which no word has
	opener  // " ` ( [ {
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
		apostrophe: "'", stopper: ",:;!?", opener: "\"`([{", space: " \t\r",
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
	for i < len(line) && classes[line[i]] == space {
		i++
	}
	t.start = i
	t.label = 0
	t.stop = 0

	end, inner := tokenEnd(line, i)
	n := end
	for n > i && end-n < maxStop && classes[line[n-1]]&(stopper|dot) != 0 {
		n--
	}
	t.text = line[i:n]
	t.end = end
	t.role = other
	if n < end {
		t.stop = line[end-1]
		if inner&(symbol|opener) == 0 && n > i {
			inner = classesOf(t.text[1:])
		}
	}
	switch {
	case end == i:
		t.shape = none
	case n == i:
		t.shape = aside
	default:
		t.classify(inner)
	}
}

// tokenEnd returns the index of the first space from start on that is outside quotes
// and brackets, and the classes of the bytes after line[start] that are outside too.
// Those end at the first symbol, which makes the token a value whatever follows.
func tokenEnd(line []byte, start int) (end int, inner class) {
	i := start
	if i < len(line) && classes[line[i]]&(opener|apostrophe) == 0 {
		i++
	}
	for i < len(line) {
		var c class
		for _, b := range line[i:] {
			c = classes[b]
			if c&(space|opener|apostrophe|symbol) != 0 {
				break
			}
			inner |= c
			i++
		}
		switch {
		case i == len(line):
		case c == symbol:
			inner |= symbol
			i = skipData(line, i+1)
		case c == space:
			return i, inner
		case c == apostrophe && i > start && classes[line[i-1]]&(letter|digit) != 0:
			inner |= apostrophe
			i++
		default:
			inner |= opener
			i = groupEnd(line, i)
		}
	}
	return len(line), inner
}

// groupEnd returns the index after the quote or bracket that closes line[i]. One
// that is never closed was cut off, and takes the rest of the line.
func groupEnd(line []byte, i int) int {
	if c := line[i]; c == '"' || c == '\'' || c == '`' {
		return quoteEnd(line, i)
	}
	for depth := 0; i < len(line); i++ {
		if nesting[line[i]] {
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
	}
	return len(line)
}

var nesting = word.NewClass(`"([{}])`)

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

// classify sets the shape of a token that has text. inner is the classes of all
// but its first byte.
func (t *token) classify(inner class) {
	text := t.text
	first := classes[text[0]]
	all := first | inner
	t.shape = value
	switch {
	case first == opener:
		t.shape = groupShape(text)
	case first == apostrophe:
	case len(text) <= len("->") && classesOf(text)&(letter|digit) == 0:
		if text[0] > ' ' && text[len(text)-1] > ' ' {
			t.shape = aside
		}
	case all&(symbol|opener|stopper) != 0:
		t.label = labelLen(text)
	case len(text) > maxWord:
	case word.HasPrefix(text, "--") && all&^(letter|hyphen) == 0:
		t.shape = aside
	case first&letter == 0:
	case all&^(letter|apostrophe) == 0:
		if inner&upper != 0 && all&lower != 0 {
			t.shape = camel
		} else {
			t.shape = plain
			t.role = roleOf(text)
		}
	case all&^(letter|hyphen) == 0, all&^(letter|underscore) == 0:
		t.shape = compound
	case isVersion(text), isTerm(text):
		t.shape = plain
	case all&^(letter|digit|dot) == 0 && isGoName(text):
		t.shape = camel
	}
}

func classesOf(text []byte) (all class) {
	for _, c := range text {
		all |= classes[c]
	}
	return all
}

// groupShape tells the words that an author put in brackets from data.
func groupShape(text []byte) shape {
	if text[0] != '(' && text[0] != '[' || len(text) < len("[ab]") || len(text) > maxAside {
		return value
	}
	inside := classesOf(text[1 : len(text)-1])
	switch last := text[len(text)-1]; {
	case inside&^(letter|space|hyphen|apostrophe) != 0:
		return value
	case text[0] == '(' && last == ')' && inside&space != 0:
		return aside
	case text[0] == '[' && last == ']':
		return tag
	}
	return value
}

var keyBytes = word.NewClass(word.Lower + word.Upper + "_-")

// labelLen returns the length of the `key=`, `name(` or `name[` that text starts
// with, or 0. A key with a capital, as in SomeFeature=true, is data itself.
func labelLen(text []byte) int {
	n := keyBytes.Span(text)
	if n == 0 || n > maxWord || n == len(text) || classes[text[0]]&letter == 0 {
		return 0
	}
	switch last := text[len(text)-1]; {
	case text[n] == '=' && classes[text[0]] == lower, text[n] == '(' && last == ')', text[n] == '[' && last == ']':
		return n + 1
	}
	return 0
}

// isVersion reports whether text is an API's version, such as v1, V3 or v1beta1.
func isVersion(text []byte) bool {
	if len(text) < len("v1") || text[0]|0x20 != 'v' || !word.IsDigit(text[1]) {
		return false
	}
	stage := text[2:]
	if len(stage) == 0 {
		return true
	}
	name := string(stage[:len(stage)-1])
	return (name == "alpha" || name == "beta") && word.IsDigit(stage[len(stage)-1])
}

// isGoName reports whether text, which is letters, digits and dots, is a name in a
// program: metav1.Status, addrConn.createTransport, ContainerInfoV2. Hosts and
// resources have no capitals, and random strings have more of them, or more digits.
func isGoName(text []byte) bool {
	var uppers, digits, dots int
	for i, c := range text {
		switch classes[c] {
		case upper:
			uppers++
		case digit:
			digits++
			if i < 2 || text[i-1]|0x20 != 'v' {
				return false
			}
		case dot:
			dots++
		}
	}
	return uppers > 0 && uppers*3 <= len(text) && digits <= 1 && dots <= 1
}
