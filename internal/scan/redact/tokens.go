package redact

import "github.com/kubelog/kubelog/internal/scan/word"

// This file has the rules for credentials that show by their shape what they are.

var (
	encodedBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "+/=-_.~")
	jwtBytes     = word.NewClass(word.Lower + word.Upper + word.Digits + "-_")
	tokenBytes   = word.NewClass(word.Lower + word.Digits)
)

// hideEncodedWord hides the word of base64 that starts with the phrase.
func hideEncodedWord(f *Finder, start, _ int) {
	f.hide(start, f.span(encodedBytes, start, len(f.text)))
}

// hideNextWord hides the value that follows the phrase.
func hideNextWord(f *Finder, _, end int) { f.hide(f.valueStart(end), f.valueEnd(end, 0)) }

// hideBearerToken reads "Bearer VALUE" wherever it stands, but not "invalid bearer token".
func hideBearerToken(f *Finder, _, end int) {
	if looksRandom(f.text[end:f.span(encodedBytes, end, maxWord)]) {
		f.hide(end, f.bareEnd(end, 0))
	}
}

// hideDottedToken reads a JWT, whose second part starts as JSON does in base64, and a bootstrap
// token, whose first part is public:
//
//	HEADER.eyJpc3MiOi.SIGNATURE
//	abcdef.0123456789abcdef
func hideDottedToken(f *Finder, dot, start int) {
	const idSize, secretSize, longestHeader = 6, 16, 1 << 10
	if f.has(start, "eyJ") {
		hideEncodedWord(f, f.spanBack(jwtBytes, dot, longestHeader), 0)
		return
	}
	end := start + secretSize
	if !tokenBytes[f.at(end-1)] || alphanumeric[f.at(end)] || f.span(tokenBytes, start, secretSize) < end {
		return
	}
	id := dot - idSize
	followsEscape := f.hasBefore(id, `\n`) || f.has(id-len(`\u003c`), `\u00`)
	hasID := f.spanBack(tokenBytes, dot, idSize) == id && (followsEscape || !alphanumeric[f.at(id-1)])
	isInDomain := f.has(end, ".") && letters[f.at(end+1)]
	if hasID && !isInDomain && !isEventSuffix(f.text[start:end]) {
		f.hide(start, end)
	}
}

// isEventSuffix reports whether suffix is the time in the name of a Kubernetes Event, as in
// "worker.17a3b5c8d9e0f123". It counts nanoseconds, in hexadecimal.
func isEventSuffix(suffix []byte) bool {
	return suffix[0] == '1' && suffix[1] >= '4' && hexDigits.Span(suffix) == len(suffix)
}

// hideJoinToken reads the token of k3s and RKE2, which starts with the hash of a public certificate:
//
//	K10HASH::server:VALUE
func hideJoinToken(f *Finder, start, _ int) {
	if !f.has(start, "K10") {
		return
	}
	const hashSize = 64
	if hashEnd := f.span(alphanumeric, start+len("K10"), hashSize); f.has(hashEnd, "::") {
		f.hide(hashEnd+len("::"), f.bareEnd(hashEnd+len("::"), 0))
	}
}

// hidePrivateKey hides what stands between the first and the last line of a key in PEM.
func hidePrivateKey(f *Finder, _, end int) {
	const longestLabel = 40
	labelEnd := f.indexAhead(end, longestLabel, "-----")
	if labelEnd >= 0 && f.indexAhead(end, labelEnd-end, "PRIVATE") >= 0 {
		start := labelEnd + len("-----")
		f.hide(start, f.indexOrEnd(start, "-----END"))
	}
}
