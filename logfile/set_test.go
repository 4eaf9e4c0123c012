package logfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile/internal/packtest"
)

type files = packtest.Files

var (
	gz    = packtest.Gzip
	epoch = time.Date(2021, 3, 7, 9, 0, 0, 0, time.FixedZone("", 3600))
)

func today() time.Time { return time.Date(2025, 6, 1, 0, 0, 0, 0, time.UTC) }

func klogAt(t time.Time, msg string) string {
	return "I" + t.Format("0102 15:04:05.000000") + "       1 a.go:1] " + msg + "\n"
}

func zapAt(t time.Time, msg string) string {
	return fmt.Sprintf(`{"level":"info","ts":%q,"caller":"a/b.go:1","msg":%q}`+"\n", t.Format("2006-01-02T15:04:05.000Z0700"), msg)
}

func second(n int) time.Time { return epoch.Add(time.Duration(n) * time.Second) }

// find finds the logs at paths in the working folder.
func find(t *testing.T, opts Options, paths ...string) *Set {
	t.Helper()
	opts.Now = today
	s, err := Find(t.Context(), paths, &opts)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s.Close()) })
	return s
}

type show func(*kubelog.Event) string

func message(e *kubelog.Event) string { return string(e.Message) }

// everything is all that must not depend on how a log is read, but for its name.
func everything(e *kubelog.Event) string {
	o := &e.Origin
	return strings.Join([]string{
		fmt.Sprint(e.Line, e.Offset, len(e.Fields), e.Err), e.Time.Format(time.RFC3339Nano), e.Received.Format(time.RFC3339Nano),
		e.Assumed.String(), o.Host, o.Program, o.Stream, o.Pod, e.Level.String(), string(e.Format), string(e.Message), string(e.Raw),
	}, "|")
}

func viaEvents(t *testing.T, s *Set, show show) (got []string) {
	t.Helper()
	for e, err := range s.Events(t.Context()) {
		require.NoError(t, err)
		got = append(got, show(e))
	}
	return got
}

func viaPrint(t *testing.T, s *Set, show show) (got []string) {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, s.Print(t.Context(), &out, func() Printer {
		return func(w io.Writer, e *kubelog.Event) error {
			_, err := io.WriteString(w, show(e)+"\x00")
			return err
		}
	}))
	for text := range strings.SplitSeq(out.String(), "\x00") {
		got = append(got, text)
	}
	return append([]string(nil), got[:len(got)-1]...)
}

// viaEach returns the events of the logs one after the other, and how many parts they had.
func viaEach(t *testing.T, s *Set, show show) (got []string, parts int) {
	t.Helper()
	type key struct {
		log   *Log
		index int
	}
	var mu sync.Mutex
	results := map[key][]string{}
	require.NoError(t, s.Each(t.Context(), func(p *Part) error {
		result := []string{}
		for e := range p.Events() {
			result = append(result, show(e))
		}
		mu.Lock()
		defer mu.Unlock()
		results[key{p.Log, p.Index}] = result
		return nil
	}))
	for _, l := range s.Logs {
		for i := 0; results[key{l, i}] != nil; i++ {
			got = append(got, results[key{l, i}]...)
		}
	}
	return got, len(results)
}

