package trace

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/etcdtrace"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// commaFields splits "accept:a, b,client:::1,verb:PUT". Nothing is quoted, so a
// comma ends a value only if a key follows at once.
func (b *builder) commaFields(s *Span, text []byte) {
	if len(text) == 0 {
		return
	}
	s.RawFields = decode.Clip(text)
	for searches := 0; len(text) > 0; {
		colon := word.Index(text, 0, ':')
		key, rest := text[:colon], text[min(colon+1, len(text)):]
		end := -1
		if searches < len(chosenByClients) {
			var searched bool
			end, searched = clientValueEnd(key, rest)
			if searched {
				searches++
			}
		}
		if string(key) == "err" || string(key) == "error" {
			end = len(rest)
		} else if end < 0 {
			end = valueEnd(rest)
		}
		if !b.addField(s, key, rest[:end]) {
			return
		}
		text = rest[min(end+1, len(rest)):]
	}
}

func valueEnd(b []byte) int {
	end := word.Index(b, 0, ',')
	for end < len(b) && etcdtrace.KeyLen(b[end+1:]) == 0 {
		end = word.Index(b, end+1, ',')
	}
	return end
}

// chosenByClients lists the keys whose values can look like further fields, each
// with the keys that follow it in some version of the apiserver.
var chosenByClients = [...]struct {
	key  string
	next []string
}{
	{"accept", []string{",audit-id:", ",protocol:"}},
	{"url", []string{",user-agent:"}},
	{"user-agent", []string{",verb:", ",audit-id:", ",client:"}},
}

// clientValueEnd returns where the known next key starts in b, or -1.
func clientValueEnd(key, b []byte) (end int, searched bool) {
	for _, known := range &chosenByClients {
		if known.key != string(key) {
			continue
		}
		for _, next := range known.next {
			// Only the server's own values follow the user agent.
			end = bytes.Index(b, []byte(next))
			if end >= 0 && known.key == "user-agent" {
				end = bytes.LastIndex(b, []byte(next))
			}
			if end >= 0 {
				return end, true
			}
		}
		return -1, true
	}
	return -1, false
}

// cutFlatFields splits "Writing http response done count:12".
func cutFlatFields(b []byte) (name, fields []byte) {
	for i := word.Index(b, 0, ' '); i < len(b); i = word.Index(b, i+1, ' ') {
		if n := etcdtrace.KeyLen(b[i+1:]); n > 0 && i+n+2 < len(b) && b[i+n+2] != ' ' && !word.HasPrefix(b[i+n+2:], "//") {
			return b[:i], b[i+1:]
		}
	}
	return b, nil
}

// bracedFields splits etcd's "{key:value; key:value; }".
func (b *builder) bracedFields(s *Span, text []byte) {
	if word.HasPrefix(text, "{") {
		s.RawFields = decode.Clip(text)
	}
	for fields := etcdtrace.Braced(text); fields.More(); {
		if key, value := fields.Next(); !b.addField(s, key, value) {
			return
		}
	}
}
