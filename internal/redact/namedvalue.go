package redact

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/word"
)

// maxName is how far a name is followed in each direction from its phrase.
const maxName = 128

var nameBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "-_./")

// A name is one whose value may be secret, at its place in the text.
type name struct {
	text       []byte
	kind       nameKind
	start, end int
	quote      []byte // that follows it, with its backslashes
}

// namedValue hides the value of the name that the phrase is in. It reads:
//
//	password=VALUE            --token VALUE        "--token","VALUE"
//	"password":"VALUE"        Password:VALUE       {"name":"DB_PASSWORD","value":"VALUE"}
//	Authorization: VALUE      with token VALUE
func (f *Finder) namedValue(start, _ int) {
	n := f.nameAround(start + 1)
	if n.kind == harmless {
		return
	}
	at := n.end + len(n.quote)
	if f.has(at, "'") {
		at++
	}
	isFlag := n.text[0] == '-'
	switch {
	case f.has(at, "="):
		f.assignedValue(&n, at+1, nil)
	case f.has(at, " = "):
		f.assignedValue(&n, at+3, nil)
	case f.has(at, ":"):
		f.valueAfterColon(&n, at+1)
	case !n.kind.isCredential():
	case isFlag && (f.has(at, " ") || f.has(at, ",")):
		f.flagValue(&n, at)
	case f.has(at, " ") && n.kind != secretName && n.quote == nil:
		f.valueAfterSpace(&n, at+1)
	default:
		f.pairedValue(&n, at)
	}
}

func (f *Finder) nameAround(inside int) (n name) {
	n.start = f.spanBack(nameBytes, inside, maxName)
	n.end = f.span(nameBytes, inside, maxName)
	if f.hasBefore(n.start, escapedAmpersand[:1]) { // the first letters are those of an escape
		escape := 1
		if f.has(n.start-1, escapedAmpersand) {
			escape = len(escapedAmpersand) - 1
		}
		n.start = min(n.start+escape, n.end)
	}
	n.text = f.text[n.start:n.end]
	n.kind = kindOfName(n.text)
	n.quote = f.quoteAt(n.end)
	return n
}

// escapedAmpersand is how Go's JSON writes the "&" in a URL.
const escapedAmpersand = `\u0026`

func (f *Finder) isInQuery(n *name) bool {
	return f.hasBefore(n.start, "?") || f.hasBefore(n.start, "&") || f.hasBefore(n.start, escapedAmpersand)
}

// assignedValue hides the value at offset at, if n's kind says so. If that is not a string,
// its Mark gets the given quotes.
func (f *Finder) assignedValue(n *name, at int, quote []byte) {
	if n.kind == commandName && f.isInQuery(n) {
		f.hide(at, f.queryValueEnd(at))
		return
	}
	start := f.valueStart(at)
	// Only the start of the value decides, so that a long one is read only if it is hidden.
	const telling = 320
	glimpse := Finder{text: f.ahead(at, telling)}
	value := glimpse.text[glimpse.valueStart(0):glimpse.valueEnd(0)]
	isStruct := start == at && f.startsStruct(at) && !f.hasBefore(at, "=")
	if !n.kind.hides(value, isStruct) {
		return
	}
	end := f.valueEnd(at)
	if start > at {
		quote = nil
	}
	if credentials := f.afterScheme(start); credentials > start && start == at {
		start = credentials
		end = f.bareEnd(start)
	}
	if hasSuffixFold(n.text, "cookie") {
		end = f.cookiesEnd(end)
	}
	f.hideAs(quote, start, end)
}

// startsStruct reports whether JSON's or Go's way of printing one starts at offset at.
func (f *Finder) startsStruct(at int) bool {
	return f.has(at, "{") || f.has(at, "(*") || f.has(at, "&") && f.has(f.span(nameBytes, at+1, maxName), "{")
}

// afterScheme returns where the credentials start in "Bearer VALUE", or else at.
func (f *Finder) afterScheme(at int) int {
	for _, scheme := range [...]string{"Bearer ", "Basic ", "Token ", "Negotiate "} {
		if hasPrefixFold(f.text[at:], scheme) {
			return at + len(scheme)
		}
	}
	return at
}

// cookiesEnd passes the further cookies in "a=1; b=2", from the end of the first.
func (f *Finder) cookiesEnd(end int) int {
	for f.has(end, "; ") && f.startsPair(end+2) {
		end = f.bareEnd(end + 2)
	}
	return end
}