func TestWhatCountsAsALog(t *testing.T) {
	line := klogAt(epoch, "m")
	files{
		"log":               line,
		"after-prose":       "Flag --old has been deprecated\n" + line,
		"cut-at-start":      `"b"}` + "\n" + zapAt(epoch, "m"),
		"cri":               "2021-03-07T09:15:03Z stdout F text\n",
		"lines.json":        zapAt(epoch, "m"),
		"pasted.md":         "# The log\n" + strings.Repeat(line, 30),
		"export.md":         "**Logs**\n```\nquery\n```\n| @timestamp | @message |\n| --- | --- |\n| 2021-03-07 08:00:00.000 | " + strings.TrimSpace(line) + " |\n",
		"after-a-hole":      strings.Repeat("\x00", 100) + "\n" + line,
		"after-a-long-hole": strings.Repeat("\x00", 2<<20) + line,
		"after-much-prose":  strings.Repeat("Unpacking a package, and this takes a while\n", 30_000) + line,
		"dump":              "{\n" + strings.Repeat(`    "message": "`+strings.TrimSpace(line)+"\",\n", 30_000) + "    \"a\": 1\n}\n" + line,
		"logrus":            `{"format":"json","level":"info","msg":"m","time":"2021-03-07T09:00:00Z"}`,
		"indented.json":     strings.Repeat("    "+line, 3),
		"below-a-rule":      "---\n" + strings.Repeat("    "+line, 30),

		"empty":     "",
		"db":        "\x01\x00\x02\n" + line,
		"prose":     strings.Repeat("Unpacking a package, and this takes a while\n", 30_000),
		"pod.yaml":  "a: b\n",
		"pods":      "apiVersion: v1\nitems:\n- status:\n    message: |\n" + strings.Repeat("      "+line, 30),
		"notes.md":  "It broke:\n\n" + line,
		"issue.txt": "It broke:\n```\n" + line + "```\n",
		"output":    line,
		"described": "Name:  etcd\n  Message: " + line + line,
		"list":      "---\nitems:\n- " + line + "\t" + line,
		"filtered":  `[{ "format": "klog", "level": "info",` + "\n" + `"line": 1, "msg": "m", "time": "2021-03-07T09:00:00Z"}]`,
		"events":    printed(t, line),
	}.Enter(t)
	s := find(t, Options{Exclude: func(path string) bool { return path == "output" }}, ".")
	skipped := map[string]string{}
	for _, skip := range s.Skipped {
		skipped[skip.Name] = skip.Reason
	}
	const quotes, data, own = "a document that quotes a log", "JSON or YAML, and no log", "events that kubelog has written"
	assert.Equal(t, map[string]string{
		"empty": "empty", "db": "not text", "prose": "no log record", "pod.yaml": data, "pods": data,
		"notes.md": quotes, "issue.txt": quotes, "output": "excluded", "events": own,
		"described": quotes, "list": data, "filtered": own,
	}, skipped)
	assert.Len(t, s.Logs, 14)
	assert.Len(t, find(t, Options{}, ".", "db", "empty").Logs, 17, "what is named is read")
}

// printed returns the events of a log as JSON.
func printed(t *testing.T, log string) string {
	t.Helper()
	var out strings.Builder
	var p eventjson.Printer
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		require.NoError(t, p.Print(&out, r.Event()))
	}
	return out.String()
}

func TestALateStartOfALogInABundle(t *testing.T) {
	text := strings.Repeat("Unpacking a package, and this takes a while\n", 120_000) + klogAt(epoch, "m")
	s := find(t, Options{Stdin: strings.NewReader(gz(files{"log": text}.Tar()))}, "-")
	got := viaEvents(t, s, message)
	require.Len(t, got, 120_001)
	assert.Equal(t, "m", got[120_000])
}

// A decoder of a user's knows lines such as "@1615104000 text".
type usersDecoder struct{}

func (usersDecoder) Frame(line []byte) (f kubelog.Frame) {
	if bytes.HasPrefix(line, []byte("@")) {
		f.Part = kubelog.PartWhole
	}
	return f
}

func (usersDecoder) Decode(record []byte, e *kubelog.Event) error {
	seconds, text, _ := bytes.Cut(record[1:], []byte(" "))
	unix, err := strconv.ParseInt(string(seconds), 10, 64)
	e.Format = "user's"
	e.Time = time.Unix(unix, 0)
	e.Message = text
	return err
}

