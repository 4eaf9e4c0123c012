package input

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

const (
	one = "I0307 09:15:02.000000       1 a.go:1] one\n"
	two = `{"level":"info","ts":"2021-03-07T09:15:03.000+0100","caller":"a/b.go:1","msg":"two"}` + "\n"
)

// files is contents by name.
type files map[string]string

// must is for writing to memory, which cannot fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func gz(text string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(io.WriteString(w, text))
	w.Close()
	return b.String()
}

func zst(text string) string { return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(text), nil)) }

func (fs files) tar() string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(fs)) {
		must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(fs[name]))}))
		must(io.WriteString(w, fs[name]))
	}
	w.Close()
	return b.String()
}

func (fs files) zip() string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(fs)) {
		must(io.WriteString(must(w.Create(name)), fs[name]))
	}
	w.Close()
	return b.String()
}

// find writes fs to the working folder, and finds the logs at paths. The file "-"
// is standard input.
func (fs files) find(t *testing.T, paths ...string) *Set {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range fs {
		if name != "-" {
			require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
			require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
		}
	}
	s := &Set{Stdin: strings.NewReader(fs["-"])}
	t.Cleanup(s.Close)
	s.Find(paths)
	return s
}

// readAll reads the logs last to first, which is the hard way through a tar.
func readAll(s *Set) (got files, errs []error) {
	got, errs = files{}, s.Errors
	for _, l := range slices.Backward(s.Logs) {
		src, err := l.Open()
		if err == nil {
			var text []byte
			text, err = io.ReadAll(src)
			got[filepath.ToSlash(l.Options.Source)] = string(text)
			src.Close()
		}
		if err != nil {
			errs = append(errs, l.Wrap(err))
		}
	}
	return got, errs
}

func TestFind(t *testing.T) {
	large := strings.Repeat(two, 2*smallFile/len(two))
	bundle := files{"a/one": one, "b/two.gz": gz(two), "notes": "prose\n"}
	unpacked := files{"x/a/one": one, "x/b/two.gz": two}
	for name, test := range map[string]struct {
		disk    files
		paths   []string
		want    files
		skipped int
	}{
		"by content": {
			files{"a.txt": gz(one), "b.gz": two, "c": zst(one), "d": gz(one) + gz(two), "e": gz(zst(one)),
				"f": string(must(os.ReadFile("testdata/one.bz2"))), "g": string(must(os.ReadFile("testdata/one.xz")))},
			[]string{"."}, files{"a.txt": one, "b.gz": two, "c": one, "d": one + two, "e": one, "f": one, "g": one}, 0,
		},
		"a folder has other files too": {
			files{"d/empty.log": "", "d/db": "\x00\x01\x02", "d/pod.yaml": "kind: Pod\n", "d/report": "It broke:\n" + one, "d/sub/cri": "2021-03-07T09:15:03Z stdout F text\n"},
			[]string{"d"}, files{"d/report": "It broke:\n" + one, "d/sub/cri": "2021-03-07T09:15:03Z stdout F text\n"}, 3,
		},
		"what is named is read":        {files{"a": "prose\x00", "b": ""}, []string{"a", "b"}, files{"a": "prose\x00", "b": ""}, 0},
		"named, and in a named folder": {files{"d/a": one}, []string{"d/a", "d"}, files{"d/a": one}, 0},
		"tar":                          {files{"x": bundle.tar()}, []string{"x"}, unpacked, 1},
		"tar.zst":                      {files{"x": zst(bundle.tar())}, []string{"x"}, unpacked, 1},
		"zip":                          {files{"x": bundle.zip()}, []string{"x"}, unpacked, 1},
		"tar on a pipe":                {files{"-": gz(bundle.tar())}, nil, files{"a/one": one, "b/two.gz": two}, 1},
		"zip on a pipe":                {files{"-": bundle.zip()}, nil, files{"a/one": one, "b/two.gz": two}, 1},
		"pipe and a file":              {files{"-": gz(large), "a": one}, []string{"-", "a"}, files{"": large, "a": one}, 0},
		"names that lead outside":      {files{"x": files{"../../a": one, "/b": two}.tar()}, []string{"x"}, files{"x/a": one, "x/b": two}, 0},
		"bundles in bundles": {
			files{"x": gz(files{"t": gz(files{"a": large, "b": one + large, "c": one}.tar()), "z": files{"t": files{"d": large}.tar()}.zip()}.tar())},
			[]string{"x"}, files{"x/t/a": large, "x/t/b": one + large, "x/t/c": one, "x/z/t/d": large}, 0,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := test.disk.find(t, test.paths...)
			got, errs := readAll(s)
			require.Empty(t, errs)
			assert.Equal(t, slices.Sorted(maps.Keys(test.want)), slices.Sorted(maps.Keys(got)))
			assert.True(t, maps.Equal(test.want, got), "the text differs")
			assert.Equal(t, test.skipped, s.Skipped)
		})
	}
}

