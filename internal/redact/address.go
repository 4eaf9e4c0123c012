package redact

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/word"
)

// maxUserInfo is how long the user and the password in an address can be.
const maxUserInfo = 1 << 10

var (
	digits    = word.NewClass(word.Digits)
	userBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "-_.%+@")
	hostBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "-.")
)

// userInfo hides the password before the "@" of an address. It may hold any character, since
// an address is most often logged because such a character kept it from being parsed.
//
//	postgres://k3s:VALUE@db.example/k3s
//	https://VALUE@git.example/repo
//	k3s:VALUE@tcp(db.example:3306)/k3s
func (f *Finder) userInfo(sign, host int) {
	if f.has(host, "sha256:") { // the digest of an image
		return
	}
	user, hasScheme := f.userStart(sign)
	if !hasScheme && !f.startsHostWithoutScheme(host) {
		return
	}
	userEnd := f.span(userBytes, user, sign-user)
	switch {
	case userEnd == sign && hasScheme && sign-user >= shortestToken:
		f.hide(user, sign)
	case f.has(userEnd, ":") && !f.isPortAndPath(userEnd+1, sign):
		f.hide(userEnd+1, sign)
	}
}

// shortestToken tells a token that stands alone before the "@" from a user such as "git".
const shortestToken = 12

// userStart returns where the user's name starts in the address with an "@" at that offset.
// An address has no space, unless it is a URL in quotes.
func (f *Finder) userStart(sign int) (user int, hasScheme bool) {
	start := max(sign-maxUserInfo, 0)
	for _, gap := range [...]string{" ", "\n", `","`, `":"`} {
		if i := f.indexBehind(sign, sign-start, gap); i >= 0 {
			start = i + len(gap)
		}
	}
	if scheme := f.indexBehind(sign, maxUserInfo, "://"); scheme >= 0 {
		url := f.spanBack(hostBytes, scheme, maxName)
		inQuotes := f.hasBefore(url, `"`) && !bytes.ContainsAny(f.text[url:sign], "\"\n")
		if scheme >= start || inQuotes {
			return scheme + len("://"), true
		}
	}
	if colon := f.indexAhead(start, sign-start, ":"); colon >= 0 {
		return f.spanBack(userBytes, colon, colon-start), false
	}
	return sign, false
}

// startsHostWithoutScheme reports whether the text at offset at is the rest of a MySQL address,
// or a host with a port. The "@" of a mail address or a user's name has neither.
func (f *Finder) startsHostWithoutScheme(at int) bool {
	end := f.span(hostBytes, at, maxName)
	return f.has(at, "tcp(") || f.has(at, "unix(") || f.has(at, "/") || f.has(end, ":") && digits[f.at(end+1)]
}

// isPortAndPath reports whether the text from start to sign is like "6443/apis/users/ann". The
// "@" at sign is then part of a path, unless the rest of a datastore's address follows.
func (f *Finder) isPortAndPath(start, sign int) bool {
	const longestPort = len("65535")
	end := f.span(digits, start, longestPort)
	hasPath := f.has(end, "/") || f.has(end, "?") || f.has(end, " ")
	return end > start && hasPath && !f.startsHostWithoutScheme(sign+1)
}

// passwordTakenForPort reads the error of Go's parser for a password with a "#", a "/" or a "?"
// in it. That takes the start of the password for a port, and may cut the address there:
//
//	parse "postgres://k3s:VALUE": invalid port ":VALUE" after host
func (f *Finder) passwordTakenForPort(start, end int) {
	scheme := f.indexBehind(start, maxUserInfo, "://")
	colon := f.valueStart(end)
	portEnd := f.indexAhead(colon, maxUserInfo, " after host")
	if scheme < 0 || !f.has(colon, ":") || portEnd < 0 {
		return
	}
	port := bytes.TrimRight(f.text[colon:portEnd], `\"`)
	userEnd := f.span(userBytes, scheme+len("://"), maxName)
	if bytes.HasPrefix(f.text[userEnd:], port) && bytes.IndexByte(f.text[scheme:userEnd], '@') < 0 {
		f.hide(userEnd+1, userEnd+len(port))
		f.hide(colon+1, colon+len(port))
	}
}
