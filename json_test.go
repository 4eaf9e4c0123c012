package kubelog_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

func ExampleEvent_UnmarshalJSON() {
	const input = `{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"slow fdatasync","took":"1.3s"}`
	for r := k3slog.NewReader(strings.NewReader(input), nil); r.Scan(); {
		stored, err := json.Marshal(r.Event())
		if err != nil {
			log.Fatal(err)
		}

		var e kubelog.Event
		if err := json.Unmarshal(stored, &e); err != nil {
			log.Fatal(err)
		}
		took, _ := e.Fields.Get("took").Duration()
		fmt.Println(e.Level, e.Message, took)
	}
	// Output: warn slow fdatasync 1.3s
}

func throughJSON(t *testing.T, e *kubelog.Event) *kubelog.Event {
	t.Helper()
	b, err := json.Marshal(e)
	require.NoError(t, err)
	back := &kubelog.Event{Thread: -1, Err: io.EOF}
	require.NoError(t, json.Unmarshal(b, back))
	clear(b)
	return back
}

func TestEventThroughJSON(t *testing.T) {
	const zap = `{"level":"warn","ts":"2025-03-07T10:15:02.5+01:00","logger":"l","caller":"a.go:7","msg":"é\n<",`
	sameError := cmp.Comparer(func(a, b error) bool {
		return fmt.Sprintf("%T %[1]v", a) == fmt.Sprintf("%T %[1]v", b) && errors.Is(a, kubelog.ErrTooLong) == errors.Is(b, kubelog.ErrTooLong)
	})
	for name, line := range map[string]string{
		"every kind":      zap + `"s":"\"42\"","i":18446744073709551615,"b":true,"n":null,"a":[1],"o":{"k":"\n"},"s":""}`,
		"envelope":        `Mar  7 09:15:02 node-a k3s[8]: I0307 09:15:02.000001 8 a.go:7] "m" k="v"`,
		"plain":           "hello",
		"cut off":         zap,
		"too long":        zap + `"s":"` + strings.Repeat("x", 1<<16) + `"}`,
		"nested too deep": zap + `"a":` + strings.Repeat("[", 20_000),
	} {
		r := k3slog.NewReader(strings.NewReader(line), &kubelog.Options{Source: "a.log", MaxRecordBytes: 1 << 15})
		require.True(t, r.Scan())
		e := r.Event().Clone()
		assert.Empty(t, cmp.Diff(e, throughJSON(t, e), sameError), name)
	}
}

func TestPauseThroughJSON(t *testing.T) {
	const first = `I0307 09:15:03.100000 1 trace.go:236] Trace[1]: "Get" (07-Mar-2025 09:15:02.400) (total time: 700ms):` + "\n"
	pause := func() io.Reader { return &failOnce{kubelog.ErrIdle} }
	log := io.MultiReader(strings.NewReader(first), pause(), pause(), pause(), strings.NewReader("Trace[1]: [700ms] [700ms] END\n"))
	var damaged *kubelog.Event
	for r := k3slog.NewReader(log, nil); r.Scan(); {
		if errors.Is(r.Event().Err, kubelog.ErrIdle) {
			damaged = r.Event().Clone()
		}
	}
	require.NotNil(t, damaged)
	back := throughJSON(t, damaged)
	assert.ErrorIs(t, back.Err, kubelog.ErrIdle)
	assert.EqualError(t, back.Err, damaged.Err.Error())
}

// failOnce is an empty source whose first Read fails.
type failOnce struct{ err error }

func (f *failOnce) Read([]byte) (int, error) {
	err := f.err
	f.err = io.EOF
	return 0, err
}

func TestEventJSONKeepsItsKeys(t *testing.T) {
	const stored = `{"Time":"2025-03-07T09:15:02Z","Received":"0001-01-01T00:00:00Z","Assumed":"year","Level":"warn",` +
		`"Format":"klog","Message":"m","Logger":"","Raw":"r","Caller":{"File":"a.go","Line":7},"Thread":1,` +
		`"Fields":[{"Key":"k","Value":1}],` +
		`"Origin":{"Source":"","Host":"h","Program":"","Stream":"","Namespace":"","Pod":"","Container":"","PID":0},` +
		`"Line":2,"Offset":3,"Err":{"Offset":4,"Msg":"bad"}}`
	var e kubelog.Event
	require.NoError(t, json.Unmarshal([]byte(stored), &e))
	again, err := json.Marshal(e)
	require.NoError(t, err)
	assert.Equal(t, stored, string(again))
}

func TestForeignErrorThroughJSONStaysAnError(t *testing.T) {
	for _, err := range []error{io.EOF, &json.SyntaxError{Offset: 1}} {
		assert.ErrorContains(t, throughJSON(t, &kubelog.Event{Err: err}).Err, "damaged record")
	}
}

func TestBadJSONLeavesEventAlone(t *testing.T) {
	e := kubelog.Event{Line: 7}
	require.ErrorContains(t, json.Unmarshal([]byte(`{"Line":1,"Level":"loud"}`), &e), `unknown level "loud"`)
	require.NoError(t, json.Unmarshal([]byte("null"), &e))
	assert.Equal(t, kubelog.Event{Line: 7}, e)
	assert.Error(t, new(kubelog.Value).UnmarshalJSON([]byte("tru")))
}
