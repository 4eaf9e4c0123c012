package reading

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile"
)

var everyWaySeeds = flag.Int("every-way-seeds", 1, "how many logs TestEveryWayOfReadingGivesTheSameEvents makes of each kind")

// A subject is a made-up log on disk, and what a plain Reader makes of it.
type subject struct {
	*testing.T
	rng  *rand.Rand
	text string
	dir  string // has the log, and nothing else

	events         []*kubelog.Event
	newestFirst    bool
	withoutOffsets bool // they count the bytes of another text
}

// ways are all the ways of reading a log besides a Reader on a file. Each compares whole events.
var ways = map[string]func(*subject){
	"file":     func(s *subject) { s.checkSet(s.options(), s.path()) },
	"folder":   func(s *subject) { s.checkSet(s.options(), s.dir) },
	"gzip":     func(s *subject) { s.checkSet(s.options(), s.beside("log.gz", gzipped(s.text))) },
	"bundle":   func(s *subject) { s.checkSet(s.options(), s.beside("b.tgz", gzipped(tarred("log", s.text)))) },
	"pipe":     (*subject).checkPipe,
	"window":   (*subject).checkWindow,
	"resumed":  (*subject).checkResumed,
	"followed": (*subject).checkFollowed,
}

func TestEveryWayOfReadingGivesTheSameEvents(t *testing.T) {
	writers := map[string]func(*rand.Rand) string{}
	for _, c := range envelopes {
		writers[c.name] = func(rng *rand.Rand) (log string) {
			for range 3 {
				log += interleave(rng, []*sender{newSender(rng, c, "node-a"), newSender(rng, c, "node-b")})
			}
			return log
		}
	}
	for _, x := range thinned(exports) {
		writers[x.name+" export"] = func(rng *rand.Rand) string {
			return x.write(slices.Concat(newSender(rng, envelopes[0], "").bare, newSender(rng, envelopes[0], "").bare))
		}
	}
	rebuilt := rebuiltLogs(12)
	for _, name := range thinned(slices.Sorted(maps.Keys(rebuilt))) {
		writers[name+" export"] = func(*rand.Rand) string { return rebuilt[name] }
	}
	for i, name := range slices.Sorted(maps.Keys(writers)) {
		for seed := range uint64(*everyWaySeeds) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				rng := rand.New(rand.NewPCG(seed, uint64(i)))
				s := newSubject(t, rng, altered(rng, writers[name](rng), !strings.HasSuffix(name, " export")))
				for _, way := range slices.Sorted(maps.Keys(ways)) {
					t.Run(way, func(t *testing.T) {
						s.T = t
						ways[way](s)
					})
				}
			})
		}
	}
}

// Only logfile reads gcloud's YAML, so its events are held against those that a Reader gives for the JSON.
func TestEveryWayOfReadingYAMLGivesTheSameEvents(t *testing.T) {
	for seed := range uint64(*everyWaySeeds) {
		rng := rand.New(rand.NewPCG(seed, 0))
		entries := append(entriesOf(gke, newSender(rng, envelopes[0], "").bare), gkeAudit.object(false))
		var inYAML, inJSON string
		for _, entry := range entries {
			var fields object
			unmarshal(t, []byte(entry), &fields)
			text, err := yaml.Marshal(fields)
			require.NoError(t, err)
			inYAML += "---\n" + string(text)
			inJSON += "{" + strings.Repeat("\n", bytes.Count(text, []byte("\n"))) + entry[1:] + "\n"
		}
		s := newSubject(t, rng, inJSON)
		s.text = inYAML
		s.withoutOffsets = true
		require.NoError(t, os.WriteFile(s.path(), []byte(inYAML), 0o600))
		for _, way := range slices.Sorted(maps.Keys(ways)) {
			if way != "resumed" { // which is a Reader's
				t.Run(way, func(t *testing.T) {
					s.T = t
					ways[way](s)
				})
			}
		}
	}
}