func TestADecoderOfTheUsers(t *testing.T) {
	files{"a": "@1 a\n@4 d\n", "newest-first": "@5 e\n@3 c\n@2 b\n", "other": klogAt(epoch, "m")}.Enter(t)
	s := find(t, Options{NewDecoder: func() kubelog.Decoder { return usersDecoder{} }}, ".")
	assert.Equal(t, []string{"a", "b", "c", "d", "e"}, viaPrint(t, s, message))
	assert.Equal(t, []Skip{{Name: "other", Reason: "no log record"}}, s.Skipped)
}

func TestPathsNameTheSender(t *testing.T) {
	const folder = "kind-worker/pods/kube-system_etcd-a_0f1e2d3c4b5a69788796a5b4c3d2e1f0/etcd"
	files{folder + "/0.log": "2021-03-07T08:00:00Z stderr F " + zapAt(epoch, "m") + "[pod/other/c] " + zapAt(epoch, "m")}.Enter(t)
	t.Chdir(folder)
	got := viaEvents(t, find(t, Options{}, "."), func(e *kubelog.Event) string { return e.Origin.String() })
	assert.Equal(t, []string{"0.log kind-worker kube-system/etcd-a/etcd stderr", "0.log kind-worker other/c"}, got)
}

func TestLogsAreMergedByTime(t *testing.T) {
	files{
		"api":    klogAt(second(1), "a1") + klogAt(second(4), "a4") + klogAt(second(2), "a2"),
		"etcd":   zapAt(second(3), "e3 new") + "prose\n" + zapAt(second(5), "e5"),
		"etcd.1": "banner\n" + zapAt(second(0), "e0") + zapAt(second(3), "e3 old"),
	}.Enter(t)
	s := find(t, Options{}, ".")
	want := []string{"banner", "e0", "a1", "e3 old", "e3 new", "prose", "a4", "a2", "e5"}
	assert.Equal(t, want, viaEvents(t, s, message))
	assert.Equal(t, want, viaPrint(t, s, message))

	start, end, err := s.TimeRange(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 5*time.Second, end.Sub(start))
	s.SetWindow(second(2), second(4))
	assert.Equal(t, []string{"a2", "e3 old", "e3 new", "prose"}, viaEvents(t, s, message))
}

func TestAMergeKeepsEveryEvent(t *testing.T) {
	const logs, each = 40, 50
	disk := files{}
	var want []string
	for i := range logs * each {
		msg := fmt.Sprintf("%04d", i)
		if i%333 == 0 { // these take several batches
			msg += strings.Repeat("x", 3*batchSize)
		}
		disk[fmt.Sprint(i%logs)] += zapAt(second(i), msg)
		want = append(want, msg)
	}
	disk.Enter(t)
	s := find(t, Options{}, ".")
	assert.True(t, slices.Equal(want, viaEvents(t, s, message)))
	assert.True(t, slices.Equal(want, viaPrint(t, s, message)))

	s = find(t, Options{mergeMemory: 1 << 20}, ".")
	var got []string
	var errs error
	for e, err := range s.Events(t.Context()) {
		errs = errors.Join(errs, err)
		if err == nil {
			got = append(got, message(e))
		}
	}
	assert.ErrorIs(t, errs, ErrOverlap)
	slices.Sort(got)
	assert.True(t, slices.Equal(want, got))
}

func TestPackingChangesNoEvent(t *testing.T) {
	text := strings.Repeat(klogAt(epoch, "no year yet")+"goes on\n", 2000) + zapAt(second(1), strings.Repeat("large ", batchSize)) + klogAt(epoch, "last")
	files{"plain": text, "gz": gz(text), "tar": files{"a": text}.Tar(), "tgz": gz(files{"a": text}.Tar()), "zip": files{"a": text}.Zip()}.Enter(t)
	want := viaEvents(t, find(t, Options{}, "plain"), everything)
	assert.Contains(t, want[0], "2021-03-07T09:00:00+01:00")
	for _, path := range []string{"gz", "tar", "tgz", "zip", "-"} {
		for _, workers := range []int{1, 3} {
			s := find(t, Options{Stdin: iotest.HalfReader(strings.NewReader(text)), Workers: workers}, path)
			requireSame(t, want, viaPrint(t, s, everything))
		}
	}
}

