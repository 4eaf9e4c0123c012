package main

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// withPairs splits a structured message into its text and its pairs, by hand: the
// logfmt libraries fail on the JSON that klog leaves unquoted. It allocates nothing.
//
//go:noinline
func withPairs(header klogParser) lineParser {
	var buf []byte
	// cutQuoted returns the value of the string that text starts with, and what follows.
	cutQuoted := func(text string) (value, rest string, err error) {
		value, rest, closed := strings.Cut(text[1:], `"`)
		if closed && strings.IndexByte(value, '\\') < 0 {
			return value, rest, nil
		}
		start := len(buf)
		for rest = text[1:]; ; {
			plain := strings.IndexByte(rest, '"')
			if plain < 0 {
				return "", "", errLine
			}
			escape := strings.IndexByte(rest[:plain], '\\')
			if escape < 0 {
				buf = append(buf, rest[:plain]...)
				return view(buf[start:]), rest[plain+1:], nil
			}
			buf = append(buf, rest[:escape]...)
			var c rune
			c, _, rest, err = strconv.UnquoteChar(rest[escape:], '"')
			if err != nil {
				return "", "", err
			}
			buf = utf8.AppendRune(buf, c)
		}
	}
	return func(line []byte, r *record, s *sink) (err error) {
		if !header(view(line), r) || !strings.HasPrefix(r.Message, `"`) {
			return errLine
		}
		buf = buf[:0]
		var rest string
		r.Message, rest, err = cutQuoted(r.Message)
		for err == nil && rest != "" {
			var key, value string
			key, rest, _ = strings.Cut(rest[1:], "=")
			if strings.HasPrefix(rest, `"`) {
				value, rest, err = cutQuoted(rest)
			} else {
				rest = rest[bareLen(rest):]
			}
			s.field(key, value)
		}
		return err
	}
}

// bareLen returns the length of the number or the JSON that text starts with.
func bareLen(text string) int {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case c == ' ' && !quoted:
			return i
		}
	}
	return len(text)
}
