package conformance

import (
	"bytes"
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

var logrusLevels = map[logrus.Level]kubelog.Level{
	logrus.TraceLevel: kubelog.LevelTrace, logrus.DebugLevel: kubelog.LevelDebug, logrus.InfoLevel: kubelog.LevelInfo,
	logrus.WarnLevel: kubelog.LevelWarn, logrus.ErrorLevel: kubelog.LevelError, logrus.FatalLevel: kubelog.LevelFatal,
}

// logrusRecord logs message and pairs, and checks all but those two.
func logrusRecord(t *rapid.T, formatter logrus.Formatter, message string, pairs []pair) *kubelog.Event {
	now, level := anyInstant.Draw(t, "now"), rapid.SampledFrom(slices.Sorted(maps.Keys(logrusLevels))).Draw(t, "level")
	slices.SortFunc(pairs, func(a, b pair) int { return cmp.Compare(a.key, b.key) })
	var output bytes.Buffer
	entry := (&logrus.Logger{Out: &output, Formatter: formatter, Level: logrus.TraceLevel}).WithTime(now)
	for _, p := range pairs {
		entry = entry.WithField(p.key, p.value)
	}
	e := readOne(t, &output, func() { entry.Log(level, message) })
	require.Equal(t, k3slog.FormatLogrus, e.Format)
	require.Equal(t, logrusLevels[level], e.Level)
	require.Equal(t, now.Format(time.RFC3339Nano), e.Time.Format(time.RFC3339Nano))
	return e
}

func logrusText(t *rapid.T) {
	message, pairs := anyText.Filter(isOwnMessage).Draw(t, "message"), pairsOf(anyText, false).Draw(t, "pairs")
	e := logrusRecord(t, &logrus.TextFormatter{DisableColors: true, TimestampFormat: time.RFC3339Nano}, message, pairs)
	require.Equal(t, asMessage(message), e.Message.String())
	requireFields(t, pairs, e.Fields, unchanged)
}

func TestLogrusText(t *testing.T) { rapid.Check(t, logrusText) }

func TestLogrusJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		message, pairs := anyText.Filter(isOwnMessage).Draw(t, "message"), pairsOf(anyText, true).Draw(t, "pairs")
		e := logrusRecord(t, &logrus.JSONFormatter{TimestampFormat: time.RFC3339Nano}, message, pairs)
		for i, p := range pairs {
			if d, ok := p.value.(time.Duration); ok {
				pairs[i].value = int64(d) // encoding/json writes it so
			}
		}
		require.Equal(t, asMessage(asJSONHasIt(message)), e.Message.String())
		requireFields(t, pairs, e.Fields, asJSONHasIt)
	})
}

// looksLikePairs matches what sets the pairs apart from a message in the terminal
// form, once the colours are gone.
var looksLikePairs = regexp.MustCompile(`  [\w./-]+=`)

func TestLogrusTerminal(t *testing.T) {
	formatter := &logrus.TextFormatter{ForceColors: true, FullTimestamp: true, TimestampFormat: time.RFC3339Nano}
	rapid.Check(t, func(t *rapid.T) {
		message, pairs := rawLine.Filter(isOwnMessage).Draw(t, "message"), pairsOf(anyText, false).Draw(t, "pairs")
		if looksLikePairs.MatchString(message) || strings.Contains(message, "\x1b[") { // the message's colours go with logrus's
			t.Skip("ambiguous")
		}
		e := logrusRecord(t, formatter, message, pairs)
		require.Equal(t, strings.TrimRight(message, " "), e.Message.String()) // it is padded with spaces
		requireFields(t, pairs, e.Fields, unchanged)
	})
}
