package main

import (
	"archive/tar"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// smallLogs has the names and texts of logs that a bundle can have many of. Each file has its
// number in place of #, and a text is made for the second at which it is written.
var smallLogs = map[string]struct {
	name string
	text func(second float64) string
}{
	"warnings":   {"p#.log", func(s float64) string { return klogLine(s, "W", "a.go", "a#") }},
	"long-names": {"kube-system/kube-apiserver-node-#/kube-apiserver.log", func(s float64) string { return klogLine(s, "W", "cacher.go", "a#") }},
	"programs": {"p#.log", func(s float64) string {
		return "Dec 25 05:22:00 node-# app-#[7]: " + klogLine(s, "E", "a.go", "failed")
	}},
	"timeouts":   {"kube-apiserver-#.log", func(s float64) string { return klogLine(s, "E", "status.go", etcdTimeout) }},
	"slow-syncs": {"etcd-#.log", func(s float64) string { return slowSync(s, "1.5s") }},
	"slow-reads": {"etcd-#.log", func(s float64) string { return slowRead(s, "700ms") }},
	"crashes":    {"kube-apiserver-#.log", startAndCrash},
	"restarts":   {"kube-system_kube-apiserver-a_0123456789abcdef0123456789abcdef/kube-apiserver/#.log", startAndCrash},
}

const etcdTimeout = `apiserver received an error that is not an metav1.Status: rpctypes.EtcdError{code:0xe, desc:"etcdserver: request timed out"}`

func startAndCrash(second float64) string {
	return klogLine(second, "I", "server.go", "Version: v1.30.0") + klogLine(second+1, "F", "server.go", "failed")
}

// klogLine is like etcdLine, for a line of Kubernetes.
func klogLine(second float64, level, file, message string) string {
	at := time.Date(2026, 12, 25, 5, 22, 0, 0, time.UTC).Add(time.Duration(second * float64(time.Second)))
	return fmt.Sprintf("%s%s       1 %s:1] %s\n", level, at.Format("0102 15:04:05.000000"), file, message)
}

// BenchmarkManyFiles shows that the time for a file does not grow with the number of files,
// whether their lines are written all at once or one after the other.
func BenchmarkManyFiles(b *testing.B) {
	for kind, log := range smallLogs {
		for _, apart := range []time.Duration{time.Millisecond, 20 * time.Second} {
			for _, files := range []int{1000, 10_000} {
				b.Run(fmt.Sprintf("%s/%v/%d", kind, apart, files), func(b *testing.B) {
					bundle := writeBundle(b, files, apart, log.name, log.text)
					args := []string{"-html", filepath.Join(b.TempDir(), "page.html"), bundle}
					for b.Loop() {
						require.Zero(b, run(args, nil, io.Discard, io.Discard))
						require.Zero(b, run([]string{"-json", bundle}, nil, io.Discard, io.Discard))
					}
					b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*files), "µs/file")
				})
			}
		}
	}
}

func writeBundle(b *testing.B, files int, apart time.Duration, name string, text func(second float64) string) (path string) {
	var bundle bytes.Buffer
	w := tar.NewWriter(&bundle)
	for i := range files {
		number := strings.NewReplacer("#", strconv.Itoa(i))
		content := number.Replace(text(float64(i) * apart.Seconds()))
		require.NoError(b, w.WriteHeader(&tar.Header{Name: number.Replace(name), Size: int64(len(content))}))
		_, err := io.WriteString(w, content)
		require.NoError(b, err)
	}
	require.NoError(b, w.Close())
	path = filepath.Join(b.TempDir(), "bundle.tar")
	require.NoError(b, os.WriteFile(path, bundle.Bytes(), 0o600))
	return path
}
