package logfile

import (
	"context"
	"errors"
	"io"
	"iter"
	"sync"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
)

// Streams reads any number of live streams that come and go, such as the logs of pods that client-go
// follows. Each is read as [Live] would have it, and may be compressed. Get one from [NewStreams].
type Streams struct {
	opts    Options
	changed chan struct{} // has a value if added or complete may be new to the loop

	mu       sync.Mutex
	added    []stream // and not yet started
	complete bool     // no more streams will be read
}

type stream struct {
	origin kubelog.Origin
	body   io.ReadCloser
}

// NewStreams returns Streams that has none yet. It keeps no place, so Options.StateFile has no effect.
func NewStreams(opts *Options) *Streams {
	return &Streams{opts: opts.withDefaults(), changed: make(chan struct{}, 1)}
}

// Add adds a stream. Its events get the Source, Host, Program, Namespace, Pod and Container of origin,
// where their envelopes leave these open. Add never blocks, and any goroutine may call it, before or
// during the loop over [Streams.Events].
//
// The body is closed when it has ended, or the loop has, even while a Read of it waits. To drop a stream earlier, cancel the context of
// its request; unlike a deadline, that yields no error. A body that is added after CloseAdd, or after the loop, is closed unread.
func (s *Streams) Add(origin kubelog.Origin, body io.ReadCloser) {
	s.mu.Lock()
	refused := s.complete
	if !refused {
		s.added = append(s.added, stream{origin, body})
	}
	s.mu.Unlock()
	if refused {
		body.Close()
	}
	s.notify()
}

// CloseAdd says that no more streams will be added, so that the loop ends when the last one does.
func (s *Streams) CloseAdd() {
	s.mu.Lock()
	s.complete = true
	s.mu.Unlock()
	s.notify()
}

func (s *Streams) notify() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// takeAdded returns the streams that have not been started, and whether they are the last.
func (s *Streams) takeAdded() (added []stream, complete bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	added = s.added
	s.added = nil
	return added, s.complete
}

// Events yields the events of all streams in order of arrival, each valid until the next. An error
// comes with a nil event, and ends only the stream that it names. There can be only one loop.
//
// The loop ends when ctx does, without an error and after the records that were waiting for another line.
// It also ends after [Streams.CloseAdd] once all streams have, or with the error of Options.Flush.
func (s *Streams) Events(ctx context.Context) iter.Seq2[*kubelog.Event, error] {
	return func(yield func(*kubelog.Event, error) bool) {
		l := &streamLoop{opts: s.opts, handed: make(chan delivery), left: make(chan struct{}), timer: time.NewTimer(streamsPause)}
		ctx, stop := context.WithCancel(ctx)
		defer func() {
			stop()
			close(l.left)
			s.CloseAdd()
			unread, _ := s.takeAdded()
			for _, stream := range unread {
				stream.body.Close()
			}
			l.readers.Wait()
		}()
		defer context.AfterFunc(ctx, s.CloseAdd)()
		l.run(ctx, s, yield)
	}
}

// streamsPause is how long the loop waits in all from one call of Options.Tick and Flush to the next. The
// caller's own time does not count, so a slow one is never told that a stream is quiet while that has more.
const streamsPause = 100 * time.Millisecond

// A streamLoop is one loop over Streams.Events. Each stream has a goroutine, which hands over one event at a
// time and then waits, so nothing is copied.
type streamLoop struct {
	opts    Options
	handed  chan delivery
	left    chan struct{} // is closed when nothing more will be taken
	readers sync.WaitGroup

	// Only the caller's goroutine uses these.
	running int
	waited  time.Duration // since the last pause
	timer   *time.Timer
}

// A delivery is an event, an error, or the end of a stream.
type delivery struct {
	ended  bool
	event  *kubelog.Event
	err    error
	resume chan<- struct{}
}

func (l *streamLoop) run(ctx context.Context, s *Streams, yield func(*kubelog.Event, error) bool) {
	s.notify() // an earlier loop may have taken the news that s is complete
	for complete := false; !complete || l.running > 0; {
		start := time.Now()
		l.timer.Reset(streamsPause - l.waited)
		select {
		case <-s.changed:
			var added []stream
			added, complete = s.takeAdded()
			l.running += len(added)
			for _, stream := range added {
				l.readers.Go(func() { l.read(ctx, stream) })
			}
		case <-l.timer.C:
			l.waited = 0
			if err := l.opts.pause(); err != nil {
				yield(nil, err)
				return
			}
		case d := <-l.handed:
			l.waited += time.Since(start)
			if d.ended {
				l.running--
				continue
			}
			if !yield(d.event, d.err) {
				return
			}
			d.resume <- struct{}{}
		}
	}
	if err := l.opts.Flush(); err != nil {
		yield(nil, err)
	}
}

// hand reports whether the loop has taken d.
func (l *streamLoop) hand(d delivery) bool {
	select {
	case l.handed <- d:
		return true
	case <-l.left:
		return false
	}
}

// read is the goroutine of one stream.
func (l *streamLoop) read(ctx context.Context, s stream) {
	defer l.hand(delivery{ended: true})
	defer s.body.Close()
	resume := make(chan struct{}, 1)
	send := func(e *kubelog.Event, err error) bool {
		if errors.Is(err, context.Canceled) { // the stream has been dropped
			return false
		}
		if taken := l.hand(delivery{event: e, err: err, resume: resume}); !taken {
			return false
		}
		select {
		case <-resume:
			return true
		case <-l.left:
			return false
		}
	}
	opts := l.opts.withoutCallbacks()
	set, err := findStream(ctx, s, &opts)
	followPipe(ctx, set, err, send)
}

func findStream(ctx context.Context, from stream, opts *Options) (*Set, error) {
	name := from.origin.String()
	if name == "" {
		name = "unnamed stream"
	}
	s, err := newSet(opts).find(ctx, true, func(w *bundle.Walker) { w.AddPipe(ctx, name, from.body) })
	if err != nil {
		return nil, err
	}
	for _, l := range s.Logs {
		if l.Pipe { // and no member of a bundle, whose path says more
			l.Origin = from.origin
			l.options.Source = from.origin.Source
		}
	}
	return s, nil
}
