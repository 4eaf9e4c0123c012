package main

import (
	"bufio"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/k3slog"
)

var megabytes = flag.Int("megabytes", 32, "how much log BenchmarkWhyslow reads")

// BenchmarkWhyslow times whyslow against a bare Reader, in turns, on four logs that
// hold nothing but trouble: an excerpt of a slow disk, again every minute.
func BenchmarkWhyslow(b *testing.B) {
	dir := b.TempDir()
	paths := []string{"etcd.log", "etcd.log.1", "kube-apiserver.log", "kube-apiserver.log.1"}
	for i, name := range paths {
		paths[i] = filepath.Join(dir, name)
		excerpt := load(b, "slow-disk").withoutLines("starting ", "added member", `"logger":"raft"`)[strings.TrimSuffix(name, ".1")]
		repeat(b, paths[i], excerpt, time.Date(2026, time.Month(1+6*(i%2)), 1, 0, 0, 0, 0, time.UTC), *megabytes<<20/len(paths))
	}
	b.SetBytes(int64(*megabytes) << 20)
	var bare, whole time.Duration
	for b.Loop() {
		b.StopTimer()
		start := time.Now()
		for _, path := range paths {
			scan(b, path)
		}
		bare += time.Since(start)
		b.StartTimer()

		start = time.Now()
		require.Zero(b, run([]string{dir}, nil, io.Discard, io.Discard))
		whole += time.Since(start)
	}
	b.ReportMetric(float64(whole)/float64(bare), "x-Reader")
	if status, err := os.ReadFile("/proc/self/status"); err == nil {
		_, peak, _ := strings.Cut(string(status), "VmHWM:")
		b.Log("peak memory:", strings.Fields(peak)[0], "KiB")
	}
}

// repeat writes size bytes of copies of excerpt, all of which is from one minute.
func repeat(tb testing.TB, path, excerpt string, from time.Time, size int) {
	tb.Helper()
	f, err := os.Create(path)
	require.NoError(tb, err)
	w := bufio.NewWriter(f)
	for i := range size/len(excerpt) + 1 {
		var pairs []string
		for _, layout := range []string{"2006-01-02T15:04:", "0102 15:04:", "02-Jan-2006 15:04:", "(15:04:"} {
			recorded := time.Date(2026, 12, 25, 5, 17, 0, 0, time.UTC)
			pairs = append(pairs, recorded.Format(layout), from.Add(time.Duration(i)*time.Minute).Format(layout))
		}
		_, err := strings.NewReplacer(pairs...).WriteString(w, excerpt)
		require.NoError(tb, err)
	}
	require.NoError(tb, w.Flush())
	require.NoError(tb, f.Close())
}

func scan(b *testing.B, path string) {
	f, err := os.Open(path)
	require.NoError(b, err)
	defer f.Close()
	r, events := k3slog.NewReader(f, nil), 0
	for r.Scan() {
		events++
	}
	require.NoError(b, r.Err())
	require.NotZero(b, events)
}
