package simd

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

// checkKernels compares the kernels with the Go versions, and those with a loop
// over the bytes.
func checkKernels(t *testing.T, src []byte) {
	var newlines, marked []int
	for i, c := range src {
		if c == '\n' && i < Window {
			newlines = append(newlines, i)
		}
		if c < ' ' || c == '"' || c == '\\' {
			marked = append(marked, i)
		}
	}

	var fast, slow Offsets
	window := src[:min(len(src), Window)]
	require.Equal(t, newlines, ints(fast[:Newlines(&fast, window)]), "Newlines")
	require.Equal(t, newlines, ints(slow[:newlinesGo(&slow, 0, window, 0)]), "newlinesGo")

	m := Marker{bits: bytes.Repeat([]byte{0xa5}, 64)} // what a longer text left behind
	marks := m.Mark(src)
	var found []int
	for i := marks.Next(0); i != len(src); i = marks.Next(i + 1) {
		found = append(found, i)
	}
	require.Equal(t, marked, found, "Mark")

	from := 0
	for _, mark := range append(marked, len(src)) {
		require.Equal(t, mark, IndexNeedsEscape(src, from), "IndexNeedsEscape")
		from = mark + 1
	}

	whole := len(src) / block * 8
	bits := make([]byte, whole+16)
	last := markGo(bits, src)
	require.Equal(t, bits[:whole], m.bits[:whole], "markGo's blocks")
	require.Equal(t, last|1<<(len(src)%block), ViewOf(m.bits).Word(whole), "markGo's rest")
}

// checkCopyPrintable does as checkKernels, from each place in the start of src.
func checkCopyPrintable(t *testing.T, src []byte) {
	for i := range min(len(src)+1, 80) {
		for _, stops := range []string{`"\`, "\x00\x00"} {
			want := src[i:]
			if n := slices.IndexFunc(want, func(c byte) bool { return c < ' ' || c > '~' || c == stops[0] || c == stops[1] }); n >= 0 {
				want = want[:n]
			}
			fast, slow := make([]byte, len(src)+Overrun), make([]byte, len(src))
			require.Equal(t, string(want), string(fast[:CopyPrintable(fast, src[i:], Stops(stops[0])|Stops(stops[1])<<8)]))
			require.Equal(t, string(want), string(slow[:copyPrintableGo(slow, src[i:], stops[0], stops[1])]))
		}
	}
}

func TestCopyPrintableStopsAtEveryOtherByte(t *testing.T) {
	for c := range 256 {
		checkCopyPrintable(t, append(bytes.Repeat([]byte("~ "), 35), byte(c), 'a'))
	}
}

func TestDistance(t *testing.T) {
	b := []byte("0123456789")
	require.Equal(t, 5, Distance(b[2:], b[7:8]))
	require.Equal(t, -2, Distance(b[2:], b))
}

func ints(offsets []uint16) (all []int) {
	for _, o := range offsets {
		all = append(all, int(o))
	}
	return all
}

func randomText(rng *rand.Rand, size int) []byte {
	b := make([]byte, size)
	for i := range b {
		b[i] = byte(rng.Uint32())
		if rng.IntN(4) == 0 {
			b[i] = "\n\"\\ !\x1f\xa2\xdc"[rng.IntN(8)]
		}
	}
	return b
}

func TestKernelsAtEveryLength(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for size := range 5 * block {
		checkKernels(t, randomText(rng, size))
		checkKernels(t, bytes.Repeat([]byte{'a'}, size))
	}
	checkKernels(t, bytes.Repeat([]byte{'\n'}, Window))
}

func FuzzKernels(f *testing.F) {
	f.Add([]byte(`{"level":"info","ts":"2025-03-07T09:15:02.120Z","msg":"key:\"/registry/pods\""}` + "\n\n"))
	f.Add(randomText(rand.New(rand.NewPCG(3, 4)), 300))
	f.Fuzz(func(t *testing.T, src []byte) {
		checkKernels(t, src)
		checkCopyPrintable(t, src)
		checkView(t, src)
		checkNestedLen(t, src)
	})
}

// checkView compares a View with plain indexing.
func checkView(t *testing.T, b []byte) {
	v := ViewOf(b)
	for i := 0; i+8 <= min(len(b), 40); i++ {
		var w uint64
		for n, c := range b[i : i+8] {
			w |= uint64(c) << (8 * n)
		}
		require.Equal(t, w, v.Word(i))
		require.Equal(t, uint32(w), v.Uint32(i))
		require.Equal(t, b[i], v.Byte(i))
		require.Equal(t, b[i:i+5], v.Slice(i, 5))
		require.Equal(t, 5, cap(v.Slice(i, 5)))
		for _, text := range [][]byte{b[i:min(len(b), i+8+i%9)], b[:min(len(b), 16)], append(b[i:i+7:i+7], "xx"...)} {
			require.Equal(t, bytes.HasPrefix(b[i:], text), HasAt(b, i, string(text)))
		}
		require.Equal(t, bytes.HasPrefix(b, b[i:]), HasPrefix(b, b[i:]))
	}
	if len(b) >= 32 {
		got := make([]byte, 34)
		ViewOf(got).Put32(1, v, len(b)-32)
		ViewOf(got).Put(0, 7)
		require.Equal(t, append(append([]byte{7}, b[len(b)-32:]...), 0), got)
	}
}
