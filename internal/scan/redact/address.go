package redact

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// This file has the rules for the password in an address. That may hold any character, since an
// address is most often logged because such a character kept it from being parsed.

// maxUserInfo is how long the user and the password can be. Those that a cloud signs have a KiB.
const maxUserInfo = 2 << 10

var (
	hostBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "-.")
	userBytes = classWithout(" \t\r\n\"/:[=")
)

func classWithout(members string) *word.Class {
	class := word.NewClass(members)
	for i := range class {
		class[i] = !class[i]
	}
	return class
}

// hideUserInfo reads an address back from its "@":
//
//	postgres://k3s:VALUE@db.example/k3s
//	https://VALUE@git.example/repo
//	k3s:VALUE@tcp(db.example:3306)/k3s
func hideUserInfo(f *Finder, sign, host int) {
	if f.has(host, "sha256:") { // the digest of an image
		return
	}
	// A password can have "://" in it, so the nearest scheme is not the only one to try.
	before := f.text[max(sign-maxUserInfo, 0):sign]
	tries := 2
	for colon := len(before); colon >= 0 && tries > 0; {
		colon = bytes.LastIndexByte(before[:colon], ':')
		if slashes := before.slashesLen(colon + 1); colon >= 0 && slashes > 0 {
			hideURLUserInfo(f, sign-len(before)+colon, slashes, sign)
			tries--
		}
	}
	start := f.spanBack(addressBytes, sign, maxUserInfo)
	colon := f.indexAhead(start, sign-start, ":")
	if colon < 0 || f.indexAhead(start, sign-start, "//") >= 0 {
		return
	}
	if f.startsDatastoreHost(host) && !isKey(f.text[colon+1:sign]) { // as in "url:/apis/users/ann@example.org/a"
		f.hide(colon+1, sign)
	}
}

var addressBytes = classWithout(" \t\r\n\"")

// slashesLen returns the length of the "//" at offset at, escaped or not, or 0.
func (t text) slashesLen(at int) int {
	first := t.escapedLen(at, "/")
	if second := t.escapedLen(at+first, "/"); first > 0 && second > 0 {
		return first + second
	}
	return 0
}

// hideURLUserInfo reads the URL whose scheme ends at a colon, if the "@" at sign is its own.
func hideURLUserInfo(f *Finder, schemeEnd, slashes, sign int) {
	user := schemeEnd + len(":") + slashes
	colon := f.span(userBytes, user, sign-user)
	if colon == sign && string(f.text[user:sign]) != "git" {
		f.hide(user, sign)
	}
	if !f.has(colon, ":") || f.isWebPort(schemeEnd, colon) {
		return
	}
	password := f.text[colon+1 : sign]
	leavesString := bytes.Contains(password, []byte(`","`)) || bytes.Contains(password, []byte(`":`))
	isProse := bytes.Contains(password, []byte(" ")) && (len(password) > maxWord || password[0] == ' ')
	isEarlierURL := bytes.Contains(password, []byte("@")) && bytes.Contains(password, []byte("://"))
	if !leavesString && !isProse && !isEarlierURL && bytes.IndexByte(password, '\n') < 0 {
		f.hide(colon+1, sign)
	}
}

// isWebPort reports whether a colon starts the port of a URL whose path may have an "@", as in
// "https://192.0.2.1:6443/apis/users/ann@example.org".
func (t text) isWebPort(schemeEnd, colon int) bool {
	end := t.span(digits, colon+1, len("65535"))
	isPort := end > colon+1 && !alphanumeric[t.at(end)] && !t.has(end, "@")
	isWeb := t.hasBefore(schemeEnd, "http") || t.hasBefore(schemeEnd, "https") || t.hasBefore(schemeEnd, "wss")
	return isPort && (isWeb || wordEnds[t.at(end)])
}

// startsDatastoreHost reports whether the text at offset at is like "tcp(db)", "db:3306" or "db/k3s".
// The "@" of a mail address is followed by none of these, and that of a Go module by a version.
func (t text) startsDatastoreHost(at int) bool {
	end := t.span(hostBytes, at, maxWord)
	hasPort := t.has(end, ":") && digits[t.at(end+1)]
	isVersion := t.has(at, "v") && digits[t.at(at+1)]
	return !isVersion && (hasPort || t.has(end, "(") || t.has(end, "/"))
}

// hideUnparsedPassword reads the error of Go's parser. That cuts the address at a "#" in the
// password, and then quotes the piece of the password that it has stumbled over:
//
//	parse "postgres://k3s:VALUE": invalid port ":VALUE" after host
func hideUnparsedPassword(f *Finder, _, quote int) {
	address := f.ahead(quote, maxUserInfo)
	if address.quoteAt(0) == nil {
		return
	}
	end := address.valueEnd(0, 0)
	schemeEnd := address.span(hostBytes, address.valueStart(0), maxWord)
	slashes := address.slashesLen(schemeEnd + 1)
	colon := address.span(userBytes, schemeEnd+1+slashes, maxWord)
	if slashes == 0 || colon >= end || !address.has(colon, ":") || address.isWebPort(schemeEnd, colon) {
		return
	}
	password := address[colon+1 : end]
	if sign := bytes.LastIndexByte(password, '@'); sign >= 0 && password.startsDatastoreHost(sign+1) && bytes.ContainsAny(password[sign:], "/") {
		password = password[:sign]
	}
	f.hide(quote+colon+1, quote+colon+1+len(password))

	const longestWording = len(`\\\": net/url: invalid URL escape `)
	next := address.indexAhead(address.valueStart(end), longestWording, `"`)
	if next < 0 {
		return
	}
	next = address.spanBack(backslashes, next, maxBackslashes)
	start, stop := address.valueStart(next), address.valueEnd(next, 0)
	if address.has(start, ":") {
		start++
	}
	if start < stop && bytes.Contains(password, address[start:stop]) {
		f.hide(quote+start, quote+stop)
	}
}

// hideUserPassword reads a flag of etcdctl and curl:
//
//	--user=root:VALUE
func hideUserPassword(f *Finder, _, end int) {
	colon := f.span(userBytes, f.valueStart(end+1), maxWord)
	if (f.has(end, "=") || f.has(end, " ")) && f.has(colon, ":") && !f.hasBefore(colon, "system") {
		f.hide(colon+1, f.bareEnd(colon+1, 0))
	}
}
