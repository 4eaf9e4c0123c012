package logfile

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

func reversed(text string) string {
	lines := slices.Collect(strings.Lines(text))
	slices.Reverse(lines)
	return strings.Join(lines, "")
}

func timeAndText(e *kubelog.Event) string {
	return fmt.Sprint(e.Time.Format(time.RFC3339Nano), e.Assumed, e.Origin.Stream, e.Err, string(e.Raw))
}

func TestNewestFirstGivesTheEventsOfTheOriginal(t *testing.T) {
	for name, write := range map[string]func(*writer){
		"etcd": (*writer).etcd,
		"k3s":  (*writer).k3s,
		"klog": func(w *writer) { w.lines("", w.klogLines(false)...) },
	} {
		t.Run(name, func(t *testing.T) {
			w := &writer{Rand: rand.New(rand.NewPCG(1, 2)), now: time.Date(2020, 12, 20, 0, 0, 0, 0, epoch.Location()), step: time.Hour}
			for range 1000 {
				write(w)
				w.tick()
			}
			neighbour := zapAt(w.now.Add(-9*day), "neighbour")
			files{"a/log": w.String(), "a/n": neighbour, "b/log": reversed(w.String()), "b/n": neighbour, "gz": gz(reversed(w.String()))}.Enter(t)
			want := viaEvents(t, find(t, Options{runSize: 20 << 10}, "a"), timeAndText)
			requireSame(t, want, viaEvents(t, find(t, Options{runSize: 20 << 10}, "b"), timeAndText))
			requireSame(t, want, viaPrint(t, find(t, Options{runSize: 20 << 10}, "b"), timeAndText))

			want = viaEvents(t, find(t, Options{runSize: 20 << 10}, "a/log"), timeAndText)
			for _, path := range []string{"gz", "-"} {
				got, _ := viaEach(t, find(t, Options{runSize: 20 << 10, Stdin: strings.NewReader(reversed(w.String()))}, path), timeAndText)
				requireSame(t, want, got)
			}
		})
	}
}

func TestSendersThatAreEachNewestFirstAreSorted(t *testing.T) {
	var even, odd string
	var want []string
	for i := 0; i < 200; i += 2 {
		even += zapAt(second(i), fmt.Sprint(i))
		odd += zapAt(second(i+1), fmt.Sprint(i+1))
		want = append(want, fmt.Sprint(i), fmt.Sprint(i+1))
	}
	files{"log": reversed(odd) + reversed(even)}.Enter(t)
	s := find(t, Options{runSize: 1 << 10}, "log")
	assert.Equal(t, want, viaEvents(t, s, message))
	s.SetWindow(second(10), second(13))
	assert.Equal(t, want[10:13], viaPrint(t, s, message))
}

func TestExportsAreLogsAndAreNotCut(t *testing.T) {
	const lines = 3000
	rows := func(format string) (text string) {
		var b strings.Builder
		for i := range lines {
			fmt.Fprintf(&b, format, second(60*i).UTC().Format(time.RFC3339), strings.TrimSpace(klogAt(second(60*i), fmt.Sprint("n", i))), second(60*i).UnixMicro())
		}
		return b.String()
	}
	for name, text := range map[string]string{
		"a.json":   "[\n" + strings.TrimSuffix(rows("  {\n    \"timestamp\": %[1]q,\n    \"message\": %[2]q\n  },\n"), ",\n") + "\n]\n",
		"a.csv":    "@timestamp,@message\n" + rows("%[1]s,%[2]q\n"),
		"a.md":     "| @timestamp | @message |\n| --- | --- |\n" + rows("| %[1]s | %[2]s |\n"),
		"a.export": rows("__CURSOR=s=1\n__REALTIME_TIMESTAMP=%[3]d\nMESSAGE=%[2]s\n\n"),
	} {
		files{name: text}.Enter(t)
		s := find(t, Options{PartSize: 16 << 10}, ".")
		got, parts := viaEach(t, s, message)
		assert.Equal(t, [2]int{lines, 1}, [2]int{len(got), parts}, name)
		s.SetWindow(second(60*2000), second(60*2002))
		assert.Equal(t, []string{"n2000", "n2001"}, viaPrint(t, s, message), name)
	}
}
