package kubelogprocessor

import (
	"container/list"
	"iter"
	"time"

	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/examples/collector/internal/attr"
	"github.com/kubelog/kubelog/k3slog"
)

const (
	// retryPatience is how long a stream whose lines were refused waits for them
	// to come again. By default, receivers and exporters back off for up to 45 s.
	retryPatience = time.Minute
	// forgetAfter is how long a quiet stream is kept for the year and the zone
	// that it has learnt.
	forgetAfter = 10 * time.Minute
)

// streams is a table of streams, bounded by their total weight.
//
// Each has an Assembler of its own. One for all would keep its events in order,
// so that a quiet pod's last record would hold back those of every other pod.
type streams struct {
	cfg     *Config
	options kubelog.Options
	outbox  *outbox

	byKey  map[string]*list.Element
	byUse  list.List // of *stream, the least recently used first
	weight int

	// The streams take turns, so they can share these.
	decoder   k3slog.Decoder
	parser    parser
	key, text []byte
}

func newStreams(cfg *Config, out *outbox) (*streams, error) {
	loc, err := cfg.location()
	if err != nil {
		return nil, err
	}
	return &streams{
		cfg:    cfg,
		outbox: out,
		byKey:  map[string]*list.Element{},
		parser: parser{keepOriginal: cfg.KeepOriginal, keepSecrets: cfg.KeepSecrets},
		options: kubelog.Options{
			Year:     cfg.Year,
			Location: loc,
			// The Assembler would drop what is over its limit. A stream flushes
			// at its own, which loses nothing.
			MaxRecordBytes: 1 << 30,
			MaxOpenRecords: 256,
		},
	}, nil
}

// An input is a record with all that it came in.
type input struct {
	resource plog.ResourceLogs
	scope    plog.ScopeLogs
	record   plog.LogRecord
}

// keyed yields the records of batch, each with the key of its stream. A key is
// valid until the next.
func (t *streams) keyed(batch plog.Logs) iter.Seq2[[]byte, input] {
	return func(yield func([]byte, input) bool) {
		for _, rl := range batch.ResourceLogs().All() {
			for _, sl := range rl.ScopeLogs().All() {
				t.key = appendSourceKey(t.key[:0], rl, sl)
				shared := len(t.key)
				for _, record := range sl.LogRecords().All() {
					t.key = t.appendRecordKey(t.key[:shared], record)
					if !yield(t.key, input{rl, sl, record}) {
						return
					}
				}
			}
		}
	}
}

func (t *streams) appendRecordKey(key []byte, record plog.LogRecord) []byte {
	for _, name := range t.cfg.StreamAttributes {
		if v, ok := record.Attributes().Get(name); ok {
			key = appendValueKey(key, v)
		}
		key = append(key, 0xff) // which no value starts with
	}
	return key
}

// push moves the records of batch into their streams, and what is then complete
// to the outbox.
func (t *streams) push(batch plog.Logs) {
	var s *stream
	now := time.Now()
	for key, in := range t.keyed(batch) {
		if s == nil || s.key != string(key) {
			s = t.use(key, in)
			s.used = now
			s.awaited = time.Time{}
			s.fresh = true
		}
		s.push(in.record)
		for t.weight > t.cfg.MaxStateBytes && t.byUse.Len() > 1 {
			t.remove(t.byUse.Front())
		}
	}
}

// use returns the stream with that key, which becomes the most recently used.
func (t *streams) use(key []byte, in input) *stream {
	if el, ok := t.byKey[string(key)]; ok {
		t.byUse.MoveToBack(el)
		return el.Value.(*stream)
	}
	path := attr.Get(in.record.Attributes(), attr.FilePath)
	s := newStream(t, string(key), newSource(in.resource, in.scope, path))
	t.byKey[s.key] = t.byUse.PushBack(s)
	t.weight += s.weight()
	return s
}

func (t *streams) remove(el *list.Element) {
	s := t.byUse.Remove(el).(*stream)
	s.flush()
	delete(t.byKey, s.key)
	t.weight -= s.weight()
}

// await keeps the records open that a refused batch may hold the rest of.
func (t *streams) await(batch plog.Logs) {
	until := time.Now().Add(retryPatience)
	for key := range t.keyed(batch) {
		if el, ok := t.byKey[string(key)]; ok {
			el.Value.(*stream).awaited = until
		}
	}
}

// flushIdle closes the records that have got no line since its previous call.
func (t *streams) flushIdle() {
	now := time.Now()
	for _, el := range t.byKey {
		switch s := el.Value.(*stream); {
		case now.Before(s.awaited):
		case s.fresh:
			s.fresh = false
			s.assembler.FlushIdle() // a file can be busy on stdout and quiet on stderr
		case now.Sub(s.used) < forgetAfter:
			s.flush()
		default:
			t.remove(el)
		}
	}
}

// flush closes all records and forgets all streams.
func (t *streams) flush() {
	for t.byUse.Len() > 0 {
		t.remove(t.byUse.Front())
	}
}
