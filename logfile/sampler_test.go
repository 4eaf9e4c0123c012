package logfile_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/logfile"
)

// The year of a log that has none is the latest in which it does not end in the future, so it depends on its last time.
func TestALargeLogIsDatedByItsEnd(t *testing.T) {
	const lines = 30_000
	now := time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	for name, length := range map[string]time.Duration{
		"most of a year, over its date":     364 * 24 * time.Hour,
		"hours":                             10 * time.Hour,
		"over New Year":                     200 * 24 * time.Hour,
		"a year between two of its samples": 12 * 365 * 24 * time.Hour,
	} {
		t.Run(name, func(t *testing.T) {
			start := now.Add(-time.Hour - length)
			var text strings.Builder
			for i := range lines {
				at := start.Add(length / lines * time.Duration(i))
				if at.Month() == time.February && at.Day() == 29 { // which would be a clue of its own
					continue
				}
				fmt.Fprintf(&text, "I%s 1 a.go:1] %s\n", at.Format("0102 15:04:05.000000"), strings.Repeat("x", 60))
			}
			var packed bytes.Buffer
			packer, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
			_, _ = packer.Write([]byte(text.String()))
			require.NoError(t, packer.Close())
			for _, stored := range [][]byte{[]byte(text.String()), packed.Bytes()} {
				files := fstest.MapFS{"kubelet.log": {Data: stored}}
				logs, err := logfile.FindFS(t.Context(), files, &logfile.Options{Now: func() time.Time { return now }})
				require.NoError(t, err)
				assert.Equal(t, start.Year(), logs.Logs[0].Start.Year())
				require.NoError(t, logs.Close())
			}
		})
	}
}

// Each of these logs has its last time after 2 January, so on 1 January 2027 it must have started in 2025.
func TestALargeLogIsDatedByItsLastTime(t *testing.T) {
	const lineSize, stretch = 64, 256 << 10
	line := func(date string, size int) string {
		header := "I" + date + " 00:00:00.000000 1 a.go:1] "
		return header + strings.Repeat("x", size-len(header)-1) + "\n"
	}
	december := strings.Repeat(line("1220", lineSize), 5*stretch/lineSize-1)
	var steady strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&steady, "I%s 1 a.go:1] %080d\n", time.Date(2025, 12, 30, 0, 0, 20*i, 0, time.UTC).Format("0102 15:04:05.000000"), i)
	}
	for name, text := range map[string]string{
		"before a dump":                  december + line("0109", lineSize) + strings.Repeat("\t/src/main.go:12 +0x1d\n", 1000),
		"in a line longer than a sample": december + line("0109", 9000),
		"at the end of a stretch":        december + line("0109", lineSize),
		"just after that":                december + line("0109", lineSize+10),
		"after small steps":              steady.String(),
	} {
		now := func() time.Time { return time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC) }
		logs, err := logfile.FindFS(t.Context(), fstest.MapFS{"kubelet.log": {Data: []byte(text)}}, &logfile.Options{Now: now})
		require.NoError(t, err)
		assert.Equal(t, 2025, logs.Logs[0].Start.Year(), name)
		require.NoError(t, logs.Close())
	}
}
