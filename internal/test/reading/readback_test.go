package reading

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/recordtest"
)

// An event that is read back is printed as it was, with the same record and the same trace.
func TestPrintedEventsCanBeReadBack(t *testing.T) {
	p := eventjson.Printer{AddPattern: true}
	printed := func(e *kubelog.Event) string {
		var out strings.Builder
		require.NoError(t, p.Print(&out, e))
		return out.String()
	}
	eachEventOfTheTestData(t, func(e *kubelog.Event) {
		var back kubelog.Event
		line := printed(e)
		require.NoError(t, json.Unmarshal([]byte(line), &back), line)
		assert.Equal(t, line, printed(&back))
	})
}

func TestWhatIsReadBackFromAPrintedEvent(t *testing.T) {
	want := recordtest.Event(t, `Mar  7 09:15:02 node-a k3s[7]: E0307 09:15:02.120000       7 a.go:1] "failed" n=1 pods=["a"] err="a \"b`)
	var line strings.Builder
	require.NoError(t, new(eventjson.Printer).Print(&line, want))
	got := new(kubelog.Event)
	require.NoError(t, json.Unmarshal([]byte(line.String()), got))
	logtest.Equal(t, logtest.Flatten(want), logtest.Flatten(got))
	assert.IsType(t, new(kubelog.SyntaxError), got.Err)

	require.NoError(t, json.Unmarshal([]byte(`{"error":"record too long: cut","format":"plain","msg":"a"}`), got))
	assert.ErrorIs(t, got.Err, kubelog.ErrTooLong)
	assert.Equal(t, kubelog.FormatPlain, got.Format)
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"format":"klog","level":"loud"}`), got), `unknown level "loud"`)
}
