package conformance

import (
	"bytes"
	"log"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog/k3slog"
)

// startsLikeHeader matches a message whose first word reads as a caller or a level,
// which loggers built on this one put there.
var startsLikeHeader = regexp.MustCompile(`^(\S+:\d+:|[\[\]:]*[A-Z]+[\[\]:]*)( |$)`)

// startsLikeRecord matches a message that is itself the start of a record. Behind nothing but
// a time and a calm level, that is read as another program's line that was passed on.
var startsLikeRecord = regexp.MustCompile(`^ *(I0307 09:15:02|Trace\[1\]: |\{"level":")`)

func isOwnMessage(s string) bool { return !startsLikeRecord.MatchString(s) }

func TestGoLog(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		message := rawLine.Filter(func(s string) bool { return !startsLikeHeader.MatchString(s) }).Filter(isOwnMessage).Draw(t, "message")
		prefix := rapid.SampledFrom([]string{"", "raft"}).Draw(t, "prefix")
		flags := log.LstdFlags | rapid.SampledFrom([]int{0, log.Lmicroseconds}).Draw(t, "precision")
		caller := rapid.SampledFrom([]int{0, log.Lshortfile, log.Llongfile}).Draw(t, "caller")

		var output bytes.Buffer
		since := time.Now()
		e := readOne(t, &output, func() { log.New(&output, prefix, flags|caller).Print(message) })
		require.Equal(t, k3slog.FormatGoLog, e.Format)
		require.Equal(t, message, e.Message.String())
		require.Equal(t, prefix, e.Logger.String())
		require.Equal(t, caller != 0, strings.HasSuffix(e.Caller.File.String(), "golog_test.go"))
		requireRecent(t, since, e)
	})
}
