package eventjson

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/fastpath"
)

const zapStart = `{"level":"info","ts":"2025-03-07T09:15:02.120Z",`

// loggedFieldsCases maps a record to the part of it that can be copied.
var loggedFieldsCases = map[string]string{
	zapStart + `"caller":"a.go:1","msg":"m","a":"\u003c\"","b":[1, 2]}`: `"a":"\u003c\"","b":[1, 2]`,
	zapStart + `"msg":"m","a":"µs` + "\xff\u009b" + `","caller":"x"}`:   `"a":"µs` + "\xff\u009b" + `","caller":"x"`,
	zapStart + `"msg":"m","a":1,"a":2}`:                                 `"a":1,"a":2`,
	zapStart + `"msg":"m"}`:                                             "",
	zapStart + `"msg":"m","a":1} `:                                      "",
	zapStart + `"msg":"m","a":{"cut":1}`:                                "",
	zapStart + `"a":1,"msg":"m","b":2}`:                                 "",
	zapStart + `"msg":"m\n","a":1}`:                                     "",
	`{"level":"info","msg":"m","a":1,"ts":1741338902}`:                  "",
	`{"level":"info","ts":"soon","msg":"m","a":1}`:                      "",
}

func TestLoggedFields(t *testing.T) {
	for record, want := range loggedFieldsCases {
		r := etcdlog.NewReader(strings.NewReader(record), nil)
		require.True(t, r.Scan())
		require.Equal(t, want, string(loggedFields(r.Event())), record)
	}
}

// FuzzFields checks that copied fields say what quoted ones do, and are as harmless.
func FuzzFields(f *testing.F) {
	for record := range loggedFieldsCases {
		f.Add(record)
	}
	f.Fuzz(func(t *testing.T, log string) {
		for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
			copied := printed(t, r.Event())
			fastpath.Without(func() { require.Equal(t, printed(t, r.Event()), copied) })
		}
	})
}

func printed(t *testing.T, e *kubelog.Event) (object map[string]any) {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, new(Printer).Print(&out, e))
	line := bytes.TrimSuffix(out.Bytes(), []byte("\n"))
	require.True(t, utf8.Valid(line) && !bytes.ContainsFunc(line, unicode.IsControl), "%q", line)
	d := json.NewDecoder(&out)
	d.UseNumber()
	require.NoError(t, d.Decode(&object))
	return object
}
