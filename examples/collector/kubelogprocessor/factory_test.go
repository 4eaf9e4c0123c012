package kubelogprocessor

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/confmap"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.opentelemetry.io/collector/processor/processortest"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestLifecycle(t *testing.T) {
	f := NewFactory()
	require.Equal(t, "kubelog", f.Type().String())
	require.NoError(t, componenttest.CheckConfigStruct(f.CreateDefaultConfig()))
	sink := new(consumertest.LogsSink)

	unstarted, err := f.CreateLogs(t.Context(), processortest.NewNopSettings(f.Type()), f.CreateDefaultConfig(), sink)
	require.NoError(t, err)
	require.NoError(t, unstarted.Shutdown(t.Context()))

	p, err := f.CreateLogs(t.Context(), processortest.NewNopSettings(f.Type()), f.CreateDefaultConfig(), sink)
	require.NoError(t, err)
	assert.True(t, p.Capabilities().MutatesData)
	require.NoError(t, p.Start(t.Context(), componenttest.NewNopHost()))
	require.NoError(t, p.ConsumeLogs(t.Context(), batchOf("a", klogLine("last"))))
	require.NoError(t, p.Shutdown(t.Context()))
	require.NoError(t, p.Shutdown(t.Context()))
	require.ErrorIs(t, p.ConsumeLogs(t.Context(), batchOf("a", zapLine("late"))), errShutDown)
	assert.Equal(t, 1, sink.LogRecordCount())
}

func load(t *testing.T, settings map[string]any) *Config {
	t.Helper()
	cfg := defaultConfig()
	require.NoError(t, confmap.NewFromStringMap(settings).Unmarshal(cfg))
	return cfg
}

func TestConfig(t *testing.T) {
	cfg := load(t, map[string]any{
		"flush_interval": "5s", "stream_attributes": []any{"client.address"}, "year": 2024, "timezone": "+05:30",
		"keep_original": true, "max_record_bytes": 4096, "max_state_bytes": 65536,
	})
	require.NoError(t, cfg.Validate())
	assert.Equal(t, &Config{
		FlushInterval: 5 * time.Second, StreamAttributes: []string{"client.address"}, Year: 2024, Timezone: "+05:30",
		KeepOriginal: true, MaxRecordBytes: 4096, MaxStateBytes: 65536,
	}, cfg)
}

func TestValidateNamesTheSetting(t *testing.T) {
	for _, bad := range []struct {
		key   string
		value any
	}{
		{"flush_interval", "0s"}, {"year", 25}, {"year", 3000}, {"timezone", "Mars/Olympus"},
		{"max_record_bytes", 0}, {"max_record_bytes", 1 << 30}, {"max_state_bytes", 1 << 20},
	} {
		assert.ErrorContains(t, load(t, map[string]any{bad.key: bad.value}).Validate(), bad.key)
	}
}
