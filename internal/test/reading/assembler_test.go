package reading

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

// A recorder is an Assembler that keeps what it emits.
type recorder struct {
	*kubelog.Assembler
	events []result
}

func newRecorder(opts *kubelog.Options) *recorder {
	r := new(recorder)
	r.Assembler = kubelog.NewAssembler(new(k3slog.Decoder), opts, func(e *kubelog.Event) { r.events = append(r.events, resultOf(e)) })
	return r
}

// push pushes text from a pod, and then overwrites it.
func (r *recorder) push(pod, text string, partial bool) {
	b := []byte(text)
	r.Push(&kubelog.Line{Origin: kubelog.Origin{Pod: pod}, Text: b, Partial: partial})
	clear(b)
}

// emitted returns the events since its last call.
func (r *recorder) emitted() []string {
	events := r.events
	r.events = nil
	return outline(events)
}

func TestAssemblerAgreesWithReader(t *testing.T) {
	logs := goldens(t)
	for _, c := range envelopes {
		logs = append(logs, golden{name: c.name, log: []byte(c.carry(everyRecord(), "node-a"))})
	}
	const syslog = "Mar  7 09:15:02 a k3s[1]: "
	logs = append(logs,
		golden{name: "a time under a bare record", log: []byte(join(header+"a", receivedTime+" no such file", "b"))},
		golden{name: "damaged syslog", log: []byte(join(syslog+header+"a", "Mar  7 09:15:02 "+syslog+header+"b", syslog[:20]+syslog+"c"))},
	)
	opts := &kubelog.Options{Source: "a.log", Now: now, Lookahead: -1}
	for _, g := range logs {
		if bytes.HasPrefix(g.log, []byte("\xff\xfe")) || hasCarrier(string(g.log)) || strings.Contains(g.name, "newest-first") {
			continue // only the Reader knows UTF-16, exports, and which way a log runs
		}
		t.Run(g.name, func(t *testing.T) {
			want := read(t, string(g.log), opts)
			logtest.Equal(t, want, assemble(string(g.log), new(k3slog.Decoder), opts, false))
			logtest.Equal(t, want, assemble(string(g.log), new(k3slog.Decoder), opts, true))
		})
	}
}

// assemble pushes the lines of a log, as they are or after Line.Parse, and overwrites each.
func assemble(log string, d kubelog.Decoder, opts *kubelog.Options, parse bool) (events []result) {
	a := kubelog.NewAssembler(d, opts, func(e *kubelog.Event) { events = append(events, resultOf(e)) })
	var l kubelog.Line
	for line := range strings.Lines(log) {
		b := []byte(line)
		l.Text = b
		if parse {
			l.Parse(b)
		}
		a.Push(&l)
		l.Offset += int64(len(b))
		clear(b)
	}
	a.Flush()
	return events
}

func TestPushKeepsWhatTheCallerChangesAfterParse(t *testing.T) {
	const prefix = "Mar  7 09:15:02 a k3s[1]: "
	k3s := kubelog.Origin{Host: "a", Program: "k3s", PID: 1}
	for name, c := range map[string]struct {
		change  func(*kubelog.Line)
		message string
		origin  kubelog.Origin
		minute  string
	}{
		"nothing":     {func(*kubelog.Line) {}, "text", k3s, "15"},
		"a new name":  {func(l *kubelog.Line) { l.Origin.Pod = "p" }, "text", kubelog.Origin{Host: "a", Program: "k3s", PID: 1, Pod: "p"}, "15"},
		"a name":      {func(l *kubelog.Line) { l.Origin.Host = "b" }, "text", kubelog.Origin{Host: "b", Program: "k3s", PID: 1}, "15"},
		"the text":    {func(l *kubelog.Line) { l.Text = l.Text[:2] }, "te", k3s, "15"},
		"the receipt": {func(l *kubelog.Line) { l.Time = l.Time.Add(time.Minute) }, "text", k3s, "16"},
	} {
		var l kubelog.Line
		l.Parse([]byte(prefix + "text"))
		c.change(&l)
		a := newRecorder(in2024())
		a.Push(&l)
		when := "2024-03-07T09:" + c.minute + ":02Z"
		want := logtest.Event{Line: 1, Time: when, Received: when, Message: c.message, Origin: c.origin}
		assert.Equal(t, []result{{Event: want, Raw: c.message}}, a.events, name)
	}
}

func TestPushEmitsWhatIsComplete(t *testing.T) {
	a := newRecorder(nil)
	a.push("a", zapStart+`"whole"}`, false)
	assert.Equal(t, []string{"1 zap: whole"}, a.emitted())
	a.push("a", header+"open", false)
	a.push("b", "behind it", false)
	assert.Empty(t, a.emitted())
	a.push("a", header+"next", false)
	assert.Equal(t, []string{"2 klog: open", "3 plain: behind it"}, a.emitted())
	a.Flush()
	assert.Equal(t, []string{"4 klog: next"}, a.emitted())
	a.push("a", "after the flush", false)
	assert.Equal(t, []string{"5 plain: after the flush"}, a.emitted())
}

func TestFlushIdle(t *testing.T) {
	a := newRecorder(nil)
	a.push("a", header+"quiet", false)
	a.push("b", header+"busy", false)
	a.FlushIdle()
	assert.Empty(t, a.emitted())
	a.push("b", "still", false)
	a.FlushIdle()
	assert.Equal(t, []string{"1 klog: quiet"}, a.emitted())
	a.FlushIdle()
	assert.Equal(t, []string{"2 klog: busy\nstill"}, a.emitted())
}

func TestPushPartial(t *testing.T) {
	a := newRecorder(nil)
	a.push("a", zapStart[:5], true)
	a.push("b", "other\r", true)
	a.push("a", zapStart[5:]+`"in `, true)
	a.FlushIdle()
	a.push("a", `parts"}`+"\r\n", false)
	assert.Equal(t, []string{"1 zap: in parts"}, a.emitted())
	a.push("b", "pod", true)
	a.Flush()
	assert.Equal(t, []string{"2 plain: other\rpod"}, a.emitted())
}

func TestPushTakesWhatTheLineSays(t *testing.T) {
	a := newRecorder(&kubelog.Options{Source: "default"})
	origin := kubelog.Origin{Source: "0.log", Namespace: "shop", Pod: "web-0"}
	a.Push(&kubelog.Line{
		Origin: origin, Number: 70, Offset: 900, Text: kubelog.Text(header + "m"),
		Time: time.Date(2022, time.March, 7, 9, 15, 3, 0, time.FixedZone("", 3600)),
	})
	a.Flush()
	a.Push(&kubelog.Line{Text: kubelog.Text(header + "m")})
	a.Flush()
	event := logtest.Event{
		Time: "2022-03-07T09:15:02.000431+01:00", Level: kubelog.LevelInfo, Format: "klog", Message: "m", Caller: "a.go:7", Thread: 1,
	}
	first, second := event, event // which still knows the year and the zone
	first.Line = 70
	first.Origin = origin
	first.Received = "2022-03-07T09:15:03+01:00"
	second.Line = 71
	second.Origin.Source = "default"
	logtest.Equal(t, []result{{first, header + "m", 900}, {second, header + "m", 0}}, a.events)
}
