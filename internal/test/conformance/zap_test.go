package conformance

import (
	"bytes"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.etcd.io/etcd/client/pkg/v3/logutil"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
)

// A fixedClock always tells the same time.
type fixedClock struct {
	zapcore.Clock
	now time.Time
}

func (c fixedClock) Now() time.Time { return c.now }

// etcdLogger returns a logger with etcd's settings.
func etcdLogger(format kubelog.Format, output io.Writer, options ...zap.Option) *zap.Logger {
	encoder := zapcore.NewJSONEncoder
	if format == etcdlog.FormatZapConsole {
		encoder = zapcore.NewConsoleEncoder
	}
	core := zapcore.NewCore(encoder(logutil.DefaultZapLoggerConfig.EncoderConfig), zapcore.AddSync(output), zap.DebugLevel)
	return zap.New(core, append(options, zap.AddCaller())...)
}

var zapLevels = map[zapcore.Level]kubelog.Level{
	zap.DebugLevel: kubelog.LevelDebug, zap.InfoLevel: kubelog.LevelInfo, zap.WarnLevel: kubelog.LevelWarn,
	zap.ErrorLevel: kubelog.LevelError, zap.DPanicLevel: kubelog.LevelPanic,
}

func zapRecord(t *rapid.T, format kubelog.Format, message string) *kubelog.Event {
	now, name := anyInstant.Draw(t, "now"), rapid.SampledFrom([]string{"", "raft", "etcd-client"}).Draw(t, "name")
	level := rapid.SampledFrom(slices.Sorted(maps.Keys(zapLevels))).Draw(t, "level")
	pairs := pairsOf(anyText, true).Draw(t, "pairs")
	if len(pairs) > 0 && rapid.Bool().Draw(t, "odd key") {
		pairs[0].key = "any key " + asJSONHasIt(anyText.Draw(t, "key"))
	}
	var fields []zap.Field
	for _, p := range pairs {
		fields = append(fields, zap.Any(p.key, p.value))
	}
	var output bytes.Buffer
	logger := etcdLogger(format, &output, zap.WithClock(fixedClock{now: now})).Named(name)
	e := readOne(t, &output, func() { logger.Log(level, message, fields...) })

	require.Equal(t, format, e.Format)
	require.Equal(t, now.Truncate(time.Microsecond).Format(time.RFC3339Nano), e.Time.Format(time.RFC3339Nano))
	require.Zero(t, e.Assumed)
	require.Equal(t, zapLevels[level], e.Level)
	require.Equal(t, name, e.Logger.String())
	require.Equal(t, "conformance/zap_test.go", e.Caller.File.String())
	requireFields(t, pairs, e.Fields, asJSONHasIt)
	return e
}

func zapJSON(t *rapid.T) {
	message := anyText.Draw(t, "message")
	require.Equal(t, asMessage(asJSONHasIt(message)), zapRecord(t, etcdlog.FormatZap, message).Message.String())
}

func zapConsole(t *rapid.T) {
	message := rawLine.Draw(t, "message")
	if strings.Contains("\t"+message, "\t{\"") || strings.HasSuffix(message, "\t") {
		t.Skip("ambiguous: the fields start with a tab and a brace, and gaps have any width")
	}
	require.Equal(t, message, zapRecord(t, etcdlog.FormatZapConsole, message).Message.String())
}

func TestZapJSON(t *testing.T)    { rapid.Check(t, zapJSON) }
func TestZapConsole(t *testing.T) { rapid.Check(t, zapConsole) }

func FuzzZap(f *testing.F) {
	fuzz(f, func(t *rapid.T) {
		zapJSON(t)
		zapConsole(t)
	})
}

func TestZapStack(t *testing.T) {
	for _, format := range []kubelog.Format{etcdlog.FormatZap, etcdlog.FormatZapConsole} {
		var output bytes.Buffer
		logger := etcdLogger(format, &output, zap.AddStacktrace(zap.ErrorLevel))
		logger.Error("failed", zap.Int("n", 1))
		logger.Info("next")
		events := readAll(t, output.Bytes())
		require.Len(t, events, 2, format)
		require.Equal(t, "1", events[0].Fields.Get("n").String())
		require.Contains(t, events[0].Message.String()+events[0].Fields.Get("stacktrace").String(), "conformance.TestZapStack\n\t")
	}
}
