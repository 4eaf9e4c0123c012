package reading

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

// Parts of the lines that tests build.
const (
	header     = "I0307 09:15:02.000431       1 a.go:7] "
	zapStart   = `{"level":"info","ts":"2024-03-07T09:15:02.120Z","caller":"a/b.go:7","msg":`
	traceStart = header + `Trace[42]: "Get" url:/api (07-Mar-2024 09:15:01.300) (total time: 700ms):`
	traceStep  = `Trace[42]: ---"About to write a response" 690ms (09:15:01.990)`
	traceEnd   = `Trace[42]: [700.31ms] [700.31ms] END`
)

// records has a record of each kind. TEXT stands for any text, and STRING for
// the same in quotes.
var records = []struct {
	name   string
	format kubelog.Format
	text   string
}{
	{"zap", "zap", zapStart + `STRING,"took":"1.3s","n":1,"urls":["a"],"request":"key:\"/a\" "}`},
	{"zap with a zone", "zap", `{"level":"error","ts":"2024-03-07T09:15:02.12+0000","logger":"raft","msg":STRING}`},
	{"zap with seconds", "zap", `{"level":"warn","ts":1709802902.12,"caller":"a/b.go:7","msg":STRING}`},
	{"etcd trace", "zap", zapStart + `"trace[77] range","detail":"{range_begin:/a; response_count:1; }","duration":"200ms",` +
		`"start":"2024-03-07T09:15:01.92Z","end":"2024-03-07T09:15:02.12Z","steps":["trace[77] 'compare'  (duration: 190ms)"],"step_count":1}`},
	{"console", "zap-console", "2024-03-07T09:15:02.120Z\tinfo\ta/b.go:7\tconfiguring peers\t{\"a\": STRING}"},
	{"console with a stack", "zap-console", "2024-03-07T09:15:02.120Z\terror\traft\ta/b.go:7\tfailed\t{\"a\": 1}\nmain.f\n\ta/b.go:7"},
	{"capnslog", "capnslog", "2024-03-07 09:15:02.120000 W | wal: TEXT"},
	{"raft", "golog", "raft2024/03/07 09:15:02 INFO: TEXT"},
	{"Go's log", "golog", "2024/03/07 09:15:02 http: TEXT\nsecond line"},
	{"klog printf", "klog", header + "got TEXT"},
	{"klog printf of three lines", "klog", header + "failed:\n\tTEXT\n, Header: map[a:b]"},
	{"klog structured", "klog", header + `STRING err=STRING n=1 pod={"name":"a"} old={A:1 B:x y} logger="gc"`},
	{"klog multi-line value", "klog", header + "\"m\" err=<\n\tfirst TEXT\n\t" + header + "no record\n > n=1"},
	{"klog with a stack", "klog", header + "Observed a panic\ngoroutine 5 [running]:\nmain.f()\n\t/a.go:7 +0x1d"},
	{"Trace block", "klog", traceStart + "\n" + `Trace[42]: ["etcd3" key:/a 690ms (09:15:01.300)` + "\n" +
		`Trace[42]:  ---"Txn call completed" 680ms (09:15:01.980)]` + "\n" + traceStep + "\n" + traceEnd},
	{"flat Trace block", "klog", header + `Trace[41]: "Get" (started: 2024-03-07 09:15:01.3 +0000 UTC m=+61.5) (total time: 700ms):` +
		"\nTrace[41]: [690ms] [690ms] About to write a response"},
	{"klog banner", "klog", "Log file created at: 2024/03/07 09:15:01\nRunning on machine: node-a"},
	{"klog JSON", "klog-json", `{"ts":1709802902000.431,"caller":"a/b.go:7","msg":STRING,"v":0,"pod":{"name":"a"}}`},
	{"audit", "audit", `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Request","auditID":"a7","stage":"ResponseComplete","requestURI":"/version",` +
		`"verb":"get","user":{},"userAgent":STRING,"requestObject":[STRING],"requestReceivedTimestamp":"2024-03-07T09:15:02.100000Z","stageTimestamp":"2024-03-07T09:15:02.120000Z"}`},
	{"audit as text", "audit", `2024-03-07T09:15:02.12Z AUDIT: id="a7" stage="ResponseComplete" method="get" user-agent=STRING uri="/version" response="200"`},
	{"logrus", "logrus", `time="2024-03-07T09:15:02Z" level=info msg=STRING attempt=2`},
	{"logrus on a terminal", "logrus", "WARN[0012] Retrying                                      error=STRING"},
	{"logrus JSON", "logrus", `{"attempt":2,"level":"info","msg":STRING,"time":"2024-03-07T09:15:02Z"}`},
	{"dmesg -T", "dmesg", "[Thu Mar  7 09:15:02 2024] TEXT"},
	{"slog", "logfmt", `time=2024-03-07T09:15:02.120Z level=INFO msg=STRING attempt=2`},
	{"go-kit", "logfmt", `ts=2024-03-07T09:15:02.120Z caller=a.go:7 level=warn msg=STRING`},
	{"Talos's controllers", "zap-console", `2024-03-07T09:15:02.120Z WARN address skipped {"a": STRING}`},
	{"Talos's dmesg", "dmesg", "kern:     err: [2024-03-07T09:15:02.12Z]: TEXT"},
	{"panic", "gopanic", "panic: TEXT\n\ngoroutine 57 [running]:\nmain.f()\n\t/a.go:7 +0x1d"},
	{"plain", "", zapStart + "\"m\"}\nFlag --x has been deprecated"},
}

