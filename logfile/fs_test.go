package logfile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

func TestAnyFileSystemReadsAsAFolderDoes(t *testing.T) {
	inner := files{"api.log": klogAt(second(4), "packed")}
	all := files{
		"kind-worker/kubelet.log":      klogAt(second(1), "undated"),
		"kind-worker/kubelet.log.1.gz": gz(klogAt(second(0), "rotated")),
		"etcd.log":                     strings.Repeat(zapAt(second(2), "large"), 2000),
		"a.tar":                        inner.Tar(),
		"b.zip":                        inner.Zip(),
		"pod.yaml":                     "kind: Pod\n",
	}
	all.Enter(t)
	named := func(e *kubelog.Event) string { return filepath.ToSlash(e.Origin.Source) + " " + everything(e) }
	opts := Options{Now: today, PartSize: 16 << 10}
	want := viaEvents(t, find(t, opts, "."), named)
	require.Len(t, want, 2004)

	inMemory := fstest.MapFS{"loop": {Mode: fs.ModeSymlink, Data: []byte(".")}}
	for name, text := range all {
		inMemory[name] = &fstest.MapFile{Data: []byte(text)}
	}
	packed := all.Zip()
	withoutReadAt := packtest.Must(zip.NewReader(strings.NewReader(packed), int64(len(packed))))
	for name, fsys := range map[string]fs.FS{"on disk": os.DirFS("."), "in memory": inMemory, "without ReadAt": withoutReadAt} {
		s, err := FindFS(t.Context(), fsys, &opts)
		require.NoError(t, err, name)
		assert.Equal(t, want, viaEvents(t, s, named), name)
		assert.Equal(t, want, viaPrint(t, s, named), name)
		assert.NoError(t, s.Close())
	}
}

func TestFindingNoLogIsAnError(t *testing.T) {
	files{"notes/pod.yaml": "kind: Pod\n"}.Enter(t)
	s, err := Find(t.Context(), []string{"notes"}, nil)
	require.ErrorIs(t, err, ErrNoLogs)
	assert.ErrorContains(t, err, "pod.yaml: JSON or YAML")
	assert.Len(t, s.Skipped, 1)
	assert.Empty(t, viaEvents(t, s, message))
	assert.NoError(t, s.Close())

	_, err = Find(t.Context(), nil, nil)
	assert.ErrorIs(t, err, ErrNoLogs)
	_, err = FindFS(t.Context(), fstest.MapFS{}, nil)
	assert.ErrorIs(t, err, ErrNoLogs)
	_, err = FindFS(t.Context(), os.DirFS("missing"), nil)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestTheReadersLimitsReachEachLog(t *testing.T) {
	files{"a.log": klogAt(second(0), strings.Repeat("a", 300)) + zapAt(second(1), "dated")}.Enter(t)
	isCut := func(e *kubelog.Event) string { return fmt.Sprint(errors.Is(e.Err, kubelog.ErrTooLong)) }
	assert.Equal(t, []string{"true", "false"}, viaEvents(t, find(t, Options{MaxRecordBytes: 200}, "a.log"), isCut))
	assert.ErrorIs(t, startFollowing(t, Options{MaxRecordBytes: 200}, "a.log").event().Err, kubelog.ErrTooLong)

	assumed := func(e *kubelog.Event) string { return e.Assumed.String() }
	assert.Equal(t, []string{"", ""}, viaEvents(t, find(t, Options{}, "a.log"), assumed))
	assert.Equal(t, []string{"year,zone", ""}, viaEvents(t, find(t, Options{Lookahead: -1}, "a.log"), assumed))
}

// A downloadingFS serves each of its files from the same one on disk, as if its number had been used again.
type downloadingFS struct{ files fstest.MapFS }

func (d downloadingFS) Open(name string) (fs.File, error) {
	if file := d.files[name]; file != nil {
		packtest.Do(os.WriteFile("download", file.Data, 0o600))
		return os.Open("download")
	}
	return d.files.Open(name)
}

func TestFilesOfAFileSystemWithoutLinksAreNeverTakenForOne(t *testing.T) {
	files{}.Enter(t)
	line := &fstest.MapFile{Data: []byte(zapAt(epoch, "one"))}
	s, err := FindFS(t.Context(), downloadingFS{fstest.MapFS{"a.log": line, "b.log": line}}, nil)
	require.NoError(t, err)
	defer s.Close()
	assert.Len(t, s.Logs, 2)
}

func TestTheKernelsLogIsFoundInAFolder(t *testing.T) {
	files{"d/dmesg": "[    0.000000] Linux version 6.1\n", "d/dmesg_-T": "[Fri Mar  7 09:15:02 2025] Linux version 6.1\n"}.Enter(t)
	assert.Equal(t, []string{"Linux version 6.1", "Linux version 6.1"}, viaEvents(t, find(t, Options{}, "d"), message))
}

func TestCountsAreOfTheWholeLogHoweverItIsRead(t *testing.T) {
	files{"a.log": strings.Repeat(zapAt(second(1), "known")+"unknown\nunknown\n", 3000)}.Enter(t)
	s := find(t, Options{PartSize: 16 << 10, Workers: 4, Until: second(0)}, "a.log")
	for _, read := range []func(*testing.T, *Set, show) []string{viaEvents, viaPrint} {
		s.Logs[0].counts = eventCounts{}
		read(t, s, message)
		events, plain := s.Logs[0].Counts()
		assert.Equal(t, []int64{9000, 6000}, []int64{events, plain})
	}
}

func TestEventsByLogReadsOneLogAfterAnother(t *testing.T) {
	line := func(second int, message string) string {
		return fmt.Sprintf(`{"level":"info","ts":"2025-03-07T09:15:0%dZ","msg":%q}`+"\n", second, message)
	}
	logs, err := FindFS(t.Context(), fstest.MapFS{
		"a.log": {Data: []byte(line(2, "a2") + line(4, "a4"))},
		"b.log": {Data: []byte(line(1, "b1") + line(3, "b3"))},
	}, nil)
	require.NoError(t, err)
	defer logs.Close()
	var got []string
	for e, err := range logs.EventsByLog(t.Context()) {
		require.NoError(t, err)
		got = append(got, string(e.Message))
	}
	assert.Equal(t, []string{"b1", "b3", "a2", "a4"}, got)
}
