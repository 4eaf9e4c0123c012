// Package packtest makes folders and bundles for tests.
package packtest

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// Must is for steps that only a broken test can make fail.
func Must[T any](v T, err error) T {
	Do(err)
	return v
}

// Do is Must for a step with no result.
func Do(err error) {
	if err != nil {
		panic(err)
	}
}

// Gzip compresses text.
func Gzip(text string) string {
	var b bytes.Buffer
	w := Must(gzip.NewWriterLevel(&b, gzip.BestSpeed))
	Must(io.WriteString(w, text))
	Do(w.Close())
	return b.String()
}

// Zstd compresses text.
func Zstd(text string) string {
	return string(Must(zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))).EncodeAll([]byte(text), nil))
}

// Files is contents by name.
type Files map[string]string

// Tar returns the files as an archive.
func (fs Files) Tar() string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(fs)) {
		Do(w.WriteHeader(&tar.Header{Name: name, Size: int64(len(fs[name]))}))
		Must(io.WriteString(w, fs[name]))
	}
	Do(w.Close())
	return b.String()
}

// Zip returns the files as an archive.
func (fs Files) Zip() string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(fs)) {
		Must(io.WriteString(Must(w.Create(name)), fs[name]))
	}
	Do(w.Close())
	return b.String()
}

// Write puts the files into the working folder, but for "-", which stands for a pipe.
func (fs Files) Write() {
	for name, text := range fs {
		if name != "-" {
			Do(os.MkdirAll(filepath.Dir(name), 0o755))
			Do(os.WriteFile(name, []byte(text), 0o644))
		}
	}
}

// Enter makes a new folder with the files the working folder of a test.
func (fs Files) Enter(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	fs.Write()
}