// altered returns a log whose times go on, but not always forwards. It may be damaged, newest
// first, or saved in another encoding.
func altered(rng *rand.Rand, log string, byLines bool) string {
	lines := strings.SplitAfter(log, "\n")
	if len(lines) <= 2 { // a whole document
		lines = strings.SplitAfter(log, ",")
	}
	for i := range lines {
		if rng.IntN(12) > 0 { // the others come late
			lines[i] = strings.ReplaceAll(lines[i], "09:15:", fmt.Sprintf("09:%02d:", 15+44*i/len(lines)))
		}
	}
	for range rng.IntN(4) {
		i := len(lines)/2 + rng.IntN(len(lines)-len(lines)/2)
		switch line := lines[i]; rng.IntN(3) {
		case 0: // by a crash
			lines[i] = line[:len(line)/2] + "\n"
		case 1:
			lines[i] = line[:len(line)/2]
		default:
			lines[i] = ""
		}
	}
	log = strings.TrimSuffix(strings.Join(lines, ""), "\n") + "\n"
	if byLines && rng.IntN(6) == 0 {
		log = reversed(log)
	}
	if names := slices.Sorted(maps.Keys(encodings)); byLines && rng.IntN(4) == 0 {
		log = encodings[names[rng.IntN(len(names))]](log)
	}
	return log
}

func newSubject(t *testing.T, rng *rand.Rand, text string) *subject {
	s := &subject{T: t, rng: rng, text: text, dir: t.TempDir()}
	require.NoError(t, os.WriteFile(s.path(), []byte(text), 0o600))
	r := s.newReader()
	for r.Scan() {
		s.events = append(s.events, r.Event().Clone())
	}
	require.NoError(t, r.Err())
	require.NotEmpty(t, s.events)
	s.newestFirst = r.NewestFirst()
	return s
}

// The year is given, since logfile assumes one by a log's end, and a Reader by its first MiB.
func (s *subject) newReader() *kubelog.Reader {
	return k3slog.NewReader(strings.NewReader(s.text), &kubelog.Options{Year: 2024, Now: now})
}

// options have any number of workers, and parts of a few events.
func (s *subject) options() logfile.Options {
	return logfile.Options{Year: 2024, Now: now, Workers: 1 + s.rng.IntN(8), PartSize: int64(len(s.text)/(2+s.rng.IntN(3)) + 1)}
}

func (s *subject) path() string { return filepath.Join(s.dir, "log") }

func (s *subject) beside(name, content string) string {
	path := filepath.Join(s.TempDir(), name)
	require.NoError(s, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func gzipped(text string) string {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.BestSpeed)
	_, _ = io.WriteString(w, text) // a Buffer does not fail
	w.Close()
	return b.String()
}

func tarred(name, text string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))})
	_, _ = io.WriteString(w, text)
	w.Close()
	return b.String()
}

// whole is all of an event but the name of its file.
func (s *subject) whole(e *kubelog.Event) string {
	r := resultOf(e)
	if s.withoutOffsets {
		r.Offset = 0
	}
	if filepath.IsAbs(r.Origin.Source) {
		r.Origin.Source = ""
	}
	return fmt.Sprintf("%#v", r)
}

// inFileOrder returns the events of a plain Reader.
func (s *subject) inFileOrder() (want []string) {
	for _, e := range s.events {
		want = append(want, s.whole(e))
	}
	return want
}

// inSetOrder returns those that a Set with opts must give. It sorts a log that is newest first.
func (s *subject) inSetOrder(opts *logfile.Options) (want []string) {
	type timed struct {
		*kubelog.Event
		at time.Time
	}
	events := slices.Clone(s.events)
	if s.newestFirst {
		slices.Reverse(events)
	}
	var all []timed
	var at time.Time
	for _, e := range events {
		at = cmp.Or(e.Time, at)
		all = append(all, timed{e, at})
	}
	if s.newestFirst {
		slices.SortStableFunc(all, func(a, b timed) int { return a.at.Compare(b.at) })
	}
	for _, e := range all {
		if !e.at.Before(opts.Since) && (opts.Until.IsZero() || e.at.Before(opts.Until)) {
			want = append(want, s.whole(e.Event))
		}
	}
	return want
}

