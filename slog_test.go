package kubelog_test

import (
	"context"
	"log"
	"log/slog"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

func ExampleEvent_SlogRecord() {
	const input = `{"level":"info","ts":"2025-03-07T09:15:01.000Z","msg":"ready to serve client requests"}
{"level":"warn","ts":"2025-03-07T09:15:02.000Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.3s"}
`
	ctx := context.Background()
	handler := slog.NewTextHandler(os.Stdout, &slog.HandlerOptions{Level: kubelog.LevelWarn})
	for r := k3slog.NewReader(strings.NewReader(input), nil); r.Scan(); {
		e := r.Event()
		if !handler.Enabled(ctx, e.Level.Level()) {
			continue
		}
		if err := handler.Handle(ctx, e.SlogRecord()); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// time=2025-03-07T09:15:02.000Z level=WARN msg="slow fdatasync" caller=wal/wal.go:805 took=1.3s
}

func TestSlogLevel(t *testing.T) {
	for level, want := range map[kubelog.Level]string{
		kubelog.LevelUnknown: "INFO", kubelog.LevelTrace: "DEBUG-4", kubelog.LevelDebug: "DEBUG", kubelog.LevelInfo: "INFO",
		kubelog.LevelWarn: "WARN", kubelog.LevelError: "ERROR", kubelog.LevelFatal: "ERROR+4", kubelog.LevelPanic: "ERROR+5",
	} {
		assert.Equal(t, want, level.Level().String())
	}
}

func TestSlogRecord(t *testing.T) {
	const fields = `"s":"a\nb","i":-1,"u":18446744073709551615,"id":123456789012345678901,"f":1.5,"b":true,"n":null,"o":{"k":[1]}`
	for line, want := range map[string]string{
		`2025-03-07T09:15:03Z node-a etcd[8]: {"level":"error","ts":"2025-03-07T09:15:02Z","logger":"raft","msg":"m",` + fields + `}`: `{"time":"2025-03-07T09:15:02Z",` +
			`"level":"ERROR","msg":"m","logger":"raft","origin":{"host":"node-a","program":"etcd","pid":8},` + fields + `}`,
		`{"level":"warn","ts":"2025-03-07T09:15:02Z","msg":"m",`: `{"time":"2025-03-07T09:15:02Z",` +
			`"level":"WARN","msg":"m","damaged":"JSON is cut off at byte 54"}`,
		"no time, no level": `{"level":"INFO","msg":"no time, no level"}`,
	} {
		r := k3slog.NewReader(strings.NewReader(line), nil)
		require.True(t, r.Scan())
		record := r.Event().SlogRecord()
		clear(r.Event().Raw)

		var got strings.Builder
		require.NoError(t, slog.NewJSONHandler(&got, nil).Handle(t.Context(), record))
		assert.Equal(t, want+"\n", got.String())
	}
}
