package carrier_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

const klogHeader = "I0307 09:15:02.000431       1 a.go:7] "

// onScreen returns log as it is copied from a terminal of the given width.
func onScreen(log, prefix string, width int) string {
	var rows []string
	for line := range strings.Lines(log) {
		rest := []rune(prefix + strings.TrimSuffix(line, "\n"))
		for ; len(rest) > width; rest = rest[width:] {
			rows = append(rows, string(rest[:width]))
		}
		rows = append(rows, string(rest))
	}
	return strings.Join(rows, "\n") + "\n"
}

var ahead = &kubelog.Options{Year: 2024, Location: time.UTC, Lookahead: 1 << 20}

func rawEvents(t *testing.T, r *kubelog.Reader) (all []string) {
	t.Helper()
	for r.Scan() {
		all = append(all, fmt.Sprintln(r.Event().Err, r.Event().Origin, string(r.Event().Raw)))
	}
	require.NoError(t, r.Err())
	return all
}

func rawEventsOf(t *testing.T, log string) []string {
	t.Helper()
	return rawEvents(t, k3slog.NewReader(strings.NewReader(log), ahead))
}

func TestWrappedRecordingReadsAsItDoesWhole(t *testing.T) {
	for _, file := range []string{"etcd.log", "kube-apiserver.log", "k3s.log"} {
		b, err := os.ReadFile("../../../testdata/" + file)
		require.NoError(t, err)
		log := strings.ReplaceAll(string(b), "\t", "        ")
		for _, prefix := range []string{"", "[pod/a/b] ", "Mar 07 09:15:02 node-a k3s[812]: ", "etcd-1  | "} {
			if prefix != "" && file == "k3s.log" {
				continue // it has an envelope
			}
			want := rawEventsOf(t, onScreen(log, prefix, 1<<20))
			for _, width := range []int{80, 132, 211} {
				t.Run(fmt.Sprint(file, "/", prefix, width), func(t *testing.T) {
					require.Equal(t, want, rawEventsOf(t, onScreen(log, prefix, width)))
				})
			}
		}
	}
}

func TestOneWrappedRecord(t *testing.T) {
	const line = `{"level":"warn","ts":"2024-03-07T09:15:02.12Z","msg":"the apply request took too long","took":"1s"}`
	want := rawEventsOf(t, line)
	for width := 60; width < len(line); width++ {
		log := onScreen(line, "", width)
		assert.Equal(t, want, rawEventsOf(t, strings.ReplaceAll(log, "\n", "\r\n")), width)
		assert.Equal(t, want, rawEvents(t, k3slog.NewReader(iotest.OneByteReader(strings.NewReader(log)), ahead)), width)
	}
}

func TestOneWrappedLineOfText(t *testing.T) {
	for _, line := range []string{
		klogHeader + strings.Repeat("three rows, ", 12) + "in all",
		klogHeader + `"Failed" err="context deadline exceeded while it waited"`,
	} {
		assert.Equal(t, rawEventsOf(t, line), rawEventsOf(t, onScreen(line, "", 80)))
	}
}

func TestRowsFilledWithSpaces(t *testing.T) {
	log := klogHeader + strings.Repeat("three rows, ", 12) + "in all\n"
	var filled string
	for row := range strings.Lines(onScreen(log+log, "", 80)) {
		filled += fmt.Sprintf("%-80s\n", strings.TrimSuffix(row, "\n"))
	}
	assert.Equal(t, rawEventsOf(t, log+log), rawEventsOf(t, filled))
}

func TestSpaceAtTheEndOfARowComesBack(t *testing.T) {
	log := klogHeader + strings.Repeat("a", 130) + "\n" + klogHeader + strings.Repeat("c", 41) + " word\n"
	assert.Equal(t, rawEventsOf(t, log), rawEventsOf(t, strings.ReplaceAll(onScreen(log, "", 80), " \n", "\n")))
}

func TestLinesOfOneWidthAreNotWrapped(t *testing.T) {
	long := klogHeader + strings.Repeat("x", 42)
	for name, c := range map[string]struct {
		log    string
		events int
	}{
		"a repeated message":    {strings.Repeat(long+"\n, Header: map[]\n", 3), 3},
		"equally long":          {long + "\nexit status 1\n" + long + "\nKilled\n", 2},
		"cut by a pager":        {strings.Repeat(long+"\n", 5) + long + "\none\n" + long + "\ntwo\n", 7},
		"as long as its record": {long + "\n" + strings.Repeat("y", len(long)) + "\n", 1},
		"a record below":        {long + "\n" + `{"level":"info","ts":1,"msg":"m"}` + "\n", 2},
		"stacks":                {long + "\n\tmain.f()\n" + long + "\n\tos.Exit()\n", 2},
	} {
		events := rawEventsOf(t, c.log)
		assert.Len(t, events, c.events, name)
		assert.Equal(t, c.log, strings.ReplaceAll(strings.Join(events, ""), "<nil>  ", ""), name)
	}
}

func TestAWholeRecordThatFillsItsRowDoesNotGoOn(t *testing.T) {
	record := func(message string) string {
		return `{"level":"warn","ts":"2024-03-07T09:15:02.12Z","msg":"` + message + "\"}\n"
	}
	full := record("as wide as the screen is")
	log := record("this one is wider than the screen") + record("and so is this, by some columns") + full + "Killed\n"
	assert.Equal(t, rawEventsOf(t, onScreen(log, "", 1<<20)), rawEventsOf(t, onScreen(log, "", len(full)-1)))
}

func TestWrappedLinesDoNotAllocate(t *testing.T) {
	log := strings.NewReader(onScreen(strings.Repeat(`{"level":"warn","ts":"2024-03-07T09:15:02.12Z","msg":"the café took too long"}`+"\n", 50), "", 60))
	r := k3slog.NewReader(log, ahead)
	events := 0
	assert.Zero(t, testing.AllocsPerRun(3, func() {
		_, _ = log.Seek(0, 0)
		r.Reset(log)
		for events = 0; r.Scan(); {
			events++
		}
	}))
	assert.Equal(t, 50, events)
}
