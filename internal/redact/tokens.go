package redact

import "github.com/kubelog/kubelog/internal/word"

// This file has the rules for credentials that show by their shape what they are.

var (
	encodedBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "+/=-_.~")
	jwtBytes     = word.NewClass(word.Lower + word.Upper + word.Digits + "-_")
	tokenBytes   = word.NewClass(word.Lower + word.Digits)
)

// encodedWord hides the word of base64 that starts with the phrase.
func (f *Finder) encodedWord(start, _ int) { f.hide(start, f.span(encodedBytes, start, len(f.text))) }

// bearerToken reads "Bearer VALUE" wherever it stands, but not "invalid bearer token".
func (f *Finder) bearerToken(_, end int) {
	if looksRandom(f.text[end:f.span(encodedBytes, end, maxName)]) {
		f.hide(end, f.bareEnd(end))
	}
}

// dottedToken reads a JWT, whose second part starts as JSON does in base64, and a bootstrap
// token, whose first part is public:
//
//	HEADER.eyJpc3MiOi.SIGNATURE
//	abcdef.0123456789abcdef
func (f *Finder) dottedToken(dot, end int) {
	const idSize, secretSize, longestHeader = 6, 16, 1 << 10
	if f.has(end, "eyJ") {
		f.encodedWord(f.spanBack(jwtBytes, dot, longestHeader), 0)
		return
	}
	if !tokenBytes[f.at(dot+secretSize)] || alphanumeric[f.at(end+secretSize)] {
		return
	}
	secret := f.ahead(end, secretSize)
	id := f.spanBack(tokenBytes, dot, idSize)
	startsWord := !alphanumeric[f.at(id-1)] || f.hasBefore(id, `\n`)
	if tokenBytes.Span(secret) == secretSize && dot-id == idSize && startsWord && !isEventSuffix(secret) {
		f.hide(end, end+secretSize)
	}
}

// isEventSuffix reports whether text is the time in the name of a Kubernetes Event, as in
// "worker.17a3b5c8d9e0f123". It counts nanoseconds, in hexadecimal.
func isEventSuffix(text []byte) bool {
	return text[0] == '1' && text[1] >= '4' && hexDigits.Span(text) == len(text)
}

// joinToken reads the token of k3s and RKE2, which starts with the hash of a public certificate:
//
//	K10HASH::server:VALUE
func (f *Finder) joinToken(start, _ int) {
	if !f.has(start, "K10") {
		return
	}
	const hashSize = 64
	if hashEnd := f.span(alphanumeric, start+len("K10"), hashSize); f.has(hashEnd, "::") {
		f.hide(hashEnd+len("::"), f.bareEnd(hashEnd+len("::")))
	}
}

// privateKey hides what stands between the first and the last line of a key in PEM.
func (f *Finder) privateKey(_, end int) {
	const longestLabel = 40
	labelEnd := f.indexAhead(end, longestLabel, "-----")
	if labelEnd < 0 || f.indexAhead(end, labelEnd-end, "PRIVATE") < 0 {
		return
	}
	start := labelEnd + len("-----")
	keyEnd := f.indexAhead(start, len(f.text), "-----END")
	if keyEnd < 0 {
		keyEnd = len(f.text)
	}
	f.hide(start, keyEnd)
}
