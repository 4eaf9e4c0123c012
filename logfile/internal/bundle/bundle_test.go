package bundle

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

const (
	one = "I0307 09:15:02.000000       1 a.go:1] one\n"
	two = `{"level":"info","ts":"2021-03-07T09:15:03.000+0100","caller":"a/b.go:1","msg":"two"}` + "\n"
)

type files = packtest.Files

var gz, zst = packtest.Gzip, packtest.Zstd

// A walk keeps every file, after a look at its first bytes.
type walk struct {
	Walker
	files   []*File
	skipped []string
	errs    []error
}

func newWalk(t *testing.T, stdin string) *walk {
	w := &walk{Walker: Walker{Stdin: strings.NewReader(stdin)}}
	w.Visit = func(f *File, text io.Reader) bool {
		_, _ = io.CopyN(io.Discard, text, 10)
		w.files = append(w.files, f)
		return true
	}
	w.Skip = func(name, reason string) { w.skipped = append(w.skipped, filepath.ToSlash(name)+": "+reason) }
	w.Fail = func(name string, err error) { w.errs = append(w.errs, fmt.Errorf("%s: %w", name, err)) }
	t.Cleanup(func() { assert.NoError(t, w.Close()) })
	return w
}

// read walks, and reads the files last to first, which is the hard way through a tar.
func (w *walk) read(paths ...string) files {
	if len(paths) > 0 {
		w.Walk(context.Background(), paths)
	}
	got := files{}
	for _, f := range slices.Backward(w.files) {
		src, err := f.Open(new(atomic.Int64))
		if err == nil {
			var text []byte
			text, err = io.ReadAll(src)
			got[filepath.ToSlash(f.Name)] = string(text)
			src.Close()
		}
		if err != nil {
			w.Fail(f.Name, err)
		}
	}
	return got
}

func noise(size int) string {
	text := make([]byte, size)
	packtest.Must(rand.NewChaCha8([32]byte{}).Read(text))
	return string(text)
}

func TestWalk(t *testing.T) {
	large := strings.Repeat(two, 3*pageSize/len(two))
	bundle := files{"a/one": one, "b/two.gz": gz(two), "empty": ""}
	unpacked := files{"x/a/one": one, "x/b/two.gz": two, "x/empty": ""}
	piped := files{"a/one": one, "b/two.gz": two, "empty": ""}
	for name, test := range map[string]struct {
		disk  files
		paths string
		want  files
	}{
		"by content": {
			files{"a.txt": gz(one), "b.gz": two, "c": zst(one), "d": gz(one) + gz(two), "e": gz(zst(one)),
				"f": string(packtest.Must(os.ReadFile("testdata/one.bz2"))), "g": string(packtest.Must(os.ReadFile("testdata/one.xz")))},
			".", files{"a.txt": one, "b.gz": two, "c": one, "d": one + two, "e": one, "f": one, "g": one},
		},
		"named twice":             {files{"d/a": one}, "d d/a ./d/a", files{"d/a": one}},
		"tar":                     {files{"x": bundle.Tar()}, "x", unpacked},
		"tar.zst":                 {files{"x": zst(bundle.Tar())}, "x", unpacked},
		"zip":                     {files{"x": bundle.Zip()}, "x", unpacked},
		"tar on a pipe":           {files{"-": gz(bundle.Tar())}, "-", piped},
		"zip on a pipe":           {files{"-": bundle.Zip()}, "-", piped},
		"pipe and a file":         {files{"-": gz(large), "a": one}, "- a", files{"": large, "a": one}},
		"names that lead outside": {files{"x": files{"../../a": one, "/b": two}.Tar()}, "x", files{"x/a": one, "x/b": two}},
		"tars in a tar":           {files{"x": files{"a": one, "t": files{"b": two, "z": files{"c": one}.Zip()}.Tar()}.Tar()}, "x", files{"x/a": one, "x/t/b": two, "x/t/z/c": one}},
		"bundles in bundles": {
			files{"x": gz(files{"t": gz(files{"a": large, "b": one + large, "c": one}.Tar()), "z": files{"t": files{"d": large}.Tar()}.Zip()}.Tar())},
			"x", files{"x/t/a": large, "x/t/b": one + large, "x/t/c": one, "x/z/t/d": large},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.disk.Enter(t)
			w := newWalk(t, test.disk["-"])
			got := w.read(strings.Fields(test.paths)...)
			require.Empty(t, w.errs)
			assert.Len(t, w.files, len(test.want))
			assert.Equal(t, slices.Sorted(maps.Keys(test.want)), slices.Sorted(maps.Keys(got)))
			assert.True(t, maps.Equal(test.want, got), "the text differs")
		})
	}
}

