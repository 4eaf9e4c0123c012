package timeline

import (
	"strings"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/examples/internal/input"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/trace"
)

// A scanner turns the events of one log into facts.
type scanner struct {
	log   *input.Log
	store *store

	events, damaged int64
	etcd, api, sql  Layer
	loops           loopFinder
	members         map[etcdlog.MemberID]bool
	processes
	clientSawNoSpace bool // so the apiserver's own line about it would count twice

	joiner *etcdlog.Joiner
	held   map[int64]string // the lines that the joiner holds, if details are kept
	words  map[string]string

	records   k3slog.Records
	trace     trace.Trace
	key       etcdlog.Key
	statement []byte // of the SlowSQL at hand
}

func newScanner(l *input.Log, facts *store) *scanner {
	s := &scanner{
		log: l, store: facts,
		members: map[etcdlog.MemberID]bool{}, held: map[int64]string{}, words: map[string]string{},
	}
	s.joiner = etcdlog.NewJoiner(s.etcdRequest)
	return s
}

func (s *scanner) scan() error {
	src, err := s.log.Open()
	if err != nil {
		return err
	}
	defer src.Close()
	r := k3slog.NewReader(src, &s.log.Options)
	for r.Scan() {
		s.event(r.Event())
	}
	s.joiner.Flush()
	return r.Err()
}

func (s *scanner) event(e *kubelog.Event) {
	if s.events++; e.Err != nil {
		s.damaged++
	}
	if is(s.joiner.Add(e)) { // comes back in etcdRequest
		if s.store.keepDetails {
			s.hold(e)
		}
		s.process(e.Origin).spoke(e.Time, s.guessesZone(e))
		return
	}
	record, _ := s.records.Parse(e) // one with a bad value counts with what could be read
	if !s.etcdEvent(e, record) {
		s.kubernetesEvent(e, record)
	}
}

// is reports whether a Parse found its kind of record. One with a bad value
// counts with what could be read.
func is(err error) bool { return err != kubelog.ErrFormat }

// note keeps a fact that e reports, which ended when e was logged.
func (s *scanner) note(e *kubelog.Event, f Fact) {
	f.Process, f.Line, f.End = s.process(e.Origin), e.Line, e.Time
	f.guessedZone = s.guessesZone(e)
	if s.store.wantsDetail(&f) {
		f.Detail = s.detail(e, &f)
	}
	s.keep(&f)
}

// keep completes f from its End and its Took, and stores a copy.
func (s *scanner) keep(f *Fact) {
	f.Took = plausible(f.Took)
	if f.Count, f.Total = 1, f.Took; !f.End.IsZero() {
		f.Start = f.End.Add(-f.Took)
	}
	switch f.Kind {
	case EtcdRequest:
		s.etcd.count(f)
	case APIRequest:
		s.api.count(f)
	case SQL:
		s.sql.count(f)
	}
	s.store.add(f)
}

// guessesZone reports whether neither e's own log nor a flag gave its zone.
func (s *scanner) guessesZone(e *kubelog.Event) bool {
	zoneless := e.Format == klog.FormatText || e.Format == etcdlog.FormatCapnslog || e.Format == etcdlog.FormatGoLog
	return e.Assumed&kubelog.AssumedZone != 0 || zoneless && s.log.Borrowed&kubelog.AssumedZone != 0
}

// maxText is as much of a key, a name or an error as a fact keeps.
const maxText = 160

// word returns a lasting copy of text that is likely to recur.
func (s *scanner) word(text []byte) string {
	const maxWords = 4096
	if w, ok := s.words[string(text)]; ok {
		return w
	}
	w := clip(text, maxText)
	if len(s.words) < maxWords {
		s.words[w] = w
	}
	return w
}

// clip returns a copy of at most n bytes of text.
func clip(text []byte, n int) string {
	if len(text) <= n {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:n]), "") + "…"
}
