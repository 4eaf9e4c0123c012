package eventjson

import (
	"bytes"
	"encoding/json"
	"slices"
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

// loggedFieldsCases maps a record to the first part of it that can be copied.
var loggedFieldsCases = map[string]string{
	zapStart + `"caller":"a.go:1","msg":"m","a":"x","b":[1, 2],"c":"\u003c\"","d":1}`: `"a":"x","b":[1, 2]`,
	zapStart + `"msg":"m","a":"µs` + "\xff\u009b" + `","caller":"x"}`:                 `"a":"µs` + "\xff\u009b" + `","caller":"x"`,
	zapStart + `"msg":"m","a":1,"a":2}`:                                               `"a":1,"a":2`,
	zapStart + `"msg":"m","a": 1}`:                                                    "",
	zapStart + `"msg":"m","\n":1}`:                                                    "",
	zapStart + `"msg":"m","a":1,"b":"cut`:                                             `"a":1`,
	zapStart + `"a":1,"msg":"m","b":2}`:                                               `"a":1`,
	`{"level":"info","msg":"m","a":1,"ts":1741338902}`:                                `"a":1`,
}

func TestLoggedMembers(t *testing.T) {
	for record, want := range loggedFieldsCases {
		r := etcdlog.NewReader(strings.NewReader(record), nil)
		require.True(t, r.Scan())
		members, _ := loggedMembers(r.Event().Raw, r.Event().Fields)
		require.Equal(t, want, string(members), record)
	}
}

// A shipper hides a value, or adds one, before it prints an event.
func TestChangedFieldsArePrintedAsChanged(t *testing.T) {
	hidden := kubelog.StringValue([]byte("***"))
	for want, change := range map[string]func(kubelog.Fields) kubelog.Fields{
		`{"a":"one","b":"t\"wo","c":30}`: func(f kubelog.Fields) kubelog.Fields { return f },
		`{"a":"***","b":"***","c":"***"}`: func(f kubelog.Fields) kubelog.Fields {
			f[0].Value, f[1].Value, f[2].Value = hidden, hidden, hidden
			return f
		},
		`{"a":"one","b":"*\"wo","c":30}`: func(f kubelog.Fields) kubelog.Fields { f[1].Value.Text()[0] = '*'; return f },
		`{"a":"on","b":"t\"wo","c":30}`: func(f kubelog.Fields) kubelog.Fields {
			f[0].Value = kubelog.StringValue(f[0].Value.Text()[:2])
			return f
		},
		`{"a":"one","b":"t\"wo","c":"30"}`:        func(f kubelog.Fields) kubelog.Fields { f[2].Value = kubelog.StringValue(f[2].Value.Text()); return f },
		`{"a":"one","c":30}`:                      func(f kubelog.Fields) kubelog.Fields { return slices.Delete(f, 1, 2) },
		`{"a":"one"}`:                             func(f kubelog.Fields) kubelog.Fields { return f[:1] },
		`{"c":30,"b":"t\"wo","a":"one"}`:          func(f kubelog.Fields) kubelog.Fields { slices.Reverse(f); return f },
		`{"a":"one","b":"t\"wo","c":30,"d":null}`: func(f kubelog.Fields) kubelog.Fields { return append(f, kubelog.Field{Key: kubelog.Text("d")}) },
	} {
		r := etcdlog.NewReader(strings.NewReader(zapStart+`"caller":"a.go:1","msg":"m","a":"one","b":"t\"wo","c":30}`), nil)
		require.True(t, r.Scan())
		e := r.Event()
		e.Fields = change(e.Fields)
		var out bytes.Buffer
		require.NoError(t, new(Printer).Print(&out, e))
		require.Contains(t, out.String(), `"fields":`+want+"}\n")
	}
}

// FuzzFields checks that the fast paths say what the slow ones do, and as harmlessly.
func FuzzFields(f *testing.F) {
	for record := range loggedFieldsCases {
		f.Add(record + "\n" + record)
	}
	f.Fuzz(func(t *testing.T, log string) {
		var p Printer
		for r := etcdlog.NewReader(strings.NewReader(log), nil); r.Scan(); {
			copied := printed(t, &p, r.Event())
			fastpath.Without(func() { require.Equal(t, printed(t, &p, r.Event()), copied) })
		}
	})
}

func printed(t *testing.T, p *Printer, e *kubelog.Event) (object map[string]any) {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, p.Print(&out, e))
	line := bytes.TrimSuffix(out.Bytes(), []byte("\n"))
	require.True(t, utf8.Valid(line) && !bytes.ContainsFunc(line, unicode.IsControl), "%q", line)
	d := json.NewDecoder(&out)
	d.UseNumber()
	require.NoError(t, d.Decode(&object))
	return object
}
