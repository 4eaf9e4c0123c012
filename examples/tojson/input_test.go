package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func klogAt(second int, msg string) string {
	return fmt.Sprintf("I0307 09:%02d:%02d.000000       1 a.go:1] %s\n", second/60, second%60, msg)
}

func zapAt(second int, msg string) string {
	return fmt.Sprintf(`{"level":"info","ts":"2021-03-07T09:%02d:%02d.000+0100","msg":%q}`+"\n", second/60, second%60, msg)
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

type printed struct {
	Line      int
	Time, Msg string
	Assumed   []string
}

func parsePrinted(t *testing.T, out string) (events []printed) {
	t.Helper()
	for line := range strings.Lines(out) {
		var e printed
		require.NoError(t, json.Unmarshal([]byte(line), &e), line)
		events = append(events, e)
	}
	return events
}

func runOn(t *testing.T, stdin io.Reader, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	status = run(t.Context(), args, stdin, &out, &errs)
	return out.String(), errs.String(), status
}

func TestLogsAreMergedByTime(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"api":   klogAt(1, "a1") + klogAt(4, "a4") + klogAt(2, "a2"),
		"etcd":  "banner\n" + zapAt(0, "e0") + zapAt(3, "e3") + "prose\n" + zapAt(5, "e5"),
		"notes": "not a log\n",
	})
	stdout, stderr, status := runOn(t, nil, dir, filepath.Join(dir, "absent"))
	at := func(second int) string { return fmt.Sprintf("2021-03-07T09:00:%02d+01:00", second) }
	borrowed := []string{"year", "zone"}
	assert.Equal(t, []printed{
		{1, "", "banner", nil}, {2, at(0), "e0", nil}, {1, at(1), "a1", borrowed}, {3, at(3), "e3", nil}, {4, "", "prose", nil},
		{2, at(4), "a4", borrowed}, {3, at(2), "a2", borrowed}, {5, at(5), "e5", nil},
	}, parsePrinted(t, stdout))
	assert.Contains(t, stderr, "absent: ")
	assert.Contains(t, stderr, "not logs: 1")
	assert.Equal(t, 1, status)
}

func TestAnyBytesGiveValidJSON(t *testing.T) {
	var all []byte
	for b := range 256 {
		if b != '\n' {
			all = append(all, byte(b))
		}
	}
	odd := string(all) + "\u009b\u202e\xed\xa0\x80"
	text := "text " + odd + "\n" + klogAt(1, odd) + klogAt(2, `"m" k="\x00\xff" j={"a":"`+"\xff\x7f"+`"}`) +
		`{"level":"info","ts":"2021-03-07T09:00:00Z","msg":"` + "\xff" + `","` + "\xfe" + `":["` + "\xc3" + `"]}` + "\n"
	stdout, _, status := runOn(t, strings.NewReader(text))
	assert.Zero(t, status)
	assert.Len(t, parsePrinted(t, stdout), 4)
	assert.True(t, utf8.ValidString(stdout))
	assert.False(t, strings.ContainsAny(stdout, "\x00\x1b\x7f\u009b\u202e"))
}

func TestAPipeGivesTheEventsOfTheFile(t *testing.T) {
	text := klogAt(1, "no year yet") + "goes on\n" + zapAt(2, "here it is")
	fromFile, _, _ := runOn(t, nil, filepath.Join(folderOf(t, map[string]string{"log": text}), "log"))
	fromPipe, _, _ := runOn(t, iotest.OneByteReader(strings.NewReader(text)))
	assert.Equal(t, printed{1, "2021-03-07T09:00:01+01:00", "no year yet\ngoes on", nil}, parsePrinted(t, fromFile)[0])
	assert.Equal(t, parsePrinted(t, fromFile), parsePrinted(t, fromPipe))
}

func TestAFailedOutputIsReported(t *testing.T) {
	dir := folderOf(t, map[string]string{"a": strings.Repeat(zapAt(1, "a"), 10_000), "b": zapAt(2, "b")})
	for _, path := range []string{dir, filepath.Join(dir, "a")} {
		r, w := io.Pipe()
		r.CloseWithError(errors.New("disk full"))
		var stderr bytes.Buffer
		assert.Equal(t, 1, run(t.Context(), []string{path}, nil, w, &stderr))
		assert.Equal(t, "tojson: disk full\n", stderr.String())
	}
}

// runLive starts tojson, and returns a function that waits for its next event.
func runLive(t *testing.T, stdin io.Reader, args ...string) (next func() printed) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	status := make(chan int)
	go func() { status <- run(ctx, args, stdin, w, io.Discard) }()
	t.Cleanup(func() {
		cancel()
		assert.Zero(t, <-status)
	})
	lines := bufio.NewScanner(r)
	return func() printed {
		require.True(t, lines.Scan())
		return parsePrinted(t, lines.Text())[0]
	}
}

func TestALivePipeDoesNotStall(t *testing.T) {
	r, w := io.Pipe()
	defer w.Close()
	next := runLive(t, r)
	for _, msg := range []string{"needs a year, and could go on", "so could this"} {
		_, err := io.WriteString(w, klogAt(1, msg))
		require.NoError(t, err)
		assert.Equal(t, msg, next().Msg)
	}
}

func TestFollowGoesOnAfterARotation(t *testing.T) {
	path := filepath.Join(folderOf(t, map[string]string{"log": zapAt(1, "first")}), "log")
	next := runLive(t, nil, path, "-f")
	assert.Equal(t, "first", next().Msg)

	f, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
	require.NoError(t, err)
	_, err = f.WriteString(klogAt(2, "open record"))
	require.NoError(t, errors.Join(err, f.Close()))
	assert.Equal(t, printed{2, "2021-03-07T09:00:02+01:00", "open record", nil}, next())

	require.NoError(t, os.WriteFile(path, []byte(zapAt(3, "rotated")), 0o644))
	assert.Equal(t, printed{1, "2021-03-07T09:00:03+01:00", "rotated", nil}, next())
}

func TestWindows(t *testing.T) {
	text := zapAt(0, "a") + zapAt(60, "b") + "no time\n" + zapAt(120, "c")
	dir := folderOf(t, map[string]string{"log": text})
	for args, want := range map[string]string{
		"-since 2021-03-07T08:01:00Z":         "bc",
		"-since 09:01 -until 09:02":           "b",
		"-until 08:01 -zone UTC":              "a",
		"-since -30s":                         "c",
		"-since 2021-03-07 -until 2021-03-08": "abc",
	} {
		for _, path := range []string{dir, "-"} {
			stdout, stderr, _ := runOn(t, strings.NewReader(text), append(strings.Fields(args), path)...)
			var got string
			for _, e := range parsePrinted(t, stdout) {
				got += e.Msg
			}
			assert.Equal(t, want, got+stderr, args)
		}
	}
}

func TestFollowGoesOnFromItsState(t *testing.T) {
	dir := t.TempDir()
	var text string
	for _, msg := range []string{"first run", "second run"} {
		t.Run(msg, func(t *testing.T) {
			text += zapAt(1, msg)
			require.NoError(t, os.WriteFile(filepath.Join(dir, "log"), []byte(text), 0o644))
			assert.Equal(t, msg, runLive(t, nil, "-f", "-state", filepath.Join(dir, "state"), dir)().Msg)
		})
	}
	_, stderr, status := runOn(t, nil, "-state", "state", dir)
	assert.Contains(t, stderr, "-state needs -f")
	assert.Equal(t, 2, status)
}
