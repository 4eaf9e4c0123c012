package reading

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/klog"
)

// outline returns each event's line, format and message, and its error in brackets.
func outline(events []result) (lines []string) {
	for _, e := range events {
		line := fmt.Sprintf("%d %s: %s", e.Line, cmp.Or(e.Format, "plain"), e.Message)
		if e.Err != "" {
			line += " [" + e.Err + "]"
		}
		lines = append(lines, line)
	}
	return lines
}

func join(lines ...string) string { return strings.Join(lines, "\n") }

func TestJoining(t *testing.T) {
	const (
		zap, a, b      = zapStart + `"z"}`, "Mar  7 09:15:03 a k3s[1]: ", "Mar  7 09:15:03 a k3s[2]: "
		stderr, stdout = receivedTime + " stderr ", receivedTime + " stdout "
	)
	trace := traceStart[len(header):]
	for name, c := range map[string]struct{ log, want []string }{
		"plain lines open nothing": {[]string{"one", "\ttwo", " \t", "three"}, []string{"1 plain: one", "2 plain: \ttwo", "4 plain: three"}},
		"nor does JSON":            {[]string{zap, "\tnext"}, []string{"1 zap: z", "2 plain: \tnext"}},
		"an indent wins over a record": {
			[]string{header + "a", "\t" + zap, "        " + zap, " > " + zap},
			[]string{join("1 klog: a", "\t"+zap, "        "+zap, " > "+zap)},
		},
		"after a blank line": {
			[]string{header + "a", "", "\tb", "", "goroutine 1 [running]:", "c", "", "", "prose"},
			[]string{"1 klog: a\n\n\tb\n\ngoroutine 1 [running]:\nc", "9 plain: prose"},
		},
		"after one in an envelope": {[]string{a + header + "a", a, a + "prose"}, []string{"1 klog: a", "3 plain: prose"}},
		"a time under a bare record is text": {
			[]string{header + `"a" code=2`, receivedTime + " no such file", "exit status 2"},
			[]string{join("1 klog: a", receivedTime+" no such file", "exit status 2")},
		},
		"a panic starts its own": {[]string{header + "a", "panic: b"}, []string{"1 klog: a", "2 gopanic: panic: b"}},
		"a stack alone":          {[]string{zap, "goroutine 1 [running]:", "f()"}, []string{"1 zap: z", "2 gopanic: goroutine 1 [running]:\nf()"}},
		"each process by itself": {
			[]string{a + header + "a", b + "plain", b + header + "b", a + "more"},
			[]string{"1 klog: a\nmore", "2 plain: plain", "3 klog: b"},
		},
		"a boot closes all": {
			[]string{a + header + "a", "-- Reboot --", a + "\tb"},
			[]string{"1 klog: a", "2 plain: -- Reboot --", "3 plain: \tb"},
		},
		"lines that journalctl hangs": {[]string{a + header + "a", strings.Repeat(" ", len(a)+1) + "b"}, []string{"1 klog: a\n b"}},
		"a block outlasts other loggers": {
			[]string{traceStart, zap, "2024/03/07 09:15:02 go", traceStep, traceEnd, "after"},
			[]string{"1 klog: " + join(trace, traceStep, traceEnd), "2 zap: z", "3 golog: go", "6 plain: after"},
		},
		"but not its own": {[]string{traceStart, header + "a", traceEnd}, []string{"1 klog: " + trace, "2 klog: a", "3 klog: " + traceEnd}},
		"another id is another block": {
			[]string{traceStart, "Trace[7]: [1s] [1s] END"},
			[]string{"1 klog: " + trace, "2 klog: Trace[7]: [1s] [1s] END"},
		},
		"a multi-line value outlasts other loggers": {
			[]string{header + `"m" err=<`, "\ta", zap, "\tb", " >"},
			[]string{"1 klog: m", "3 zap: z"},
		},
		"parts keep their place": {
			[]string{stderr + "P " + header + "a ", stdout + "P x", stderr + "P", stdout + "F y", stderr + "F:x b"},
			[]string{"1 klog: a b", "2 plain: xy"},
		},
		"parts of a continuation line": {
			[]string{stderr + "F " + header + "a", stderr + "P b", stderr + "F c"},
			[]string{"1 klog: a\nbc"},
		},
		"a character in two parts": {[]string{stderr + "P caf\xc3", stderr + "F \xa9"}, []string{"1 plain: café"}},
		"a last part is missing":   {[]string{stderr + "P " + header + "a"}, []string{"1 klog: a"}},
		"damage stays in its record": {
			[]string{zapStart + `"cut`, zap},
			[]string{"1 zap: cut [JSON is cut off at byte 78]", "2 zap: z"},
		},
		"a file that ends in a header": {
			[]string{header + "a", header[:13]},
			[]string{"1 klog: a", "2 klog: I0307 09:15:0 [klog header is cut off at byte 0]"},
		},
		"colour from grep": {[]string{zapStart + "\"a \x1b[01;31m\x1b[Kb\x1b[m\x1b[K\"}"}, []string{"1 zap: a b"}},
	} {
		t.Run(name, func(t *testing.T) { logtest.Equal(t, c.want, outline(read(t, join(c.log...), in2024()))) })
	}
}

