package reading

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/carrier"
	joiner "github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

// restartEvery makes short logs have as many places to restart from as long ones.
func restartEvery(t *testing.T, bytes int) {
	t.Helper()
	before := joiner.RestartSpacing
	joiner.RestartSpacing = int64(bytes)
	t.Cleanup(func() { joiner.RestartSpacing = before })
}

// stored returns c after a round trip through its text.
func stored(t *testing.T, c kubelog.Checkpoint) (back kubelog.Checkpoint) {
	t.Helper()
	text, err := c.MarshalText()
	require.NoError(t, err)
	require.NoError(t, back.UnmarshalText(text))
	require.True(t, c == back)
	return back
}

// scanWithCheckpoints returns r's events, and a checkpoint before each and after the last.
func scanWithCheckpoints(r *kubelog.Reader) (events []result, checkpoints []kubelog.Checkpoint) {
	checkpoints = append(checkpoints, r.Checkpoint())
	for r.Scan() {
		events = append(events, resultOf(r.Event()))
		checkpoints = append(checkpoints, r.Checkpoint())
	}
	return events, checkpoints
}

// checkResuming resumes from every event, and then once more with a new Reader's
// checkpoint after each.
func checkResuming(t *testing.T, log string, decoder func() kubelog.Decoder, opts *kubelog.Options) {
	t.Helper()
	r := kubelog.NewReader(strings.NewReader(log), decoder(), opts)
	want, checkpoints := scanWithCheckpoints(r)
	checkpoints = append(checkpoints, r.Checkpoint())
	for i, c := range checkpoints {
		require.NoError(t, r.Resume(strings.NewReader(log), stored(t, c)), "after event %d", i)
		for _, e := range want[min(i, len(want)):min(i+12, len(want))] {
			require.True(t, r.Scan(), "after event %d", i)
			logtest.Equal(t, e, resultOf(r.Event()))
		}
		require.Equal(t, i+12 < len(want), r.Scan(), "after event %d", i)
	}

	var got []result
	for c := (kubelog.Checkpoint{}); ; c = r.Checkpoint() {
		require.NoError(t, r.Resume(strings.NewReader(log), c))
		if !r.Scan() {
			break
		}
		got = append(got, resultOf(r.Event()))
	}
	logtest.Equal(t, want, got)
}

func anyFormat() kubelog.Decoder { return new(k3slog.Decoder) }

func TestResumeInAnyEnvelope(t *testing.T) {
	restartEvery(t, 100)
	for i, c := range envelopes {
		t.Run(c.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(1, uint64(i)))
			log := interleave(rng, []*sender{newSender(rng, c, "node-a"), newSender(rng, c, "node-b"), newSender(rng, c, "node-c")})
			checkResuming(t, log, anyFormat, &kubelog.Options{Now: now, MaxOpenRecords: i % 4, Lookahead: i % 3 * 400})
		})
	}
}

func TestResumeInAnyEncoding(t *testing.T) {
	restartEvery(t, 500)
	for name, encode := range encodings {
		t.Run(name, func(t *testing.T) {
			checkResuming(t, encode(syslogFile.carry(everyRecord(), "node-a")), anyFormat, &kubelog.Options{Now: now})
		})
	}
}

func TestResumeInShuffledLines(t *testing.T) {
	logs := seeds(t)
	for seed := range uint64(*shuffles / 2) {
		rng := rand.New(rand.NewPCG(seed, 1))
		log := shuffled(rng, logs)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(log)
			fuzzResume(t, log, uint16(rng.Uint32()), uint8(rng.Uint32()), rng.Uint64())
		}) {
			break
		}
	}
}

func TestResumeAfterOverlongLines(t *testing.T) {
	line := header + strings.Repeat("x", 150_000) + "\n"
	log := strings.Repeat(header+"a\n"+line+goodLine+"\n", 3)
	checkResuming(t, log, anyFormat, &kubelog.Options{Now: now, MaxRecordBytes: 1000, Lookahead: -1})
	checkResuming(t, log, anyFormat, &kubelog.Options{Now: now, MaxRecordBytes: 1000})
}