func TestOneBadFileLeavesTheRest(t *testing.T) {
	deep := one
	for range maxDepth + 1 {
		deep = gz(deep)
	}
	for name, test := range map[string]struct{ bad, message string }{
		"gzip without its end":  {gz(one)[:len(gz(one))-4], "bad: unexpected EOF"},
		"gzip without its data": {gz(one)[:12], "bad: unexpected EOF"},
		"tar that is cut off":   {files{"a": one, "b": two}.tar()[:1100], "bad: the bundle is cut off"},
		"zip that is cut off":   {files{"a": one}.zip()[:60], "bad: zip: not a valid zip file"},
		"too deep":              {deep, "bad: packed more than 8 layers deep"},
	} {
		t.Run(name, func(t *testing.T) {
			got, errs := readAll(files{"bad": test.bad, "good": two}.find(t, "."))
			require.Len(t, errs, 1)
			assert.ErrorContains(t, errs[0], test.message)
			assert.Equal(t, two, got["good"])
		})
	}
}

func TestExpansionIsLimited(t *testing.T) {
	s := files{"bomb": strings.Repeat(zst(strings.Repeat("\n", 1<<20)), 100)}.find(t, "bomb")
	s.Logs[0].file.budget.read.Store(freeBytes) // as if that much had come out already
	_, errs := readAll(s)
	require.Len(t, errs, 1)
	assert.ErrorIs(t, errs[0], errTooLarge)
}

func TestMemoryIsLimited(t *testing.T) {
	for _, bundle := range []string{files{"a": one}.zip(), files{"a": one}.tar()} {
		s := Set{Stdin: strings.NewReader(bundle), memory: memory{used: maxHeld - 10}}
		s.Find(nil)
		require.Len(t, s.Errors, 1)
		assert.ErrorIs(t, s.Errors[0], errNoRoom)
	}
}

func TestLinksCountOnce(t *testing.T) {
	files{"d/pods/0.log": one}.find(t, "d")
	if os.Symlink("pods/0.log", "d/link.log") != nil || os.Symlink("..", "d/pods/up") != nil {
		t.Skip("no symbolic links here")
	}
	var s Set
	s.Find([]string{"d"})
	got, errs := readAll(&s)
	assert.Empty(t, errs)
	assert.Equal(t, files{"d/link.log": one}, got)
}

func TestBorrowing(t *testing.T) {
	tokyo := strings.Replace(two, "+0100", "+0900", 1)
	both := kubelog.AssumedYear | kubelog.AssumedZone
	for name, test := range map[string]struct {
		disk     files
		want     string // when the log "a/x" starts
		borrowed kubelog.Assumed
	}{
		"year and zone":      {files{"a/x": one, "a/y": two}, "2021-03-07T08:15:02Z", both},
		"the nearer folder":  {files{"a/x": one, "a/y": tokyo, "b/y": two}, "2021-03-07T00:15:02Z", both},
		"its own come first": {files{"a/x": one + tokyo, "a/y": two}, "2021-03-07T00:15:02Z", 0},
		"over New Year": {
			files{"a/x": strings.Replace(one, "0307", "1231", 1), "a/y": strings.Replace(two, "03-07", "01-01", 1)},
			"2020-12-31T08:15:02Z", both,
		},
		"a count of seconds has no zone": {
			files{"a/x": one, "a/y": `{"ts":1615108502000.1,"caller":"a.go:1","msg":"m","v":0}` + "\n"},
			"2021-03-07T09:15:02Z", kubelog.AssumedYear,
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := test.disk.find(t, ".").Logs[0]
			assert.Equal(t, test.want, l.Start.UTC().Format(time.RFC3339))
			assert.Equal(t, test.borrowed, l.Borrowed)
		})
	}
}

func TestProgressEndsAtTheTotal(t *testing.T) {
	s := files{"a": one, "b": gz(two), "c": files{"d": one}.zip(), "e": files{"f": two}.tar()}.find(t, ".")
	readAll(s)
	done, total := s.Progress()
	assert.Positive(t, total)
	assert.Equal(t, total, done)
}

func FuzzFind(f *testing.F) {
	for _, seed := range []string{one, gz(one), zst(two), files{"a": gz(one)}.tar(), files{"a": files{"b": two}.tar()}.zip()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, stored string) {
		s := Set{Stdin: strings.NewReader(stored)}
		defer s.Close()
		s.Find(nil)
		got, errs := readAll(&s)
		if len(s.Logs) == 1 && s.Logs[0].Pipe && len(errs) == 0 && got[""] != stored {
			require.NotEqual(t, unpacked, sniff(bufio.NewReader(strings.NewReader(stored))), "text must come through as it is")
		}
	})
}