func TestMarkersContinueNothing(t *testing.T) {
	for _, marker := range []string{
		"-- No entries --", "-- cursor: s=0a1b", "-- Boot 0123456789abcdef0123456789abcdef --", "░░ Subject: Unit failed",
		"-- Journal begins at Mon 2024-03-04 07:00:11 UTC. --", "message repeated 4 times: [ a]", "last message repeated 2 times",
		"```", "~~~", "--", "==> etcd [0a1b] <==", "+ etcd-0 › etcd", "- kube-system etcd-0 › etcd", "lines 1-4/4 (END)", "lines 20-43",
		`Defaulted container "etcd" out of: etcd, setup (init)`,
	} {
		logtest.Equal(t, []string{"1 klog: a", "2 plain: " + marker}, outline(read(t, join(header+"a", marker), nil)))
	}
	for _, text := range []string{"- an item", "lines 1-4 are wrong", "==> so", "-- flag"} {
		logtest.Equal(t, []string{"1 klog: a\n" + text}, outline(read(t, join(header+"a", text), nil)))
	}
}

func TestAnotherFormatContinuesNothing(t *testing.T) {
	const zap, capnslog = zapStart + `"z"}`, "2024-03-07 09:15:02.120000 I | wal: "
	r := klog.NewReader(strings.NewReader(join(header+"a", "goroutine 1 [running]:", zap, "panic: b")), nil)
	logtest.Equal(t, []string{"1 klog: a\ngoroutine 1 [running]:", "3 plain: " + zap, "4 plain: panic: b"}, outline(scanAll(r)))

	r = etcdlog.NewReader(strings.NewReader(join(capnslog+"a", header+"b", traceEnd)), nil)
	logtest.Equal(t, []string{"1 capnslog: a", "2 plain: " + header + "b", "3 plain: " + traceEnd}, outline(scanAll(r)))
}

// bangs is a user's format: records that start with "!", of which "!?" is a false start.
type bangs struct{}

func (bangs) Frame(line []byte) kubelog.Frame {
	if len(line) > 0 && line[0] == '!' {
		return kubelog.Frame{Part: kubelog.PartOpen, Format: "bang"}
	}
	return kubelog.Frame{}
}

func (bangs) Decode(record []byte, e *kubelog.Event) error {
	e.Format = "bang"
	e.Message = record[1:]
	if strings.HasPrefix(string(record), "!?") {
		return kubelog.ErrFormat
	}
	return nil
}

func TestOwnDecoderInAnyEnvelope(t *testing.T) {
	for _, c := range envelopes {
		t.Run(c.name, func(t *testing.T) {
			r := kubelog.NewReader(strings.NewReader(c.carry("!first\nmore\n!?", "node-a")), bangs{}, nil)
			logtest.Equal(t, []string{"1 bang: first\nmore", "3 plain: !?"}, outline(scanAll(r)))
		})
	}
}