func TestOneBadFileLeavesTheRest(t *testing.T) {
	deep := one
	for range maxDepth + 1 {
		deep = gz(deep)
	}
	for name, test := range map[string]struct{ bad, message string }{
		"gzip without its end":  {gz(one)[:len(gz(one))-4], "bad: cut off"},
		"gzip without its data": {gz(one)[:12], "bad: cut off"},
		"too deep":              {deep, "bad: packed more than 8 layers deep"},
		"zstd's window":         {"\x28\xb5\x2f\xfd\x00\xa0\x09\x00\x00x", "bad: compressed with a window over the limit of 128 MiB"},
		"xz's window": {
			"\xfd7zXZ\x00\x00\x04\xe6\xd6\xb4\x46\x02\x00\x21\x01\x24\x00\x00\x00\x5e\x1f\xc7\xf9\x01\x00\x00x\x00",
			"bad: xz: compressed with a window over the limit of 128 MiB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			files{"bad": test.bad, "good": two}.Enter(t)
			w := newWalk(t, "")
			assert.Equal(t, two, w.read(".")["good"])
			require.Len(t, w.errs, 1)
			assert.ErrorContains(t, w.errs[0], test.message)
		})
	}
}

func TestACutBundleGivesWhatIsThere(t *testing.T) {
	last := fmt.Sprintf("%x", noise(200_000))
	bundle := files{"a": one, "b": last}
	for name, whole := range map[string]string{"tar": bundle.Tar(), "tgz": gz(bundle.Tar()), "zip": bundle.Zip()} {
		for path, prefix := range map[string]string{"x": "x/", "-": ""} {
			t.Run(name+" "+path, func(t *testing.T) {
				cut := whole[:len(whole)*3/4]
				files{"x": cut}.Enter(t)
				w := newWalk(t, cut)
				got := w.read(path)
				assert.Equal(t, one, got[prefix+"a"])
				assert.Greater(t, len(got[prefix+"b"]), len(last)/2)
				assert.True(t, strings.HasPrefix(last, got[prefix+"b"]))
				require.Len(t, w.errs, 1)
				assert.ErrorIs(t, w.errs[0], errBundleCut)
			})
		}
	}
}

func TestExpansionIsLimited(t *testing.T) {
	files{"bomb": strings.Repeat(zst(strings.Repeat("\n", 1<<20)), 20)}.Enter(t)
	w := newWalk(t, "")
	w.Walk(t.Context(), []string{"bomb"})
	w.files[0].budget.read.Store(freeBytes) // as if that much had come out already
	w.read()
	require.Len(t, w.errs, 1)
	assert.ErrorIs(t, w.errs[0], errTooLarge)
}

// nearlyFull makes the spool's next bytes its last in memory.
func (w *walk) nearlyFull() *walk {
	w.Spool.pages = slices.Repeat([][]byte{make([]byte, pageSize)}, spoolMemory/pageSize)
	w.Spool.size = spoolMemory - 100
	return w
}

func TestTheSpoolGoesOnInATemporaryFile(t *testing.T) {
	bundle := files{"a": noise(3 * pageSize), "b": two}
	tmp := t.TempDir()
	t.Setenv("TMPDIR", tmp)
	w := newWalk(t, bundle.Tar()).nearlyFull()
	assert.True(t, maps.Equal(bundle, w.read("-")))
	assert.NotNil(t, w.Spool.file)
	require.NoError(t, w.Close())
	assert.Empty(t, packtest.Must(os.ReadDir(tmp)))
}

