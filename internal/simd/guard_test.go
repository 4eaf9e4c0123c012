//go:build linux || darwin

package simd_test

import (
	"bytes"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/k3slog"
)

// guarded returns a function that shows text twice: once right after a page that
// faults when touched, and once right before one.
func guarded(t *testing.T) func(text []byte, use func([]byte)) {
	page := os.Getpagesize()
	all, err := syscall.Mmap(-1, 0, 3*page, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, syscall.Munmap(all)) })
	require.NoError(t, syscall.Mprotect(all[:page], syscall.PROT_NONE))
	require.NoError(t, syscall.Mprotect(all[2*page:], syscall.PROT_NONE))
	return func(text []byte, use func([]byte)) {
		for _, at := range []int{page, 2*page - len(text)} {
			end := at + copy(all[at:], text)
			use(all[at:end:end])
		}
	}
}

func TestKernelsStayInTheirInput(t *testing.T) {
	show := guarded(t)
	var (
		marker  simd.Marker
		offsets simd.Offsets
	)
	for size := 1; size < 600; size++ {
		show(append(bytes.Repeat([]byte{'a'}, size-1), '\n'), func(b []byte) {
			require.Equal(t, 1, simd.Newlines(&offsets, b))
			require.Zero(t, simd.NestedLen(b))
			require.Equal(t, size-1, simd.IndexNeedsEscape(b, size/2))
			require.Equal(t, size-1, marker.Mark(b).Next(0))
		})
		show(bytes.Repeat([]byte{'a'}, size), func(b []byte) {
			require.Equal(t, size, simd.CopyPrintable(make([]byte, size+simd.Overrun), b, 0))
		})
		show(make([]byte, size+simd.Overrun), func(dst []byte) {
			require.Equal(t, size, simd.CopyPrintable(dst, bytes.Repeat([]byte{'a'}, size), 0))
		})
	}
}

// The decoders and the envelopes read through Views, so they get every cut of real
// lines.
func TestViewsStayInTheirInput(t *testing.T) {
	show := guarded(t)
	logs, err := filepath.Glob("../../testdata/cases/*/*.log")
	require.NoError(t, err)
	require.NotEmpty(t, logs)
	var (
		d    k3slog.Decoder
		l    kubelog.Line
		e    kubelog.Event
		want string
	)
	for _, name := range logs {
		log, err := os.ReadFile(name)
		require.NoError(t, err)
		for line := range bytes.Lines(log) {
			read := func(b []byte) string {
				l.Parse(b)
				d.Frame(l.Text)
				e.Reset()
				_ = d.Decode(l.Text, &e) // most cuts are damaged
				return string(e.Message)
			}
			read(line) // teaches the fast paths its date and its sender
			for size := range min(len(line), 700) {
				want = read(line[:size])
				show(line[:size], func(b []byte) {
					if got := read(b); got != want {
						t.Fatalf("%q has the message %q beside a guard page, and elsewhere %q", b, got, want)
					}
				})
			}
		}
	}
}