// FuzzResume checks that resuming gives the events of an unbroken reading. If the source
// ends and then grows, it checks that no text is lost or repeated.
func FuzzResume(f *testing.F) {
	for i, log := range seeds(f) {
		f.Add(log, uint16(i*37), uint8(i), uint64(i))
	}
	f.Fuzz(fuzzResume)
}

func fuzzResume(t *testing.T, log string, setup uint16, spacing uint8, seed uint64) {
	restartEvery(t, int(spacing))
	decoder, opts := setUp(setup)
	checkResuming(t, log, decoder, opts)

	if isRewritten(log) || opts.MaxRecordBytes != 0 {
		return
	}
	rng := rand.New(rand.NewPCG(seed, 0))
	log, numbers := numberLines(log, rng.Uint32())
	if isRewritten(log) || looksWrappedAtSomeSize(log) { // a wrapped line that has grown by a row comes again whole
		return
	}
	r := kubelog.NewReader(nil, decoder(), opts)
	var c kubelog.Checkpoint
	var events []result
	for size := 0; ; {
		require.NoError(t, r.Resume(strings.NewReader(log[:size]), stored(t, c)))
		for n := rng.IntN(8); (n > 0 || size == len(log)) && r.Scan(); n-- {
			events = append(events, resultOf(r.Event()))
		}
		if size == len(log) {
			break
		}
		c = r.Checkpoint()
		size += strings.IndexByte(log[size:]+"\n", '\n') // a cut would spoil a number
		size = min(size+1, len(log))
	}
	checkNumbers(t, events, log, numbers)
}

// looksWrappedAtSomeSize reports whether the first lines of log are taken for rows of a terminal.
func looksWrappedAtSomeSize(log string) bool {
	var s carrier.Stage
	var head []byte
	for line := range strings.Lines(log[:min(len(log), 8<<10)] + "\n") {
		head = append(head, line...)
		if s.WrapWidth(head) > 0 {
			return true
		}
	}
	return false
}

// A pausing source is idle before some of its lines.
type pausing struct {
	*strings.Reader
	rng   *rand.Rand
	idles int // that are still to come before the next read
}

func (p *pausing) Read(b []byte) (int, error) {
	if p.idles > 0 {
		p.idles--
		return 0, kubelog.ErrIdle
	}
	p.idles = max(p.rng.IntN(8)-4, 0)
	return p.Reader.Read(b[:min(len(b), 1+p.rng.IntN(150))])
}

// A live source closes records that a file would not. What it has returned stays returned,
// and the lines that it split off are not swallowed by joining them anew.
func TestResumeAfterPauses(t *testing.T) {
	restartEvery(t, 300)
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 2))
		c := []envelope{envelopes[0], syslogFile, cri}[seed%3]
		log := interleave(rng, []*sender{newSender(rng, c, "node-a"), newSender(rng, c, "node-b")})
		log, numbers := numberLines(log, ^uint32(0))
		r := k3slog.NewReader(&pausing{strings.NewReader(log), rng, 0}, in2024())
		live, checkpoints := scanWithCheckpoints(r)
		for i, c := range checkpoints {
			require.NoError(t, r.Resume(strings.NewReader(log), stored(t, c)))
			checkNumbers(t, append(live[:i:i], scanAll(r)...), log, numbers)
		}
	}
}