func TestWithoutATemporaryFile(t *testing.T) {
	bundle := files{"a": noise(3 * pageSize), "b": two}
	files{"x": gz(bundle.Tar())}.Enter(t)
	t.Setenv("TMPDIR", "absent")
	if os.TempDir() != "absent" {
		t.Skip("TMPDIR means nothing here")
	}
	w := newWalk(t, "").nearlyFull()
	assert.True(t, maps.Equal(files{"x/a": bundle["a"], "x/b": two}, w.read("x")), "a file is read the long way")
	assert.Empty(t, w.errs)

	w = newWalk(t, bundle.Tar()).nearlyFull()
	w.read("-")
	require.NotEmpty(t, w.errs)
	assert.ErrorIs(t, w.errs[0], errNoRoom)
}

func TestLinks(t *testing.T) {
	files{"d/pods/0.log": one}.Enter(t)
	if os.Symlink("pods/0.log", "d/link.log") != nil || os.Symlink("..", "d/pods/up") != nil || os.Symlink("gone", "d/old.log") != nil {
		t.Skip("no symbolic links here")
	}
	w := newWalk(t, "")
	assert.Equal(t, files{"d/link.log": one}, w.read("d"))
	assert.Equal(t, []string{"d/old.log: a link to nothing"}, w.skipped)
	assert.Empty(t, w.errs)
}

func TestCompressedTextAtAnyOffset(t *testing.T) {
	files{"x": gz(one + two)}.Enter(t)
	w := newWalk(t, "")
	w.read("x")
	text := w.files[0].Rewinder()
	defer text.Close()
	for _, offset := range []int{50, 60, 3, len(one+two) - 2} {
		p := make([]byte, 4)
		n, _ := text.ReadAt(p, int64(offset))
		assert.Equal(t, (one + two)[offset:min(offset+4, len(one+two))], string(p[:n]))
	}
}

func FuzzWalk(f *testing.F) {
	for _, seed := range []string{one, gz(one), zst(two), files{"a": gz(one)}.Tar(), files{"a": files{"b": two}.Tar()}.Zip(), files{"a": one}.Zip()[:70]} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		got := newWalk(t, stored).read("-")
		if !IsPacked(strings.NewReader(stored)) {
			require.Equal(t, files{"": stored}, got, "text must come through as it is")
		}
	})
}

func TestHeldTextOfAnySizeKeepsItsError(t *testing.T) {
	var spool Spool
	defer spool.Close()
	for _, size := range []int{0, 1, leastPacked - 1, leastPacked, leastPacked + 1, 3 * pageSize} {
		for _, end := range []error{nil, errCut} {
			text := noise(size)
			held, err := spool.Hold(io.MultiReader(strings.NewReader(text), &sticky{err: cmp.Or(end, io.EOF)}))
			require.NoError(t, err)
			got, err := io.ReadAll(held.Open())
			assert.Equal(t, end, err, size)
			assert.Equal(t, text, string(got), size)
			assert.Equal(t, int64(len(text)), held.Size)
		}
	}
}

func TestPaddingAfterACompressedStream(t *testing.T) {
	tar, padding := files{"a.log": one}.Tar(), strings.Repeat("\x00", 5000)
	files{"a.tgz": gz(tar) + padding, "b.tzst": zst(tar) + padding, "c.tgz": gz(tar) + padding + "more"}.Enter(t)
	w := newWalk(t, "")
	assert.Equal(t, files{"a.tgz/a.log": one, "b.tzst/a.log": one, "c.tgz/a.log": one}, w.read("a.tgz", "b.tzst", "c.tgz"))
	require.Len(t, w.errs, 1)
	assert.ErrorContains(t, w.errs[0], "c.tgz")
}

func TestBackslashesInTheNamesOfAZip(t *testing.T) {
	files{"a.zip": files{`pods\`: "", `pods\a.log`: one}.Zip()}.Enter(t)
	assert.Equal(t, files{"a.zip/pods/a.log": one}, newWalk(t, "").read("a.zip"))
}
