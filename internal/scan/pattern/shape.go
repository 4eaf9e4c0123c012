package pattern

import "github.com/kubelog/kubelog/internal/scan/word"

// classifyWord sets the shape of a short token that starts with a letter and has no label.
func (t *token) classifyWord() {
	text := t.text
	inner := classesOf(text[1:])
	switch all := classes[text[0]] | inner; {
	case all&(symbol|opener|punctuation) != 0:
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
	case isGoName(text):
		t.shape = camel
	}
}

// isPunctuation reports whether text is the likes of - or =>.
func isPunctuation(text []byte) bool {
	return len(text) <= len("->") && classesOf(text)&(letter|digit) == 0 && text[0] > ' ' && text[len(text)-1] > ' '
}

// isFlag reports whether text is the name of a flag, such as --kubeconfig.
func isFlag(text []byte) bool {
	return word.HasPrefix(text, "--") && len(text) <= maxWord && classesOf(text)&^(letter|hyphen) == 0
}

func classesOf(text []byte) (all class) {
	for _, c := range text {
		all |= classes[c]
	}
	return all
}

// groupShape tells the words that an author put in brackets from data.
func groupShape(text []byte) shape {
	bracketed := text[0] == '(' || text[0] == '['
	if !bracketed || len(text) < len("[ab]") || len(text) > maxAside {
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

// labelLen returns the length of the `key=`, `name(` or `name[` that text starts with, or 0.
// The key would be text[:n]. One with a capital, as in SomeFeature=true, is data itself.
func labelLen(text []byte, n int) int {
	switch last := text[len(text)-1]; {
	case n > maxWord:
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

// isGoName reports whether text is letters, digits and dots that make a name in a
// program: metav1.Status, addrConn.createTransport, ContainerInfoV2. Hosts and
// resources have no capitals, and random strings have more of them, or more digits.
func isGoName(text []byte) bool {
	var uppers, digits, dots int
	for i, c := range text {
		switch classes[c] {
		case lower:
		case upper:
			uppers++
		case digit:
			digits++
			if i < 2 || text[i-1]|0x20 != 'v' {
				return false
			}
		case dot:
			dots++
		default:
			return false
		}
	}
	return uppers > 0 && uppers*3 <= len(text) && digits <= 1 && dots <= 1
}