// setReadings are the ways of reading a Set.
var setReadings = []func(*subject, *logfile.Set) []string{
	func(s *subject, logs *logfile.Set) (got []string) {
		for e, err := range logs.Events(s.Context()) {
			require.NoError(s, err)
			got = append(got, s.whole(e))
		}
		return got
	},
	func(s *subject, logs *logfile.Set) (got []string) {
		var out strings.Builder
		require.NoError(s, logs.Print(s.Context(), &out, func() logfile.Printer {
			return func(w io.Writer, e *kubelog.Event) error {
				_, err := fmt.Fprintln(w, s.whole(e))
				return err
			}
		}))
		for line := range strings.Lines(out.String()) {
			got = append(got, strings.TrimSuffix(line, "\n"))
		}
		return got
	},
	func(s *subject, logs *logfile.Set) (got []string) {
		var mu sync.Mutex
		parts := map[int][]string{}
		require.NoError(s, logs.Each(s.Context(), func(p *logfile.Part) error {
			var events []string
			for e := range p.Events() {
				events = append(events, s.whole(e))
			}
			mu.Lock()
			defer mu.Unlock()
			parts[p.Index] = events
			return nil
		}))
		for i := range len(parts) {
			got = append(got, parts[i]...)
		}
		return got
	},
}

func (s *subject) find(opts logfile.Options, path string) *logfile.Set {
	logs, err := logfile.Find(s.Context(), []string{path}, &opts)
	require.NoError(s, err)
	s.Cleanup(func() { logs.Close() })
	require.Empty(s, logs.Skipped)
	return logs
}

func (s *subject) checkSet(opts logfile.Options, path string) {
	logs := s.find(opts, path)
	want := s.inSetOrder(&opts)
	for _, read := range setReadings {
		logtest.Equal(s, want, read(s, logs))
	}
}

func (s *subject) checkPipe() {
	opts := s.options()
	opts.Stdin = iotest.HalfReader(chunked{strings.NewReader(s.text), 100 + s.rng.IntN(5000)})
	read := setReadings[s.rng.IntN(len(setReadings))]
	logtest.Equal(s, s.inSetOrder(&opts), read(s, s.find(opts, "-")))
}

func (s *subject) checkWindow() {
	opts := s.options()
	opts.Since = s.events[s.rng.IntN(len(s.events))].Time
	opts.Until = opts.Since.Add(10 * time.Minute)
	s.checkSet(opts, s.path())
}

func (s *subject) checkResumed() {
	var got []string
	r := s.newReader()
	for r.Scan() {
		got = append(got, s.whole(r.Event()))
		if s.rng.IntN(10) == 0 {
			checkpoint := stored(s.T, r.Checkpoint())
			r = s.newReader()
			require.NoError(s, r.Resume(strings.NewReader(s.text), checkpoint))
		}
	}
	logtest.Equal(s, s.inFileOrder(), got)
}

// checkFollowed follows a file whose writer has long gone, and starts again with its state a few times.
func (s *subject) checkFollowed() {
	longAgo := time.Now().Add(-24 * time.Hour)
	require.NoError(s, os.Chtimes(s.path(), longAgo, longAgo))
	opts := s.options()
	opts.StateFile = filepath.Join(s.TempDir(), "state")
	var got []string
	for len(got) < len(s.events) {
		ctx, cancel := context.WithTimeout(s.Context(), time.Minute)
		before, enough := len(got), min(len(got)+1+s.rng.IntN(len(s.events)), len(s.events))
		for e, err := range logfile.Follow(ctx, []string{s.path()}, &opts) {
			require.NoError(s, err)
			if got = append(got, s.whole(e)); len(got) >= enough {
				cancel()
			}
		}
		cancel()
		require.Greater(s, len(got), before, "events are missing")
	}
	logtest.Equal(s, s.inFileOrder(), got)
}