func TestTimeRangeKeepsAPipe(t *testing.T) {
	s := find(t, Options{Stdin: strings.NewReader(zapAt(second(1), "a") + zapAt(second(9), "b"))}, "-")
	_, end, err := s.TimeRange(t.Context())
	require.NoError(t, err)
	s.SetWindow(end.Add(-time.Second), time.Time{})
	assert.Equal(t, []string{"b"}, viaEvents(t, s, message))
}

func TestABadFileComesWithEachReading(t *testing.T) {
	whole := gz(zapAt(epoch, "cut"))
	files{"good": zapAt(epoch, "good"), "cut": whole[:len(whole)-4]}.Enter(t)
	s := find(t, Options{}, ".", "absent")
	var fromEvents error
	var got []string
	for e, err := range s.Events(t.Context()) {
		fromEvents = errors.Join(fromEvents, err)
		if err == nil {
			got = append(got, message(e))
		}
	}
	assert.Equal(t, []string{"cut", "good"}, got)
	fromEach := s.Each(t.Context(), func(p *Part) error {
		for range p.Events() {
		}
		return nil
	})
	fromPrint := s.Print(t.Context(), io.Discard, func() Printer { return func(io.Writer, *kubelog.Event) error { return nil } })
	for _, err := range []error{fromEvents, fromEach, fromPrint} {
		assert.ErrorIs(t, err, fs.ErrNotExist)
		assert.ErrorContains(t, err, "cut: cut off")
	}
	_, err := Find(t.Context(), []string{"absent"}, nil)
	assert.ErrorIs(t, err, fs.ErrNotExist)
}

func TestWorkEndsEarly(t *testing.T) {
	const lines = 20_000
	text := strings.Repeat(zapAt(epoch, "m"), lines)
	files{"d/a": text, "d/b": text, "gz": gz(text)}.Enter(t)
	enough := errors.New("enough")
	for _, path := range []string{"d", "d/a", "gz"} {
		s := find(t, Options{Workers: 2, PartSize: 256 << 10}, path)
		assert.Equal(t, errors.Join(enough), s.Each(t.Context(), func(*Part) error { return enough }), path)
		assert.Equal(t, errors.Join(enough), s.Print(t.Context(), io.Discard, func() Printer {
			return func(io.Writer, *kubelog.Event) error { return enough }
		}), path)

		r, w := io.Pipe()
		r.CloseWithError(enough)
		assert.Equal(t, errors.Join(enough), s.Print(t.Context(), w, func() Printer {
			return func(w io.Writer, e *kubelog.Event) error {
				_, err := w.Write(e.Raw)
				return err
			}
		}), path)

		ctx, cancel := context.WithCancel(t.Context())
		var count int
		var last error
		for e, err := range s.Events(ctx) {
			cancel()
			count++
			last = err
			assert.True(t, e == nil || e.Err == nil, "a line was cut short")
		}
		cancel()
		assert.ErrorIs(t, last, context.Canceled)
		assert.Less(t, count, lines)
	}
}

func TestFindDoesNotOutwaitItsContext(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	_, err := Find(ctx, []string{"-"}, &Options{Stdin: r})
	assert.ErrorIs(t, err, context.DeadlineExceeded)
}

func TestProgressEndsAtTheTotal(t *testing.T) {
	line := zapAt(epoch, "m")
	files{"a": strings.Repeat(line, 10_000), "b": gz(line), "c": files{"d": line}.Zip(), "e": files{"f": line}.Tar(), "g": gz(files{"h": line}.Tar())}.Enter(t)
	s := find(t, Options{PartSize: 128 << 10}, ".")
	for range 2 {
		viaEach(t, s, message)
		done, total := s.Progress()
		assert.Positive(t, total)
		assert.Equal(t, total, done)
	}
	assert.Equal(t, "c/d", filepath.ToSlash(s.Logs[2].Name))
}