// phrases are what a message can hold and an envelope can be mistaken for.
var phrases = []string{
	"ready", "café 😀", `"quoted"`, `C:\dir`, "a=b", "#1", "<a> & b", "{", "]", "k3s[1]: x", "etcd-0 etcd", "|", "> x", "192.0.2.1:",
	"Mar  7 09:15:02 node-z", "2024-03-07T09:15:02Z stderr P", "[pod/a/b]", `{"log":"x"}`, "-- Boot 1 --", header + "x", traceEnd,
}

func fill(template, text string) string {
	return strings.NewReplacer("TEXT", text, "STRING", jsonString(text)).Replace(template)
}

// everyRecord returns a log with each of the records.
func everyRecord() string {
	var texts []string
	for _, r := range records {
		texts = append(texts, fill(r.text, `café "x"`))
	}
	return strings.Join(texts, "\n")
}

func TestRecordsAreRecognised(t *testing.T) {
	for _, r := range records {
		events := read(t, fill(r.text, "text"), in2024())
		if r.format == kubelog.FormatPlain {
			events = events[1:]
		}
		require.Len(t, events, 1, r.name)
		require.Equal(t, r.format, events[0].Format, r.name)
		require.Empty(t, events[0].Err, r.name)
	}
}

// A sender is one program's log on its way through an envelope.
type sender struct {
	bare    []string
	wrapped []string
	starts  []int   // for each bare line, its first among the wrapped
	placed  []int64 // for each wrapped line that was sent, its number in the file
}

func newSender(rng *rand.Rand, c envelope, name string) *sender {
	s := new(sender)
	for range 8 {
		r := records[rng.IntN(len(records))]
		if len(s.bare) == 0 && r.format == "gopanic" && c.words {
			continue // "word: panic: ..." is more often prose
		}
		text := "x"
		for range rng.IntN(4) {
			text += " " + phrases[rng.IntN(len(phrases))]
		}
		for line := range strings.SplitSeq(fill(r.text, text), "\n") {
			if c.damage != nil {
				line = c.damage(line)
			}
			s.bare = append(s.bare, line)
			s.starts = append(s.starts, len(s.wrapped))
			s.wrapped = append(s.wrapped, c.wrap(line, name)...)
		}
	}
	return s
}

// interleave merges the senders' lines at random.
func interleave(rng *rand.Rand, senders []*sender) string {
	var lines []string
	for busy := slices.Clone(senders); len(busy) > 0; {
		i := rng.IntN(len(busy))
		s := busy[i]
		lines = append(lines, s.wrapped[len(s.placed)])
		s.placed = append(s.placed, int64(len(lines)))
		if len(s.placed) == len(s.wrapped) {
			busy = slices.Delete(busy, i, i+1)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestAnyRecordInAnyEnvelope(t *testing.T) {
	for i, c := range envelopes {
		t.Run(c.name, func(t *testing.T) {
			names := []string{"node-a", "node-b", "cp-1.example.com"}
			if c.originOf(kubelog.Origin{}, "a") == c.originOf(kubelog.Origin{}, "b") {
				names = names[:1] // it cannot keep senders apart
			}
			for seed := range uint64(10) {
				rng := rand.New(rand.NewPCG(seed, uint64(i)))
				var senders []*sender
				for _, name := range names {
					senders = append(senders, newSender(rng, c, name))
				}
				log := interleave(rng, senders)

				var want []result
				for i, s := range senders {
					for _, e := range read(t, strings.Join(s.bare, "\n"), in2024()) {
						e.Line = s.placed[s.starts[e.Line-1]]
						e.Origin = c.originOf(e.Origin, names[i])
						if c.timed {
							e.Received = receivedTime
							e.Time = cmp.Or(e.Time, receivedTime)
						}
						want = append(want, e)
					}
				}
				slices.SortFunc(want, func(a, b result) int { return cmp.Compare(a.Line, b.Line) })
				logtest.Equal(t, withoutOffsets(want), withoutOffsets(read(t, log, in2024())))
			}
		})
	}
}

func withoutOffsets(events []result) []result {
	for i := range events {
		events[i].Offset = 0
	}
	return events
}

func TestAnyEnvelopeInAnyEncoding(t *testing.T) {
	for _, c := range envelopes {
		log := c.carry(everyRecord(), "node-a")
		want := withoutOffsets(read(t, log, in2024()))
		for name, encode := range encodings {
			t.Run(c.name+"/"+name, func(t *testing.T) {
				logtest.Equal(t, want, withoutOffsets(read(t, encode(log), in2024())))
			})
		}
	}
}
