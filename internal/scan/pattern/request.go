package pattern

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// AppendRequest is Append for the message of an audit event, in which all is data.
// It keeps what tells one kind of request from another:
//
//	get /api/v1/namespaces/shop/pods/web-0/log by ann: 403 Forbidden
//	get /api/v1/namespaces/<*>/pods/<*>/log by <*>: 403 Forbidden
func AppendRequest(dst, message []byte) []byte {
	line := firstLine(message)
	verb, rest, found := bytes.Cut(line, []byte(" /"))
	if !found || classesOf(verb)&^letter != 0 {
		return Append(dst, message, Printf)
	}
	path, rest, _ := bytes.Cut(rest, []byte{' '})
	var status []byte
	if colon := bytes.LastIndexByte(line, ':'); colon >= 0 && word.HasShape(line[colon:], ": 000") {
		status = line[colon:]
	}
	// The user and three names can each grow into a wildcard.
	if len(verb)+len(" /")+len(path)+len(" by ")+len(status)+4*len(wildcard) > MaxLen {
		return Append(dst, message, Printf)
	}
	dst = append(dst, verb...)
	dst = append(dst, ' ')
	dst = appendPath(dst, path)
	if word.HasPrefix(rest, "by ") {
		dst = append(dst, " by "+wildcard...)
	}
	return append(dst, status...)
}

// appendPath masks the names in a path, which comes without its first slash.
// After an API's version, words and names take turns. Elsewhere only the first
// segment is a word.
func appendPath(dst, path []byte) []byte {
	const maxPairs = 3 // namespace, object, and what follows a subresource
	path = bytes.TrimSuffix(path, []byte{':'})
	words, pairs := 1, 1
	switch {
	case len(path) == 0:
		return append(dst, '/')
	case word.HasPrefix(path, "api/"):
		words, pairs = 3, maxPairs // api/v1/pods
	case word.HasPrefix(path, "apis/"):
		words, pairs = 4, maxPairs // apis/batch/v1/jobs
	}
	for ; pairs > 0 && len(path) > 0; pairs-- {
		var segment []byte
		for ; words > 0 && len(path) > 0; words-- {
			segment, path, _ = bytes.Cut(path, []byte{'/'})
			dst = append(dst, '/')
			dst = append(dst, segment...)
		}
		if len(path) == 0 {
			break
		}
		dst = append(dst, "/"+wildcard...)
		if string(segment) == "proxy" {
			break
		}
		_, path, _ = bytes.Cut(path, []byte{'/'})
		words = 1
	}
	return dst
}
