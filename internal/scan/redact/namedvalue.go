package redact

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// A name is one whose value may be secret, at its place in a text.
type name struct {
	*Finder
	spelling   []byte
	kind       nameKind
	start, end int
	quote      []byte // that follows it, with its backslashes
}

// hideNamedValue hides the value of the name that the phrase is in.
func hideNamedValue(f *Finder, start, _ int) {
	n := nameAround(f, min(start+1, len(f.text)))
	if n.kind == harmless {
		return
	}
	at := n.end + len(n.quote)
	if f.has(at, "'") {
		at++
	}
	afterSpaces := f.span(spaces, at, maxWord)
	isFlag := n.spelling[0] == '-'
	switch {
	case f.has(at, "="): // password=VALUE
		n.hideValue(at+len("="), nil)
	case f.escapedLen(at, "u003d") > 0: // as some writers of JSON escape that
		n.hideValue(at+f.escapedLen(at, "u003d"), nil)
	case f.has(afterSpaces, "= "): // password = VALUE
		n.hideValue(afterSpaces+len("= "), nil)
	case f.has(afterSpaces, ":"): // "password": VALUE
		n.hideAfterColon(afterSpaces + len(":"))
	case n.kind.isCredential() && isFlag: // --token VALUE
		n.hideFlagValue(at)
	case n.kind.isCredential(): // with token VALUE, or {"name":"DB_PASSWORD","value":"VALUE"}
		n.hideAfterSpace(at)
		n.hidePairedValue(at)
	}
}

