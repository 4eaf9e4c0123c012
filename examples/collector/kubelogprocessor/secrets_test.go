package kubelogprocessor

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/internal/test/secrettest"
)

// sent returns all that the processor makes of some lines, each of which comes with its original.
func sent(t *testing.T, change func(*Config), lines ...string) (records []plog.LogRecord, asJSON string) {
	t.Helper()
	r := newRig(t, change)
	batch := batchOf("/var/log/k3s.log", lines...)
	for _, record := range recordsOf(batch) {
		record.Attributes().PutStr(attr.Original, record.Body().Str())
	}
	require.NoError(t, r.send(batch))
	r.stop()
	for _, batch := range r.taken {
		text, err := new(plog.JSONMarshaler).MarshalLogs(batch)
		require.NoError(t, err)
		asJSON += string(text)
	}
	return r.records(), asJSON
}

func byDefault(*Config) {}

func TestNoRecordHasASecret(t *testing.T) {
	for _, shape := range secrettest.Shapes {
		lines := []string{shape.Text(), "Mar  7 09:15:02 node-a k3s[1]: " + shape.Text()}
		lines = append(lines, strings.Split(strings.Join(shape.Logs(), ""), "\n")...)
		_, output := sent(t, byDefault, lines...)
		require.Empty(t, secrettest.Leak(output), shape)
		_, output = sent(t, func(c *Config) { c.KeepSecrets = true }, lines...)
		require.NotEmpty(t, secrettest.Leak(output), shape)
	}
}

func TestAnUnknownLineLosesOnlyItsSecret(t *testing.T) {
	records, _ := sent(t, byDefault, "Mar  7 09:15:02 node-a sudo[1]: k3s agent --token hunter2 --debug")
	assert.Equal(t, "Mar  7 09:15:02 node-a sudo[1]: k3s agent --token [redacted] --debug", records[0].Body().Str())
}

func TestEachItemOfAnAuditListIsARecord(t *testing.T) {
	item := func(verb string) string {
		return `{"level":"Request","auditID":"1","stage":"ResponseComplete","verb":"` + verb + `","requestObject":{"a":"hunter2"}}`
	}
	list := `{"kind":"EventList","apiVersion":"audit.k8s.io/v1","items":[` + item("create") + "," + item("patch") + `,{"cut`
	records, output := sent(t, byDefault, klogLine("failed"), list, zapLine("next"))
	var bodies []string
	for _, record := range records {
		bodies = append(bodies, record.Body().Str())
		assert.Equal(t, "/var/log/k3s.log", attr.Get(record.Attributes(), attr.FilePath))
	}
	assert.Equal(t, []string{"failed", "create", "patch", `{"cut`, "next"}, bodies)
	assert.Empty(t, secrettest.Leak(output))
}