func TestResumeOnAFileThatHasGrown(t *testing.T) {
	const split = " [record split by a pause before its end: no input for now]"
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"by a record":           {header + "a\n", header + "b\n", []string{"2 klog: b"}},
		"by a continuation":     {header + "a\n", "\tb\n", []string{"2 plain: \tb" + split}},
		"by a block's end":      {traceStart + "\n", traceEnd + "\n", []string{"2 klog: " + traceEnd + split}},
		"by the rest of a line": {header + "a", "b\n" + header + "c\n", []string{"1 plain: b" + split, "2 klog: c"}},
		"by a newline":          {goodLine, "\n" + header + "c\n", []string{"2 klog: c"}},
		"from nothing":          {"", header + "a\n", []string{"1 klog: a"}},
		"from two bytes":        {"a\n", "b\n", []string{"2 plain: b"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := k3slog.NewReader(strings.NewReader(c.before), in2024())
			scanAll(r)
			require.NoError(t, r.Resume(strings.NewReader(c.before+c.after), stored(t, r.Checkpoint())))
			events, checkpoints := scanWithCheckpoints(r)
			logtest.Equal(t, c.want, outline(events))
			for i, again := range checkpoints {
				require.NoError(t, r.Resume(strings.NewReader(c.before+c.after), again))
				logtest.Equal(t, strings.Join(c.want[i:], "\n"), strings.Join(outline(scanAll(r)), "\n"))
			}
		})
	}
}

func TestCheckpointWhileScanWaits(t *testing.T) {
	log := syslogFile.carry(everyRecord(), "node-a")
	opts := &kubelog.Options{Now: now, Lookahead: 700}
	want := read(t, log, opts)
	src, returned := chunked{strings.NewReader(log), 90}, 0
	r, other := k3slog.NewReader(nil, opts), k3slog.NewReader(nil, opts)
	r.Reset(readerFunc(func(p []byte) (int, error) {
		require.NoError(t, other.Resume(strings.NewReader(log), r.Checkpoint()))
		logtest.Equal(t, want[returned:], append(want[:0:0], scanAll(other)...))
		return src.Read(p)
	}))
	for r.Scan() {
		returned++
	}
	require.Len(t, want, returned)
}

// numberedLog returns a log of n lines that all differ.
func numberedLog(n int) string {
	var log strings.Builder
	for i := range n {
		fmt.Fprintf(&log, "Mar  7 09:15:02 a k3s[%d]: %sline %06d\n", i/3, header, i+1)
	}
	return log.String()
}

func checkpointAfter(t *testing.T, log string, events int) kubelog.Checkpoint {
	t.Helper()
	r := k3slog.NewReader(strings.NewReader(log), nil)
	for range events {
		require.True(t, r.Scan())
	}
	return r.Checkpoint()
}

// A counted source counts the bytes that are read.
type counted struct {
	io.ReadSeeker
	bytes int
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.ReadSeeker.Read(p)
	c.bytes += n
	return n, err
}

func TestCheckpointIsSmallAndResumeSeeks(t *testing.T) {
	log := numberedLog(30_000)
	c := checkpointAfter(t, log, 25_000)
	text, err := c.MarshalText()
	require.NoError(t, err)
	assert.Less(t, len(text), 2500, "with 8,000 processes behind it")

	src := &counted{ReadSeeker: strings.NewReader(log)}
	r := k3slog.NewReader(nil, nil)
	require.NoError(t, r.Resume(src, c))
	require.True(t, r.Scan())
	assert.Equal(t, "line 025001", r.Event().Message.String())
	assert.Less(t, src.bytes, 400<<10)
}

// However often a Reader has waited, its checkpoint knows the last lines.
func TestResumeAfterPausesRefusesAnotherSource(t *testing.T) {
	for lines := 300; lines < 332; lines++ { // which end at many places in an aligned block
		log := numberedLog(lines)
		r := k3slog.NewReader(&live{[]string{log, "", "", ""}}, in2024())
		scanAll(r)
		other := strings.Replace(log, fmt.Sprintf("line %06d", lines-5), "LINE 000000", 1)
		require.NoError(t, k3slog.NewReader(nil, in2024()).Resume(strings.NewReader(log), r.Checkpoint()))
		require.ErrorIs(t, k3slog.NewReader(nil, in2024()).Resume(strings.NewReader(other), r.Checkpoint()), kubelog.ErrOtherSource, lines)
	}
}

