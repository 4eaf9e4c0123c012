package etcdlog_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

// FuzzJSON ends a zap line with any bytes. The Decoder must accept just what
// encoding/json does, and read the same values.
func FuzzJSON(f *testing.F) {
	for _, rest := range []string{
		`}`, `} `, `}}`, `,}`, `,"a":"b"`, `,"a":"b","c":"d","e":"f","":""}`, ` , "a" : [ 1 , 2 ] , "a" : { } }`,
		`,"n":[0,-0,1.5,-1e9,2E+3,1e-2,18446744073709551616],"t":true,"f":false,"z":null}`,
		`,"n":01}`, `,"n":1.}`, `,"n":-}`, `,"n":1e}`, `,"t":tru}`, `,"t":-true}`, `,"a":[1,]}`, `,"a":{"b"}}`, `,"a":[}]}`,
		`,"s":"\"\\\/\b\f\n\r\t\u00e9\ud83d\ude00","k\u0041":"\ud800x\udc00\ud800\u0041"}`,
		`,"s":"\x"}`, `,"s":"\u12"}`, ",\"s\":\"tab\there\"}", ",\"s\":\"\xff\x7f\xc3\"}",
		`,"o":{"k\n":["a\tb",{"c":[[]]}],"d":"\\"},"msg":"again","level":"x"}`,
		`,"long":"` + strings.Repeat("0123456789", 13) + `\\\"` + strings.Repeat("x", 61) + `\\","next":"y"}`,
		`,"deep":` + strings.Repeat("[", 101) + strings.Repeat("]", 101) + "}",
	} {
		f.Add(rest, false)
		f.Add(rest, true)
	}
	var d etcdlog.Decoder
	f.Fuzz(func(t *testing.T, rest string, unusual bool) {
		head := `{"level":"info","ts":"2025-03-07T09:15:02.120Z","logger":"l","caller":"a/b.go:1","msg":"m"`
		if unusual {
			head = `{"level":"error","ts":1741338902.12,"caller":"a/b.go:1","logger":"l", "msg":"m"`
		}
		record := []byte(head + rest)
		var e kubelog.Event
		err := d.Decode(record, &e)
		require.Equal(t, "m", e.Message.String(), "what comes before any damage is kept")
		if errors.Is(err, kubelog.ErrTooLong) {
			require.True(t, strings.Count(rest, "[")+strings.Count(rest, "{") > 100 || strings.Count(rest, ":") > 4000)
			return
		}
		require.Equal(t, json.Valid(record), err == nil, "Decode returned %v", err)
		if err != nil {
			return
		}
		var got []json.Token
		for _, field := range e.Fields {
			got = appendTokens(append(got, validUTF8(field.Key)), field.Value)
		}
		want := tokens(record)
		logtest.Equal(t, append([]json.Token(nil), want[11:len(want)-1]...), got)
	})
}

func tokens(b []byte) (all []json.Token) {
	d := json.NewDecoder(bytes.NewReader(b))
	d.UseNumber()
	for token, err := d.Token(); err == nil; token, err = d.Token() {
		all = append(all, token)
	}
	return all
}

func appendTokens(all []json.Token, v kubelog.Value) []json.Token {
	switch v.Kind() {
	case kubelog.KindString:
		return append(all, validUTF8(v.Text()))
	case kubelog.KindNumber:
		return append(all, json.Number(v.Text()))
	case kubelog.KindBool:
		b, _ := v.Bool()
		return append(all, b)
	case kubelog.KindArray:
		all = append(all, json.Delim('['))
		for elem := range v.Elems() {
			all = appendTokens(all, elem)
		}
		return append(all, json.Delim(']'))
	case kubelog.KindObject:
		all = append(all, json.Delim('{'))
		for key, member := range v.Members() {
			all = appendTokens(append(all, validUTF8(key)), member)
		}
		return append(all, json.Delim('}'))
	default:
		return append(all, nil)
	}
}

// validUTF8 replaces each bad byte as encoding/json does.
func validUTF8(text kubelog.Text) string { return string(bytes.Runes(text)) }
