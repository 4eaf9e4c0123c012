package reading

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/fastpath"
	jsonwrapper "github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/read/lines"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

var shuffles = flag.Int("shuffles", 500, "the number of logs in TestShuffledLines")

// seeds returns short logs that hold every format and every envelope.
func seeds(tb testing.TB) (logs []string) {
	tb.Helper()
	for _, g := range goldens(tb) {
		logs = append(logs, string(g.log[:min(len(g.log), 1500)]))
	}
	for i, c := range envelopes {
		first, second := records[i%len(records)], records[(i+11)%len(records)]
		logs = append(logs, c.carry(fill(first.text+"\n"+second.text, "text"), "node-a"))
	}
	for _, x := range exports {
		logs = append(logs, x.write([]string{traceStart, traceEnd, zapStart + `"z"}`}))
	}
	rebuilt := rebuiltLogs(1)
	for _, name := range slices.Sorted(maps.Keys(rebuilt)) {
		logs = append(logs, rebuilt[name])
	}
	for _, c := range []envelope{syslogFile, cri} {
		logs = append(logs, reversed(ticking(c.carry(join(header+"a", "\tb", traceStart, zapStart+`"z"}`, traceEnd), "node-a"))))
	}
	return logs
}

// setUp turns fuzzed bits into a Decoder and Options.
func setUp(bits uint16) (func() kubelog.Decoder, *kubelog.Options) {
	pick := func(choices ...int) int {
		i := int(bits) % len(choices)
		bits /= uint16(len(choices))
		return choices[i]
	}
	opts := &kubelog.Options{
		Now:            now,
		MaxRecordBytes: pick(0, 0, 150, 40),
		MaxOpenRecords: pick(0, 0, 3, 1),
		Lookahead:      pick(1<<20, 200, -1),
		Year:           pick(0, 2024),
	}
	decoder := pick(0, 0, 1, 2)
	return func() kubelog.Decoder {
		return []kubelog.Decoder{new(k3slog.Decoder), new(klog.Decoder), new(etcdlog.Decoder)}[decoder]
	}, opts
}

// FuzzReader checks that any input gives well-formed events in order, the same ones
// however it is split into reads, parsed or pushed, and with the fast paths off; and that
// no line is lost or repeated.
func FuzzReader(f *testing.F) {
	for i, log := range seeds(f) {
		f.Add(log, uint16(0), uint8(0), ^uint32(0))
		f.Add(log, uint16(i*37), uint8(i), uint32(0xaaaaaaaa)>>(i%2))
	}
	f.Fuzz(checkReader)
}

// TestShuffledLines mixes the lines of several envelopes, which mutating bytes seldom does.
func TestShuffledLines(t *testing.T) {
	logs := seeds(t)
	for seed := range uint64(*shuffles) {
		rng := rand.New(rand.NewPCG(seed, 0))
		log := shuffled(rng, logs)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(log)
			checkReader(t, log, uint16(rng.Uint32()), uint8(rng.Uint32()), rng.Uint32())
		}) {
			break
		}
	}
}

// shuffled returns some runs of lines from some of the logs.
func shuffled(rng *rand.Rand, logs []string) string {
	var pool, lines []string
	for range 3 {
		pool = append(pool, strings.Split(logs[rng.IntN(len(logs))], "\n")...)
	}
	for range 6 {
		from := rng.IntN(len(pool))
		lines = append(lines, pool[from:min(from+1+rng.IntN(3), len(pool))]...)
	}
	return join(lines...)
}

// isRewritten reports whether log is in UTF-16, or has carriage returns as its line ends.
func isRewritten(log string) bool {
	var in lines.Splitter
	in.Reset(strings.NewReader(log))
	for in.Err() == nil {
		in.Fill(kubelog.ErrIdle)
	}
	return !in.Seeks()
}

func checkReader(t *testing.T, log string, setup uint16, readSize uint8, numbered uint32) {
	decoder, opts := setUp(setup)
	var whole []result
	r := kubelog.NewReader(strings.NewReader(log), decoder(), opts)
	for r.Scan() {
		logtest.CheckEvent(t, r.Event())
		whole = append(whole, resultOf(r.Event()))
	}
	require.NoError(t, r.Err())
	r.Reset(chunked{strings.NewReader(log), int(readSize) + 1})
	logtest.Equal(t, whole, scanAll(r))
	fastpath.Without(func() {
		r.Reset(strings.NewReader(log))
		logtest.Equal(t, whole, scanAll(r))
	})

	if isRewritten(log) || hasCarrier(log) {
		return // its lines are not those of the bytes
	}
	checkPositions(t, log, whole)
	// Only a Reader turns lines over, and cuts long ones before their envelopes are off.
	if opts.Lookahead < 0 && len(log) < 4096 && !r.NewestFirst() {
		logtest.Equal(t, whole, assemble(log, decoder(), opts, false))
		logtest.Equal(t, whole, assemble(log, decoder(), opts, true))
	}
	log, numbers := numberLines(log, numbered)
	r.Reset(strings.NewReader(log))
	checkNumbers(t, scanAll(r), log, numbers)
}

