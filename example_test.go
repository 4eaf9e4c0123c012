package kubelog_test

import (
	"bytes"
	"fmt"
	"log"
	"strings"
	"sync"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
)

// The klog line has no year and no zone. It gets both from the line after it.
func Example() {
	const journal = `Mar 07 10:15:02 node-a k3s[812]: E0307 10:15:02.100000     812 prober.go:104] "Probe errored" pod="shop/web-0" err=<
Mar 07 10:15:02 node-a k3s[812]:         connection refused
Mar 07 10:15:02 node-a k3s[812]:  >
Mar 07 10:15:03 node-a k3s[812]: time="2024-03-07T10:15:03+01:00" level=warning msg=Retrying err=timeout
`
	r := k3slog.NewReader(strings.NewReader(journal), nil)
	for r.Scan() {
		e := r.Event()
		fmt.Printf("%s %s %s: %s (%s)\n", e.Time.Format(time.RFC3339), e.Origin.Host, e.Level, e.Message, e.Fields.Get("err"))
	}
	if err := r.Err(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2024-03-07T10:15:02+01:00 node-a error: Probe errored (connection refused)
	// 2024-03-07T10:15:03+01:00 node-a warn: Retrying (timeout)
}

// A damaged record keeps what could be read, and the next is unharmed.
func ExampleReader() {
	const paste = `This is what I saw:
{"level":"warn","ts":"2024-03-07T09:15:03.2Z","msg":"slow fdatasync","took":"1.31s","expec
{"level":"info","ts":"2024-03-07T09:15:04.0Z","msg":"saved snapshot"}
`
	r := k3slog.NewReader(strings.NewReader(paste), nil)
	for r.Scan() {
		e := r.Event()
		fmt.Printf("line %d, format %q: %s (%v)\n", e.Line, e.Format, e.Message, e.Err)
	}
	// Output:
	// line 1, format "": This is what I saw: (<nil>)
	// line 2, format "zap": slow fdatasync (JSON is cut off at byte 90)
	// line 3, format "zap": saved snapshot (<nil>)
}

// An event is overwritten by the next. To keep one, clone it.
func ExampleEvent_Clone() {
	const text = `W0307 09:15:02.000000       1 a.go:1] disk is filling up
F0307 09:15:03.000000       1 a.go:2] disk is full
I0307 09:15:04.000000       1 a.go:3] restarted
`
	var worst *kubelog.Event
	for r := k3slog.NewReader(strings.NewReader(text), nil); r.Scan(); {
		if e := r.Event(); worst == nil || e.Level > worst.Level {
			worst = e.Clone()
		}
	}
	fmt.Println(worst.Level, worst.Caller, worst.Message)
	// Output: fatal a.go:2 disk is full
}

// Where nothing in a log gives the year or the zone, say what you know.
func ExampleOptions() {
	const text = "I1231 23:59:59.000000       1 a.go:1] old year\nI0101 00:00:01.000000       1 a.go:2] new year\n"
	for _, opts := range []*kubelog.Options{
		{Year: 2023},
		{Year: 2023, Location: time.FixedZone("", 9*60*60)},
	} {
		for r := k3slog.NewReader(strings.NewReader(text), opts); r.Scan(); {
			e := r.Event()
			fmt.Printf("%s, assumed %q\n", e.Time.Format(time.RFC3339), e.Assumed)
		}
	}
	// Output:
	// 2023-12-31T23:59:59Z, assumed "zone"
	// 2024-01-01T00:00:01Z, assumed "zone"
	// 2023-12-31T23:59:59+09:00, assumed ""
	// 2024-01-01T00:00:01+09:00, assumed ""
}

func ExampleValue() {
	const text = `I0307 09:15:02.000000       1 a.go:1] "Synced" took="1.5s" workers=20 groups=["apps","batch"]`
	r := k3slog.NewReader(strings.NewReader(text), nil)
	r.Scan()
	fields := r.Event().Fields

	fmt.Println(fields.Get("took").Duration())
	fmt.Println(fields.Get("workers").Int64())
	fmt.Println(fields.Get("retries").Int64())
	for group := range fields.Get("groups").Elems() {
		fmt.Println(group)
	}
	// Output:
	// 1.5s true
	// 20 true
	// 0 false
	// apps
	// batch
}

func ExampleLine_Parse() {
	var l kubelog.Line
	l.Parse([]byte("[pod/etcd-node-a/etcd] 2024-03-07T09:15:02.120000000Z ready to serve"))
	fmt.Println(l.Origin.Pod, l.Time, l.Text)
	// Output: etcd-node-a 2024-03-07 09:15:02.12 +0000 UTC ready to serve
}

// A shipper that gets its lines from an API pushes them, with what it knows of each.
func ExampleAssembler() {
	a := kubelog.NewAssembler(new(k3slog.Decoder), nil, func(e *kubelog.Event) {
		fmt.Printf("%s %d %q\n", e.Origin.Pod, e.Time.Year(), e.Message)
	})
	line := kubelog.Line{Time: time.Date(2024, 3, 7, 9, 15, 2, 0, time.UTC)}
	for _, got := range []struct{ pod, text string }{
		{"api-a", "E0307 09:15:02.000000       1 a.go:1] readyz failed:"},
		{"api-b", "I0307 09:15:02.000000       1 a.go:2] all is well"},
		{"api-a", "[-]etcd failed"},
	} {
		line.Origin.Pod = got.pod
		line.Text = kubelog.Text(got.text)
		a.Push(&line)
	}
	a.Flush()
	// Output:
	// api-a 2024 "readyz failed:\n[-]etcd failed"
	// api-b 2024 "all is well"
}

// backupDecoder reads lines such as "backup 09:15:02 2024-03-07 done", and the
// lines that continue them.
type backupDecoder struct{}

const formatBackup kubelog.Format = "backup"

func (backupDecoder) Frame(line []byte) kubelog.Frame {
	if bytes.HasPrefix(line, []byte("backup ")) {
		return kubelog.Frame{Part: kubelog.PartOpen, Format: formatBackup}
	}
	return kubelog.Frame{}
}

func (backupDecoder) Decode(record []byte, e *kubelog.Event) error {
	const layout = "backup 15:04:05 2006-01-02 "
	if !bytes.HasPrefix(record, []byte("backup ")) {
		return kubelog.ErrFormat
	}
	n := min(len(layout), len(record))
	e.Format = formatBackup
	e.Message = record[n:]
	t, err := time.Parse(layout, string(record[:n]))
	if err != nil {
		return &kubelog.SyntaxError{Offset: len("backup "), Msg: "bad time"}
	}
	e.Time = t
	e.Assumed = kubelog.AssumedZone
	return nil
}

// A Decoder of your own gets the envelopes, the joining of lines and the zone for
// nothing.
func ExampleDecoder() {
	const syslog = `2024-03-07T10:15:02.000100+01:00 node-a cron[7]: backup 10:15:02 2024-03-07 failed:
2024-03-07T10:15:02.000200+01:00 node-b cron[9]: backup 10:15:02 2024-03-07 done
2024-03-07T10:15:02.000300+01:00 node-a cron[7]: #011no space left
`
	for r := kubelog.NewReader(strings.NewReader(syslog), backupDecoder{}, nil); r.Scan(); {
		e := r.Event()
		fmt.Printf("%s %s %q\n", e.Time.Format(time.RFC3339), e.Origin.Host, e.Message)
	}
	// Output:
	// 2024-03-07T10:15:02+01:00 node-a "failed:\n\tno space left"
	// 2024-03-07T10:15:02+01:00 node-b "done"
}

// A shipper stores a checkpoint after each batch. When it starts again, it neither loses
// nor repeats an event, and still knows the year that the first line gave.
func ExampleReader_Resume() {
	const log = `time="2024-03-07T09:15:01+01:00" level=info msg=sent
I0307 09:15:02.000431       1 server.go:88] not yet sent
`
	r := k3slog.NewReader(strings.NewReader(log), nil)
	r.Scan()
	stored, _ := r.Checkpoint().MarshalText()

	var c kubelog.Checkpoint
	if err := c.UnmarshalText(stored); err != nil {
		fmt.Println(err)
		return
	}
	r = k3slog.NewReader(nil, nil)
	if err := r.Resume(strings.NewReader(log), c); err != nil {
		fmt.Println(err) // ErrOtherSource after a rotation
		return
	}
	for r.Scan() {
		e := r.Event()
		fmt.Println(e.Line, e.Time.Format(time.RFC3339), e.Message)
	}
	// Output: 2 2024-03-07T09:15:02+01:00 not yet sent
}

func ExampleRedactor() {
	const log = `time="2025-03-07T09:15:02Z" level=fatal msg="cannot reach postgres://k3s:hunter2@db/k3s" token=abc123 attempt=2`
	var redactor kubelog.Redactor
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		e := redactor.Redact(r.Event())
		fmt.Println(e.Message, e.Fields)
	}
	// Output: cannot reach postgres://k3s:[redacted]@db/k3s [token=[redacted] attempt=2]
}

