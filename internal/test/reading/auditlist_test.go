package reading

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

func auditItem(n int) string {
	return fmt.Sprintf(`{"level":"Request","auditID":"a%d","stage":"ResponseComplete","verb":"get","requestObject":{"items":[{}]},"stageTimestamp":%q}`, n, receivedTime)
}

const auditListStart = `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[`

func TestAuditListAmongOtherLines(t *testing.T) {
	list := auditListStart + auditItem(1) + "," + auditItem(2) + "," + auditItem(3) + "]}"
	want := []string{header + "received", auditItem(1), auditItem(2), auditItem(3), header + "again", auditItem(1), auditItem(2), auditItem(3)}
	text := strings.Join([]string{want[0], list, want[4], list}, "\n")
	restartEvery(t, 1)
	logs := map[string]string{"bare": text + "\n"}
	for _, c := range []envelope{criWhole, cri, docker, syslogFile, journalJSON, stack(podPrefix, timestamps)} {
		logs[c.name] = c.carry(text, "node-a")
	}
	for name, log := range logs {
		var got []string
		for _, e := range read(t, log, in2024()) {
			assert.Empty(t, e.Err, name)
			assert.NotEmpty(t, e.Format, name)
			got = append(got, e.Raw)
		}
		assert.Equal(t, want, got, name)
		checkResuming(t, log, anyFormat, in2024())
	}
}

func TestAuditListInAnyLayout(t *testing.T) {
	items := auditItem(1) + ", " + auditItem(2)
	for _, list := range []string{
		auditListStart + items + "]}",
		`{"kind": "EventList", "apiVersion": "audit.k8s.io/v1", "items": [` + items + `]}`,
		`{ "apiVersion": "audit.k8s.io/v1", "items": [ ` + items + ` ], "kind": "EventList", "metadata": {} }`,
		`{"items":[` + items + `],"kind":"EventList","apiVersion":"audit.k8s.io/v1"}`,
	} {
		a := newRecorder(in2024())
		a.Push(&kubelog.Line{Text: kubelog.Text(header + "failed")})
		a.Push(&kubelog.Line{Text: kubelog.Text(list)})
		a.Flush()
		for _, events := range [][]result{a.events, read(t, join(header+"failed", list), in2024())} {
			var got []string
			for _, e := range events {
				got = append(got, fmt.Sprint(e.Line, " ", e.Raw, e.Err))
			}
			assert.Equal(t, []string{"1 " + header + "failed", "2 " + auditItem(1), "2 " + auditItem(2)}, got, list)
		}
	}
}

func TestAuditListInALogThatIsNewestFirst(t *testing.T) {
	var lines []string
	for second := 59; second > 30; second-- {
		lines = append(lines, klogAt(fmt.Sprint("0307 09:15:", second)))
	}
	lines[25] = auditListStart + auditItem(1) + "," + auditItem(2) + "]}"
	events := read(t, join(lines...), in2024())
	require.Len(t, events, len(lines)+1)
	assert.Equal(t, []string{auditItem(1), auditItem(2), lines[26]}, []string{events[25].Raw, events[26].Raw, events[27].Raw})
}

func TestAuditListThatIsDamaged(t *testing.T) {
	for _, last := range []string{auditItem(2)[:60], auditItem(2) + ",", auditItem(2) + "]", auditItem(2) + "]}more", auditItem(2) + ",7]}"} {
		events := read(t, header+"received\n"+auditListStart+auditItem(1)+","+last+"\n", in2024())
		require.Len(t, events, 3)
		assert.Empty(t, events[1].Err)
		assert.Equal(t, last, events[2].Raw)
		assert.NotEmpty(t, events[2].Err, last)
	}
}