func TestResumeRefusesAnotherSource(t *testing.T) {
	log := numberedLog(3000)
	c := checkpointAfter(t, log, 2000)
	for name, other := range map[string]string{
		"empty":            "",
		"another start":    strings.Replace(log, "line 000002", "LINE 000002", 1),
		"the same start":   strings.Replace(log, "line 002000", "LINE 002000", 1),
		"cut":              log[:len(log)/2],
		"a line is gone":   strings.Replace(log, log[len(log)/2:][:50], "", 1),
		"another encoding": encodings["UTF-16LE"](log),
	} {
		r := k3slog.NewReader(nil, nil)
		require.ErrorIs(t, r.Resume(strings.NewReader(other), c), kubelog.ErrOtherSource, name)
		require.False(t, r.Scan())
		require.ErrorIs(t, r.Err(), kubelog.ErrOtherSource)
	}

	errDisk := errors.New("disk on fire")
	broken := struct {
		io.Reader
		io.Seeker
	}{iotest.ErrReader(errDisk), strings.NewReader("")}
	require.ErrorIs(t, k3slog.NewReader(nil, nil).Resume(broken, c), errDisk)
}

// withChecksum returns the text of a checkpoint with the given contents.
func withChecksum(contents []byte) []byte {
	contents = binary.BigEndian.AppendUint32(bytes.Clone(contents), crc32.ChecksumIEEE(contents))
	return base64.RawURLEncoding.AppendEncode([]byte("kubelog-checkpoint/2:"), contents)
}

func TestDamagedCheckpoints(t *testing.T) {
	good := checkpointAfter(t, everyRecord(), 5)
	b, err := good.MarshalText()
	require.NoError(t, err)
	text := string(b)
	for damaged, want := range map[string]string{
		"":                                     "not a checkpoint",
		"4096":                                 "not a checkpoint",
		strings.Replace(text, "/2:", "/3:", 1): "version 3, from a newer kubelog",
		string(withChecksum([]byte{1, 2, 3})):  "make no sense",
		text + "A":                             "cut or changed",
	} {
		c := good
		assert.ErrorContains(t, c.UnmarshalText([]byte(damaged)), want)
		assert.True(t, c == good)
	}
	var c kubelog.Checkpoint
	for i := range b {
		changed := bytes.Clone(b)
		changed[i] ^= 1
		assert.Error(t, c.UnmarshalText(changed), "byte %d changed", i)
		assert.Error(t, c.UnmarshalText(b[:i]), "cut at %d", i)
	}
	require.NoError(t, c.UnmarshalText([]byte(" "+text+"\r\n")))
	assert.True(t, c == good)
}

// FuzzCheckpointContents checks that nothing which passes the checksum can make a Reader
// panic or hang.
func FuzzCheckpointContents(f *testing.F) {
	log := stack(quoted, stern).carry(everyRecord(), "node-a") + cri.carry(everyRecord(), "")
	_, checkpoints := scanWithCheckpoints(k3slog.NewReader(strings.NewReader(log), &kubelog.Options{MaxOpenRecords: 2}))
	for _, c := range checkpoints {
		text, _ := c.MarshalText()
		b, _ := base64.RawURLEncoding.AppendDecode(nil, text[bytes.IndexByte(text, ':')+1:])
		f.Add(b[:len(b)-crc32.Size])
	}
	f.Fuzz(func(t *testing.T, contents []byte) {
		var c kubelog.Checkpoint
		r := k3slog.NewReader(nil, nil)
		if c.UnmarshalText(withChecksum(contents)) == nil && r.Resume(strings.NewReader(log), c) == nil {
			require.LessOrEqual(t, len(scanAll(r)), strings.Count(log, "\n")+2)
		}
	})
}

var addCheckpoints = flag.String("add-checkpoints", "", "write samples of a new version to testdata/checkpoints, named so")