func ExampleReader_Survey() {
	r := k3slog.NewReader(nil, nil)
	for _, text := range []string{
		`{"level":"warn","ts":"2025-03-07T09:15:02.120+0100","caller":"wal/wal.go:805","msg":"slow fdatasync"}`,
		"apiVersion: v1\nstatus:\n  message: |\n    E0307 09:15:02.120000       1 main.go:7] its last words\n",
	} {
		plan, err := r.Survey(strings.NewReader(text))
		switch {
		case err != nil:
			log.Fatal(err)
		case plan.WhyNoLog != "":
			fmt.Println("skipped:", plan.WhyNoLog)
		default:
			fmt.Println("a log from", plan.First.Format(time.RFC3339))
			r.ResetWithPlan(strings.NewReader(text), &plan)
			for r.Scan() {
				fmt.Println(r.Event().Message)
			}
		}
	}
	// Output:
	// a log from 2025-03-07T09:15:02+01:00
	// slow fdatasync
	// skipped: JSON or YAML, and no log
}

// A pool of workers. Each match is theirs to keep, so the Reader need not wait for them.
func ExampleMatches() {
	const text = `2020-03-07 09:15:02.120000 W | etcdserver: read-only range request "key:\"/registry/pods/shop/web-0\" " with result "size:5" took too long (1s) to execute
2020-03-07 09:15:04.120000 W | etcdserver: read-only range request "key:\"/registry/minions/node-a\" " with result "size:5" took too long (2s) to execute
`
	jobs, results := make(chan *kubelog.Match[etcdlog.SlowApply]), make(chan string, 2)
	var workers sync.WaitGroup
	for range 4 {
		workers.Go(func() {
			for m := range jobs {
				results <- fmt.Sprintf("line %d: %s took %v", m.Event.Line, m.Record.Request.Key.Name, m.Record.Took)
			}
		})
	}
	r := etcdlog.NewReader(strings.NewReader(text), nil)
	for m, err := range kubelog.Matches[etcdlog.SlowApply](r.All()) {
		if err != nil {
			fmt.Println(err)
			break
		}
		jobs <- m
	}
	close(jobs)
	workers.Wait()
	close(results)
	for result := range results {
		fmt.Println(result)
	}
	// Unordered output:
	// line 1: web-0 took 1s
	// line 2: node-a took 2s
}
