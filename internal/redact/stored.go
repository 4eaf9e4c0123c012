package redact

import (
	"github.com/kubelog/kubelog/internal/number"
	"github.com/kubelog/kubelog/internal/word"
)

// This file has the rules for values on their way into or out of the cluster's store.

// storedValue reads a request of etcd's or kine's, as protobuf's text:
//
//	request_put:<key:"/registry/secrets/shop/db" value:"VALUE" >
//	Method:"PUT" Path:"/shop/db" Val:"VALUE"
func (f *Finder) storedValue(start, end int) {
	spelledSo := f.has(start, "value") || f.has(start, " Val") || f.hasBefore(end, "PrevValue:")
	if spelledSo && f.quoteAt(end) != nil && !f.isInLabel(start) {
		f.hide(f.valueStart(end), f.valueEnd(end))
	}
}

// isInLabel reports whether offset at follows the key in `labels:{key:"a" value:"b"}`.
func (f *Finder) isInLabel(at int) bool {
	const longestKey = 320
	key := f.indexBehind(at, longestKey, "key:")
	return f.hasBefore(key-len("{"), "labels:")
}

// sqlValues reads kine's insert. It leaves the key, which is the one value that starts with a slash.
//
//	INSERT INTO kine(name, value) values(?, ?) : [[/registry/secrets/shop/db VALUE]]
//	INSERT INTO kine(name, value) VALUES('/registry/secrets/shop/db', 'VALUE')
func (f *Finder) sqlValues(_, end int) {
	const longestStatement = 1 << 10
	for at := end; at < min(end+longestStatement, len(f.text)) && f.text[at] != '\n'; at++ {
		switch {
		case f.has(at, " : ["):
			f.sqlArguments(at + len(" : "))
			return
		case f.has(at, "'/"):
			at = word.Index(f.ahead(at, longestStatement), 1, '\'') + at
		case f.has(at, "'"):
			closing := f.singleQuotedEnd(at + 1)
			f.hide(at+1, closing)
			at = closing
		}
	}
}

var openingBrackets = word.NewClass("[")

func (f *Finder) sqlArguments(list int) {
	const longestKey = 1 << 10
	start := f.span(openingBrackets, list, 2)
	end := f.groupEnd(list)
	if f.hasBefore(end, "]]"[:start-list]) {
		end -= start - list
	}
	if space := f.indexAhead(start, min(end-start, longestKey), " "); f.has(start, "/") && space >= 0 {
		start = space + 1
	}
	f.hide(start, end)
	f.hiddenTo = max(f.hiddenTo, end)
}

// byteList reads the ways in which Go prints a slice of bytes:
//
//	[107 56 115 0 10 12]
//	[]byte{0x6b, 0x38}
func (f *Finder) byteList(start, end int) {
	if f.has(end, "]byte{0x") || f.has(end, "]uint8{0x") {
		f.hide(start, f.groupEnd(f.indexAhead(end, len("]uint8{"), "{")))
		return
	}
	const fewest = 6
	first, _ := number.Uint(f.ahead(end, len("255")))
	if first < ' ' { // a list of small numbers, such as those of processors
		return
	}
	count, listEnd := f.decimalBytes(end)
	if count >= fewest {
		f.hide(end, listEnd)
	}
}

// decimalBytes counts the numbers up to 255 that start at offset at, with a space between each two.
func (f *Finder) decimalBytes(at int) (count, end int) {
	for end = at; ; at = end + 1 {
		value, size := number.Uint(f.ahead(at, len("1000")))
		if size == 0 || value > 255 {
			return count, end
		}
		count++
		end = at + size
		if !f.has(end, " ") {
			return count, end
		}
	}
}

// environmentValue reads a variable in Go's dump of a container, from the member after its value:
//
//	EnvVar{Name:DATABASE,Value:VALUE,ValueFrom:nil,}
func (f *Finder) environmentValue(start, _ int) {
	const longest = 4 << 10
	name := f.indexBehind(start, longest, "Value:")
	if name < 0 {
		return
	}
	if at := name + len("Value:"); f.quoteAt(at) != nil {
		f.hide(f.valueStart(at), f.valueEnd(at))
	} else {
		f.hide(at, start-len(","))
	}
}

// loggedBody reads what client-go logs from verbosity 8. It is JSON, or a dump of many lines.
//
//	Response Body: VALUE
func (f *Finder) loggedBody(start, end int) {
	if f.has(start, "R") && f.hasBefore(end, "Body:") { // in lower case, an error follows
		f.hide(f.span(spaces, end, 1), len(f.text))
	}
}

var (
	base64Bytes = word.NewClass(word.Lower + word.Upper + word.Digits + "+/=")
	hexDigits   = word.NewClass(word.Digits + "abcdef")
)

// IsEncodedLine reports whether a line is nothing but encoded bytes. That is how the lines of a
// private key arrive if each is a record of its own, and the rest of a value that was split.
func IsEncodedLine(line []byte) bool {
	f := Finder{text: word.TrimLineEnd(line)}
	start := f.span(indentBytes, 0, len(line))
	text := f.text[start:]
	const shortest, certificateKey = 16, 64
	switch count, _ := f.decimalBytes(start); {
	case count >= shortest:
		return true
	case len(text) < 4 || len(text)%4 != 0 || base64Bytes.Span(text) < len(text):
		return false
	case hexDigits.Span(text) == len(text):
		return len(text) == certificateKey // as kubeadm prints it
	}
	padded := word.HasSuffix(text, "=") && alphanumeric[text[0]]
	return padded || len(text) >= shortest && hasBothCases(text) && (letters.Span(text) < len(text) || len(text) >= 2*minRandom)
}

func hasBothCases(text []byte) bool {
	var lower, upper bool
	for _, c := range text {
		lower = lower || lowerCase[c]
		upper = upper || letters[c] && !lowerCase[c]
	}
	return lower && upper
}
