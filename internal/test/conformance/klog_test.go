package conformance

import (
	"bytes"
	"errors"
	"flag"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap/zapcore"
	logsjson "k8s.io/component-base/logs/json"
	k8sklog "k8s.io/klog/v2"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

// klogOutput gets all that klog writes, at verbosity 4.
var klogOutput = sync.OnceValue(func() *bytes.Buffer {
	var flags flag.FlagSet
	k8sklog.InitFlags(&flags)
	if err := flags.Parse([]string{"-v=4", "-logtostderr=false", "-stderrthreshold=FATAL", "-one_output"}); err != nil {
		panic(err)
	}
	output := new(bytes.Buffer)
	k8sklog.SetOutput(output)
	return output
})

func requireKlogHeader(t *rapid.T, since time.Time, level kubelog.Level, e *kubelog.Event) {
	require.Equal(t, klog.FormatText, e.Format)
	require.Equal(t, level, e.Level)
	require.Equal(t, os.Getpid(), e.Thread)
	require.Equal(t, "klog_test.go", e.Caller.File.String())
	require.Positive(t, e.Caller.Line)
	requireRecent(t, since, e)
}

// looksStructured matches the printf text that no reader can tell from a
// structured message: a quoted string, and then nothing or something like a pair.
var looksStructured = regexp.MustCompile(`^"(\\.|[^"\\])*"( *$| *\n| +[\w./ -]+=)`)

func TestKlogPrintf(t *testing.T) {
	loggers := map[kubelog.Level]func(string, ...any){
		kubelog.LevelInfo: k8sklog.Infof, kubelog.LevelWarn: k8sklog.Warningf, kubelog.LevelError: k8sklog.Errorf,
	}
	rapid.Check(t, func(t *rapid.T) {
		level := rapid.SampledFrom(slices.Sorted(maps.Keys(loggers))).Draw(t, "level")
		message := rawLine.Draw(t, "message")
		// Further lines have no mark, so they must not look like a record's first.
		for _, line := range rapid.SliceOfN(rawLine, 0, 2).Draw(t, "lines") {
			message += "\n" + rapid.SampledFrom([]string{"\t.", "        .", "and then, "}).Draw(t, "indent") + line
		}
		if looksStructured.MatchString(message) {
			t.Skip("ambiguous")
		}
		since := time.Now()
		e := readOne(t, klogOutput(), func() { loggers[level]("%s", message) })
		requireKlogHeader(t, since, level, e)
		require.Equal(t, message, e.Message.String())
		require.Empty(t, e.Fields)
	})
}

// asKlogHasIt returns what is left of a string value. One with a newline is written
// as raw lines, so that it loses a final newline and the carriage returns before any.
func asKlogHasIt(s string) string {
	if !strings.Contains(s, "\n") {
		return s
	}
	return strings.TrimSuffix(strings.ReplaceAll(strings.TrimSuffix(s, "\n")+"\n", "\r\n", "\n"), "\n")
}

// A logrCall is a call of a logger that may have names and stored pairs.
type logrCall struct {
	names         []string
	message       string
	err           error
	stored, pairs []pair
}

var anyLogrCall = rapid.Custom(func(t *rapid.T) (c logrCall) {
	c.names = rapid.SliceOfN(anyKey, 0, 2).Draw(t, "names")
	c.message = anyText.Draw(t, "message")
	if rapid.Bool().Draw(t, "failed") {
		c.err = errors.New(anyText.Draw(t, "err"))
	}
	pairs := pairsOf(anyText, true).Draw(t, "pairs")
	n := rapid.IntRange(0, len(pairs)).Draw(t, "stored")
	c.stored = pairs[:n]
	c.pairs = pairs[n:]
	return c
})

func (c logrCall) log(logger logr.Logger) {
	for _, name := range c.names {
		logger = logger.WithName(name)
	}
	logger = logger.WithValues(keysAndValues(c.stored)...)
	if c.err != nil {
		logger.Error(c.err, c.message, keysAndValues(c.pairs)...)
	} else {
		logger.V(2).Info(c.message, keysAndValues(c.pairs)...)
	}
}

func (c logrCall) level() kubelog.Level {
	if c.err != nil {
		return kubelog.LevelError
	}
	return kubelog.LevelInfo
}

func klogStructured(t *rapid.T) {
	c, since := anyLogrCall.Draw(t, "call"), time.Now()
	contextual, pairs := len(c.names)+len(c.stored) > 0, slices.Concat(c.stored, c.pairs)
	e := readOne(t, klogOutput(), func() {
		switch {
		case contextual:
			c.log(k8sklog.Background())
		case c.err != nil:
			k8sklog.ErrorS(c.err, c.message, keysAndValues(pairs)...)
		default:
			k8sklog.InfoS(c.message, keysAndValues(pairs)...)
		}
	})
	requireKlogHeader(t, since, c.level(), e)
	require.Equal(t, asMessage(c.message), e.Message.String())
	require.Equal(t, strings.Join(c.names, "."), e.Logger.String())
	if c.err != nil {
		pairs = slices.Insert(pairs, 0, pair{"err", c.err})
	}
	requireFields(t, pairs, e.Fields, asKlogHasIt)
}

func TestKlogStructured(t *testing.T) { rapid.Check(t, klogStructured) }
func FuzzKlogStructured(f *testing.F) { fuzz(f, klogStructured) }

func TestKlogReferences(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// klog puts a reference in quotes, but escapes nothing in it.
		raw, name := []byte(anyText.Draw(t, "bytes")), textWithout("\n", `"`, `\`).Draw(t, "name")
		e := readOne(t, klogOutput(), func() { k8sklog.InfoS("m", "pod", k8sklog.KRef("ns", name), "raw", raw, "none", nil, "odd") })
		requireFields(t, []pair{{"pod", "ns/" + name}, {"raw", string(raw)}, {"none", "null"}, {"odd", "(MISSING)"}}, e.Fields, unchanged)
	})
}

func TestKubernetesJSON(t *testing.T) {
	var output bytes.Buffer
	logger, _ := logsjson.NewJSONLogger(4, zapcore.AddSync(&output), nil, nil)
	rapid.Check(t, func(t *rapid.T) {
		c, since := anyLogrCall.Draw(t, "call"), time.Now()
		e := readOne(t, &output, func() { c.log(logger) })
		require.Equal(t, klog.FormatJSON, e.Format)
		require.Equal(t, c.level(), e.Level)
		require.Equal(t, "conformance/klog_test.go", e.Caller.File.String())
		require.Equal(t, asMessage(asJSONHasIt(c.message)), e.Message.String())
		require.Equal(t, strings.Join(c.names, "."), e.Logger.String())
		requireRecent(t, since, e)
		pairs := slices.Concat(c.stored, []pair{{"v", int64(2)}}, c.pairs)
		if c.err != nil {
			pairs = slices.Concat(c.stored, c.pairs, []pair{{"err", c.err}})
		}
		requireFields(t, pairs, e.Fields, asJSONHasIt)
	})
}