// checkPositions checks that events come in order, each from a line that has text.
func checkPositions(t *testing.T, log string, events []result) {
	t.Helper()
	var line, offset int64
	for text := range strings.Lines(log) {
		line++
		if len(events) > 0 && events[0].Line == line {
			require.Equal(t, offset, events[0].Offset, "line %d", line)
			require.NotEmpty(t, strings.Trim(text, " \t\n\v\f\r"), "line %d is blank", line)
			events = events[1:]
		}
		offset += int64(len(text))
	}
	require.Empty(t, events, "events out of order")
}

// numberLines ends the lines that mask selects with their number, between bytes
// that it removes from everywhere else. Only some are numbered, because that
// spoils an END or a closing brace. A JSON envelope gets it inside its text.
func numberLines(log string, mask uint32) (numbered string, numbers map[int64]int) {
	lines := strings.Split(strings.ReplaceAll(log, "^", "_"), "\n")
	numbers = map[int64]int{}
	for i, line := range lines {
		number := fmt.Sprintf(" ^%d^%[1]d^", i+1)
		switch {
		case mask>>(i%32)&1 == 0:
			continue
		case strings.HasPrefix(line, `{"log":"`) && strings.Count(line, "{") == 1 && !strings.Contains(line, "MESSAGE"):
			lines[i] = `{"log":"` + number + line[len(`{"log":"`):]
		case strings.Contains(line, `"log"`), strings.Contains(line, "MESSAGE"), holdsWrapper(line + number):
			continue
		default:
			lines[i] += number
		}
		numbers[int64(i+1)] = 0
	}
	numbered = strings.Join(lines, "\n")
	if hasCarrier(numbered) || isRewritten(numbered) { // a carrier drops its framing, and a number after "\r" makes that a line end
		clear(numbers)
	}
	return numbered, numbers
}

// holdsWrapper reports whether some of line may be dropped as the other keys of a wrapper.
func holdsWrapper(line string) bool {
	var e jsonwrapper.Entry
	for i := range len(line) {
		if line[i] != '{' {
			continue
		}
		e.Read([]byte(line[i:]))
		if _, found := e.AppendLine(nil, func([]byte) bool { return true }); found != jsonwrapper.Nothing {
			return true
		}
	}
	return false
}

var lineNumber = regexp.MustCompile(`\^(\d+)\^\d+\^`)

// checkNumbers checks that each numbered line is in exactly one event, unless an
// event that started no later says that it was cut.
func checkNumbers(t *testing.T, events []result, log string, numbers map[int64]int) {
	t.Helper()
	numbers = maps.Clone(numbers)
	var firstCut int64
	for _, e := range events {
		if firstCut == 0 && strings.HasPrefix(e.Err, kubelog.ErrTooLong.Error()) {
			firstCut = e.Line
		}
		for _, match := range lineNumber.FindAllStringSubmatch(e.Raw, -1) {
			line, _ := strconv.ParseInt(match[1], 10, 64)
			if _, counted := numbers[line]; !counted {
				continue
			}
			require.LessOrEqual(t, e.Line, line)
			numbers[line]++
		}
	}
	for line, count := range numbers {
		if count != 0 || firstCut == 0 || firstCut > line {
			require.Equal(t, 1, count, "events with line %d of\n%s", line, log)
		}
	}
}

// FuzzLineParse checks that Parse leaves its input alone, and changes nothing of
// a line that has no envelope.
func FuzzLineParse(f *testing.F) {
	for _, log := range seeds(f) {
		for _, line := range strings.SplitN(log, "\n", 4) {
			f.Add([]byte(line[:min(len(line), 400)]))
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		b := bytes.Clone(input)[:len(input):len(input)]
		l := kubelog.Line{Origin: kubelog.Origin{Source: "a.log", Pod: "stale"}, Partial: true, Number: 7, Offset: 8}
		wrapped := l.Parse(b)
		require.True(t, bytes.Equal(input, b), "the input was changed")
		require.Equal(t, len(l.Text), cap(l.Text))
		require.Equal(t, []any{"a.log", int64(7), int64(8)}, []any{l.Origin.Source, l.Number, l.Offset})
		if wrapped {
			require.Less(t, len(l.Text), len(input))
			require.Contains(t, []string{"", "zone", "year,zone"}, l.Assumed.String())
			return
		}
		require.Equal(t, string(bytes.TrimRight(input, "\r\n")), l.Text.String())
		require.Equal(t, kubelog.Origin{Source: "a.log"}, l.Origin)
		require.True(t, l.Time.IsZero() && l.Assumed == 0 && !l.Partial)
	})
}