func nameAround(f *Finder, inside int) name {
	n := name{Finder: f, start: f.spanBack(nameBytes, inside, maxWord), end: f.span(nameBytes, inside, maxWord)}
	if f.hasBefore(n.start, `\`) { // the first letters are those of an escape
		escape := len("n")
		if f.has(n.start, "u00") {
			escape = len("u0026")
		}
		n.start = min(n.start+escape, n.end)
	}
	n.spelling = f.text[n.start:n.end]
	n.kind = kindOfName(n.spelling)
	n.quote = f.quoteAt(n.end)
	return n
}

func (n *name) isInQuery() bool {
	return n.hasBefore(n.start, "?") || n.hasBefore(n.start, "&") || n.hasBefore(n.start, escapedAmpersand)
}

func (n *name) endsIn(ending string) bool { return hasSuffixFold(n.spelling, ending) }

// hideValue hides the value at offset at, if the kind of the name says so. If that is not a
// string, its Mark gets the given quotes.
func (n *name) hideValue(at int, quote []byte) {
	if n.kind == commandName && n.isInQuery() {
		n.hide(at, n.queryValueEnd(at))
		return
	}
	// Only the start of the value decides, so that a long one is read only if it is hidden.
	const enough = 320
	head, listSeparator := n.ahead(at, enough), n.at(n.start-1)
	if !n.kind.hides(n.spelling, head[head.valueStart(0):head.valueEnd(0, listSeparator)]) {
		return
	}
	if n.isQuoted(at) {
		n.hide(n.valueStart(at), n.valueEnd(at, 0))
		return
	}
	at = n.afterScheme(at)
	end := n.valueEnd(at, listSeparator)
	for n.endsIn("cookie") && n.has(end, "; ") && n.startsPair(end+2, '=') {
		end = n.bareEnd(end+2, 0)
	}
	n.hideAs(quote, at, end)
}

// afterScheme returns where the credentials start in "Authorization: Bearer VALUE", or else at.
func (n *name) afterScheme(at int) int {
	end := n.span(letters, at, maxWord)
	isKnown := hasPrefixFold(n.text[at:], "bearer ") || hasPrefixFold(n.text[at:], "basic ") || hasPrefixFold(n.text[at:], "token ")
	isCapitalized := end > at && !lowerCase[n.text[at]] && n.has(end, " ")
	if isKnown || (isCapitalized && n.endsIn("authorization")) {
		return end + len(" ")
	}
	return at
}

// hideAfterColon tells JSON, Go's structs, headers and YAML from "failed to get token: EOF".
func (n *name) hideAfterColon(colonEnd int) {
	at := n.span(spaces, colonEnd, maxWord)
	isBracketed := n.has(at, "{") || n.has(at, "map[") || (n.has(at, "[") && n.quote != nil)
	switch {
	case n.lineBreakAt(n.span(blockIndicators, at, len("|-"))) > 0:
		n.hideYAMLBlock(at)
	case at == colonEnd, n.isQuoted(at), isBracketed:
		n.hideValue(at, n.quote)
	case n.kind.isCredential():
		n.hideWords(at)
	}
}

// hideWords judges the bare words at offset at, which follow a credential's name and a colon.
func (n *name) hideWords(at int) {
	line := n.ahead(at, maxWord)
	isErrorChain := bytes.Contains(line[:line.messageEnd(0)], []byte(": "))
	isHeader := n.endsIn("authorization") || n.endsIn("cookie")
	startsPassword := n.kind == passwordName && n.startsLine(n.start) && !isErrorChain
	switch {
	case isHeader && (n.afterScheme(at) > at || startsPassword):
		n.hideValue(at, nil)
	case startsPassword: // in YAML, it can have spaces
		n.hide(at, n.messageEnd(at))
	case n.looksSecret(at):
		n.hideValue(at, nil)
	}
}

// looksSecret judges the word at offset at, which follows the name in what may be prose.
func (n *name) looksSecret(at int) bool {
	end := at + n.ahead(at, maxWord).bareEnd(0, 0)
	value := bytes.TrimRight(n.text[at:end], ".!")
	isLast := n.endsLine(end) || n.has(end, ",") || n.has(end, "}")
	isProse := letters.Span(value) == len(value) && len(value) < minRandom
	isStatus := digits.Span(value) == len("401") && len(value) == len("401")
	switch {
	case n.has(end, ":"): // failed to get token: x509: ...
		return false
	case !isLast: // bad token: 4f9a01bc for node a
		return looksRandom(value)
	case n.kind == passwordName, n.startsLine(n.start): // token: abcdef
		return true
	case isJustSecret(n.spelling): // cannot get secret: db-1
		return objectNameBytes.Span(value) < len(value)
	}
	return !isProse && !isStatus // failed to get token: Unauthorized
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

// hideAfterSpace reads prose, from the end of the name:
//
//	connecting with token VALUE
//	create user ann with password 'VALUE'
func (n *name) hideAfterSpace(space int) {
	isPath := bytes.ContainsAny(n.spelling, "/")
	if !n.has(space, " ") || n.quote != nil || n.kind == referenceName || isPath {
		return
	}
	at := space + len(" ")
	if n.has(at, "starting with ") { // Rancher's agent shows half of its token
		at += len("starting with ")
	}
	head := n.ahead(at, maxWord)
	value := head[head.valueStart(0):head.valueEnd(0, 0)]
	isOtherPair := n.startsPair(at, '=') || n.startsPair(at, ':')
	isSecret := looksRandom(value) && !isObjectName(value) && !isOtherPair
	if n.isQuoted(at) { // a name such as "default-token-x7k2p" has hyphens
		isSecret = n.endsIn("password") || (isSecret && len(value) > len("abcdef") && !bytes.ContainsAny(value, "- "))
	}
	if isSecret {
		n.hideValue(at, nil)
	}
}

// hideFlagValue reads the word after a flag, or the next string of a list, from the separator on.
func (n *name) hideFlagValue(separator int) {
	at := n.span(spaces, separator+1, maxWord)
	isNext := n.has(separator, " ") || (n.has(separator, ",") && n.isQuoted(at))
	if !isNext || n.has(n.valueStart(at), "-") {
		return
	}
	switch string(n.text[at:n.span(nameBytes, at, maxWord)]) {
	case "is", "has", "was", "must", "can", "cannot", "not", "or", "and", "flag", "option", "to": // prose about the flag
		return
	}
	n.hideValue(at, nil)
}

var betweenMembers = word.NewClass(" \t\n,\"\\")

// hidePairedValue reads the member after one whose value is the name, from the end of that.
func (n *name) hidePairedValue(at int) {
	const longest = 32
	at = n.span(betweenMembers, at, longest)
	keyEnd := n.span(nameBytes, at, longest)
	quote := n.quoteAt(keyEnd)
	separator := keyEnd + len(quote)
	if hasSuffixFold(n.text[at:keyEnd], "value") && (n.has(separator, ":") || n.has(separator, "=")) {
		n.hideValue(n.span(spaces, separator+1, longest), quote)
	}
}

var blockIndicators = word.NewClass("|>-")

// hideYAMLBlock hides the lines after the one with offset at that are indented further than the name.
func (n *name) hideYAMLBlock(at int) {
	if n.kind == commandName || n.kind == referenceName {
		return
	}
	indent := n.start - n.spanBack(indentBytes, n.start, maxWord)
	start := n.span(blockIndicators, at, len("|-"))
	end := start
	for at = start; n.lineBreakAt(at) > 0; at = n.lineEnd(at) {
		at += n.lineBreakAt(at)
		isBlank := n.lineBreakAt(at) > 0 && at-end < maxWord
		if isBlank {
			continue
		}
		if n.span(indentBytes, at, maxWord)-at <= indent {
			break
		}
		end = n.lineEnd(at)
	}
	n.hide(start+n.lineBreakAt(start), end)
}