// valueAfterColon tells JSON, Go's structs, headers and YAML from "failed to get token: EOF".
func (f *Finder) valueAfterColon(n *name, colonEnd int) {
	at := f.span(spaces, colonEnd, maxName)
	switch {
	case f.startsBlock(at):
		f.yamlBlock(n, at)
	case at == colonEnd, f.valueStart(at) > at:
		f.assignedValue(n, at, n.quote)
	case f.has(at, "{"), f.has(at, "[") && n.quote != nil, f.has(at, "map["):
		f.assignedValue(n, at, n.quote)
	case !n.kind.isCredential():
	case f.afterScheme(at) > at && hasSuffixFold(n.text, "authorization"):
		f.assignedValue(n, at, nil)
	case n.kind == passwordName && f.startsLine(n.start) && !f.isErrorChain(at):
		f.assignedValue(n, at, nil)
	case f.looksSecret(n, at):
		f.assignedValue(n, at, nil)
	}
}

// isErrorChain reports whether the line goes on from at like "server message: access denied".
func (f *Finder) isErrorChain(at int) bool {
	line := f.ahead(at, maxName)
	return bytes.Contains(line[:word.IndexEither(line, 0, '\n', '\\')], []byte(": "))
}

// looksSecret judges the word at offset at, which follows a name in what may be prose.
func (f *Finder) looksSecret(n *name, at int) bool {
	glimpse := Finder{text: f.ahead(at, maxName)}
	end := at + glimpse.bareEnd(0)
	value := bytes.TrimRight(f.text[at:end], ".!")
	isLast := f.endsLine(end)
	switch {
	case f.has(end, ":"): // a link in a chain of errors, such as "x509: "
		return false
	case isLast && f.startsLine(n.start):
		return true
	case letters.Span(value) == len(value) && len(value) < minRandom:
		return isLast && n.kind == passwordName
	case isLast:
		return n.kind != secretName || objectNameBytes.Span(value) < len(value) || len(n.text) > len("secret")
	}
	return looksRandom(value)
}

// minRandom is the length from which a word without digits is taken for no word of prose.
const minRandom = 20

// looksRandom reports whether a word is unlike those of prose, a status code or a path.
func looksRandom(value []byte) bool {
	const shortest = 6
	if len(value) < shortest || value[0] == '/' || value[0] == '(' {
		return false
	}
	return bytes.ContainsAny(value, word.Digits) || letters.Span(value) >= minRandom
}

// valueAfterSpace reads "with token VALUE", and "PASSWORD 'VALUE'" in SQL.
func (f *Finder) valueAfterSpace(n *name, at int) {
	if f.has(at, "starting with ") { // Rancher's agent shows half of its token
		at += len("starting with ")
	}
	glimpse := Finder{text: f.ahead(at, maxName)}
	value := glimpse.text[:glimpse.bareEnd(0)]
	switch {
	case f.valueStart(at) > at:
		if hasSuffixFold(n.text, "password") {
			f.assignedValue(n, at, nil)
		}
	case f.startsPair(at), isObjectName(value), bytes.IndexByte(n.text, '/') >= 0:
	case looksRandom(value):
		f.assignedValue(n, at, nil)
	}
}

// flagValue reads the word or the string after a flag, from the separator on.
func (f *Finder) flagValue(n *name, separator int) {
	at := f.span(spaces, separator+1, maxName)
	inList := f.has(separator, ",")
	if f.has(f.valueStart(at), "-") || inList && f.valueStart(at) == at {
		return
	}
	switch string(f.text[at:f.span(nameBytes, at, maxName)]) {
	case "is", "has", "was", "must", "can", "cannot", "not", "or", "and", "flag", "option", "to": // prose about the flag
		return
	}
	f.assignedValue(n, at, nil)
}

// pairedValue reads the member after one whose value is the name, from the end of that.
func (f *Finder) pairedValue(n *name, at int) {
	const longestGap = 32
	at = f.span(separators, at, longestGap)
	keyEnd := f.span(nameBytes, at, longestGap)
	if !hasSuffixFold(f.text[at:keyEnd], "value") {
		return
	}
	quote := f.quoteAt(keyEnd)
	if at = keyEnd + len(quote); f.has(at, ":") || f.has(at, "=") {
		f.assignedValue(n, f.span(spaces, at+1, longestGap), quote)
	}
}

// startsBlock reports whether the value of a key of YAML, at offset at, is on the next lines.
func (f *Finder) startsBlock(at int) bool {
	return f.lineBreakAt(f.span(blockIndicators, at, len("|-"))) > 0
}

// yamlBlock hides the lines that are indented further than the name.
func (f *Finder) yamlBlock(n *name, at int) {
	if n.kind == commandName || n.kind == secretName {
		return
	}
	indent := n.start - f.spanBack(indentBytes, n.start, maxName)
	start := f.span(blockIndicators, at, len("|-"))
	end := start
	for f.lineBreakAt(end) > 0 {
		next := end + f.lineBreakAt(end)
		if f.span(indentBytes, next, maxName)-next <= indent {
			break
		}
		end = f.lineEnd(next)
	}
	if end > start {
		f.hide(start+f.lineBreakAt(start), end)
	}
}