// Each file in testdata/checkpoints/VERSION has a checkpoint after each event of the log of
// the same name. Users have stored such text, so those files never change.
func TestStoredCheckpoints(t *testing.T) {
	const folder = "../../../testdata/checkpoints"
	logs, err := filepath.Glob(folder + "/*.log")
	require.NoError(t, err)
	require.NotEmpty(t, logs)
	opts := &kubelog.Options{Now: now, MaxOpenRecords: 4}
	restartEvery(t, 200)
	for _, path := range logs {
		log, name := readFile(t, path), strings.TrimSuffix(filepath.Base(path), ".log")+".txt"
		r := k3slog.NewReader(bytes.NewReader(log), opts)
		want, checkpoints := scanWithCheckpoints(r)
		if *addCheckpoints != "" {
			var lines []byte
			for _, c := range checkpoints[1:] {
				text, _ := c.MarshalText()
				lines = append(append(lines, text...), '\n')
			}
			require.NoError(t, os.MkdirAll(filepath.Join(folder, *addCheckpoints), 0o777))
			require.NoError(t, os.WriteFile(filepath.Join(folder, *addCheckpoints, name), lines, 0o666))
		}
		samples, err := filepath.Glob(folder + "/*/" + name)
		require.NoError(t, err)
		require.NotEmpty(t, samples)
		for _, sample := range samples {
			lines := bytes.Fields(readFile(t, sample))
			require.Len(t, lines, len(want), sample)
			for i, line := range lines {
				var c kubelog.Checkpoint
				require.NoError(t, c.UnmarshalText(line), sample)
				require.NoError(t, r.Resume(bytes.NewReader(log), c), sample)
				logtest.Equal(t, want[i+1:], append(want[:0:0], scanAll(r)...))
			}
		}
	}
}

func TestSkipTo(t *testing.T) {
	log := logrusAt("2021-03-07T09:15:00+01:00") + "\n" + numberedLog(3000)
	want := read(t, log, nil)
	r := k3slog.NewReader(strings.NewReader(log), nil)
	require.True(t, r.Scan())
	for _, i := range []int{2500, 10, 0, 3000} {
		for _, offset := range []int64{want[i].Offset, want[i].Offset - 5} {
			require.NoError(t, r.SkipTo(offset, int64(i)))
			require.True(t, r.Scan())
			logtest.Equal(t, want[i], resultOf(r.Event()))
		}
	}

	require.NoError(t, r.SkipTo(want[2998].Offset, -1))
	require.NoError(t, r.Resume(strings.NewReader(log), stored(t, r.Checkpoint())))
	assert.Equal(t, []string{"0 klog: line 002998", "0 klog: line 002999", "0 klog: line 003000"}, outline(scanAll(r)))

	require.NoError(t, r.SkipTo(int64(len(log))+100, -1))
	assert.False(t, r.Scan())
	assert.NoError(t, r.Err())
}

func TestSkipToRefuses(t *testing.T) {
	log := join(goodLine, goodLine, goodLine, "")
	for name, src := range map[string]io.Reader{
		"a pipe":    chunked{strings.NewReader(log), 100},
		"UTF-16":    strings.NewReader(encodings["UTF-16LE"](log)),
		"a section": strings.NewReader(join("==== START logs for container c of pod n/p ====", goodLine, goodLine)),
	} {
		r := k3slog.NewReader(src, nil)
		require.True(t, r.Scan())
		require.ErrorIs(t, r.SkipTo(100, -1), errors.ErrUnsupported, name)
		assert.Len(t, scanAll(r), 2, name)
	}
}

func TestSetSource(t *testing.T) {
	log := syslogFile.carry(goodLine, "node-a") + goodLine
	r := k3slog.NewReader(strings.NewReader(log), &kubelog.Options{Source: "first.log"})
	for _, name := range []string{"first.log", "second.log"} {
		events := scanAll(r)
		assert.Equal(t, []string{name, name}, []string{events[0].Origin.Source, events[1].Origin.Source})
		r.SetSource("second.log")
		r.Reset(strings.NewReader(log))
	}
}

func BenchmarkCheckpoint(b *testing.B) {
	r := k3slog.NewReader(bytes.NewReader(readFile(b, "../../../testdata/k3s.log")), nil)
	scanAll(r)
	b.ReportAllocs()
	for b.Loop() {
		text, _ := r.Checkpoint().MarshalText()
		b.ReportMetric(float64(len(text)), "bytes")
	}
}
