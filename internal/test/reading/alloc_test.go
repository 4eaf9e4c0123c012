package reading

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// samples are the logs in testdata, each with the Reader that a user would pick.
var samples = []struct {
	file           string
	newReader      func(io.Reader, *kubelog.Options) *kubelog.Reader
	events, traces int
}{
	{"etcd.log", etcdlog.NewReader, 184, 48},
	{"kube-apiserver.log", klog.NewReader, 174, 9},
	{"k3s.log", k3slog.NewReader, 160, 19},
}

// A pass reads a whole log again and again.
type pass struct {
	log    []byte
	reader *kubelog.Reader
	src    bytes.Reader
	trace  trace.Trace

	events, traces, damaged int // of the last run
}

func (p *pass) run() {
	p.src.Reset(p.log)
	p.reader.Reset(&p.src)
	p.events = 0
	p.traces = 0
	p.damaged = 0
	for p.reader.Scan() {
		p.events++
		err := p.trace.Parse(p.reader.Event())
		if err == nil {
			p.traces++
		}
		if p.reader.Event().Err != nil || err != nil && err != kubelog.ErrFormat {
			p.damaged++
		}
	}
}

// allocations returns how often a warm call of f allocates. The count is of the whole
// process, so it takes the least of three.
func allocations(f func()) float64 {
	return min(testing.AllocsPerRun(1, f), testing.AllocsPerRun(1, f), testing.AllocsPerRun(1, f))
}

func assertNoAllocations(t *testing.T, p *pass) {
	t.Helper()
	assert.Zero(t, allocations(p.run), "allocations in a warm pass")
	require.NoError(t, p.reader.Err())
	assert.Zero(t, p.damaged, "damaged events")
	assert.Positive(t, p.events)
}

func TestNoAllocationsOnSamples(t *testing.T) {
	for _, s := range samples {
		t.Run(s.file, func(t *testing.T) {
			p := &pass{log: readFile(t, "../../../testdata/"+s.file), reader: s.newReader(nil, nil)}
			assertNoAllocations(t, p)
			assert.Equal(t, []int{s.events, s.traces}, []int{p.events, p.traces})

			p.log = bytes.Repeat(p.log, 10) // more than the Reader holds at once
			assertNoAllocations(t, p)
		})
	}
}

func TestNoAllocationsInAnyFormat(t *testing.T) {
	for _, r := range records {
		t.Run(r.name, func(t *testing.T) {
			log := strings.Repeat(fill(r.text, `café "x"`)+"\n", 3)
			assertNoAllocations(t, &pass{log: []byte(log), reader: k3slog.NewReader(nil, nil)})
		})
	}
}

func TestNoAllocationsInAnyEnvelope(t *testing.T) {
	logs := map[string]string{}
	fromTwo := func(c envelope) string { return c.carry(everyRecord(), "node-a") + c.carry(everyRecord(), "node-b") }
	for _, c := range envelopes {
		logs[c.name] = fromTwo(c)
	}
	for name, encode := range encodings {
		logs[name] = encode(fromTwo(syslogFile))
	}
	for name, log := range logs {
		t.Run(name, func(t *testing.T) {
			for _, opts := range []*kubelog.Options{nil, in2024(), {Location: location(t, "Europe/Berlin")}} {
				assertNoAllocations(t, &pass{log: []byte(log), reader: k3slog.NewReader(nil, opts)})
			}
		})
	}
}

func TestNoAllocationsInAssembler(t *testing.T) {
	for _, c := range []envelope{envelopes[0], syslogFile, cri, docker, stern} {
		log := []byte(c.carry(everyRecord(), "node-a"))
		var l kubelog.Line
		a := kubelog.NewAssembler(new(k3slog.Decoder), nil, func(*kubelog.Event) {})
		assert.Zero(t, allocations(func() {
			for line := range bytes.Lines(log) {
				l.Parse(line)
				a.Push(&l)
			}
			a.Flush()
		}), c.name)
	}
}
