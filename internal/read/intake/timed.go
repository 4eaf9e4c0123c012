package intake

import (
	"io"
	"time"
)

// How long a lookahead waits for a stream that may be live.
const (
	longestSilence = 300 * time.Millisecond // is over the time in which TCP sends a lost packet again
	longestTrickle = 2 * time.Second        // in all, for a stream that is never silent for long
	// timeStep is the most that one wait counts for, so a process that was stopped does not blame the stream.
	timeStep = 50 * time.Millisecond
)

// A timedSource lets a lookahead give up on a stream that cannot say whether it is live, such as the
// body of an HTTP response. The Reads of a lookahead run on a goroutine, and all others on the caller's.
// Until the next reset, which leaves any such Read behind, there is only one at a time.
type timedSource struct {
	src  io.Reader
	idle error

	ahead   bool          // the Read at hand is a lookahead's
	started bool          // src has given some bytes. Until then, waiting holds back nothing
	waited  time.Duration // since the last Read that was no lookahead's

	call  *backgroundRead // or nil
	timer *time.Timer
}

// A backgroundRead serves one Read after another. From start until done has been received from,
// it belongs to the goroutine.
type backgroundRead struct {
	run  func() // is read. A go statement allocates nothing for it
	done chan struct{}
	busy bool

	src      io.Reader
	buf      [32 << 10]byte
	unread   []byte
	err      error // follows unread
	panicked any
}

func (s *timedSource) reset(src io.Reader, idle error) {
	*s = timedSource{src: src, idle: idle, call: s.call, timer: s.timer}
	switch c := s.call; {
	case c == nil:
	case c.busy:
		s.call = nil
	default:
		c.unread = nil
		c.err = nil
	}
}

// lookAhead calls fill, whose Reads are a lookahead's.
func (s *timedSource) lookAhead(fill func()) {
	s.ahead = true
	fill()
	s.ahead = false
}

func (s *timedSource) Read(p []byte) (n int, err error) {
	if !s.ahead {
		s.waited = 0
	}
	hasResult := s.call != nil && (s.call.busy || len(s.call.unread) > 0)
	if isLookingAhead := s.ahead && s.started; !hasResult && !isLookingAhead {
		n, err = s.src.Read(p)
		s.started = s.started || n > 0
		return n, err
	}
	if !hasResult {
		s.start()
	}
	if arrived := s.wait(); !arrived {
		return 0, s.idle
	}
	return s.call.take(p)
}

func (s *timedSource) start() {
	if s.call == nil {
		s.call = &backgroundRead{done: make(chan struct{}, 1)}
		s.call.run = s.call.read
		s.timer = time.NewTimer(timeStep)
	}
	s.call.src = s.src
	s.call.busy = true
	go s.call.run()
}

// wait reports whether the Read has returned. Only a lookahead gives up on it.
func (s *timedSource) wait() (arrived bool) {
	c := s.call
	if c.busy && !s.ahead {
		<-c.done
		c.busy = false
	}
	for silence := time.Duration(0); c.busy && silence < longestSilence && s.waited < longestTrickle; silence += timeStep {
		start := time.Now()
		s.timer.Reset(timeStep)
		select {
		case <-c.done:
			c.busy = false
		case <-s.timer.C:
		}
		s.waited += min(time.Since(start), timeStep)
	}
	return !c.busy
}

func (c *backgroundRead) read() {
	defer func() {
		c.panicked = recover()
		c.done <- struct{}{}
	}()
	n, err := c.src.Read(c.buf[:])
	c.unread = c.buf[:n]
	c.err = err
}

// take gives the result to the caller, as if that had called Read itself.
func (c *backgroundRead) take(p []byte) (int, error) {
	if c.panicked != nil {
		panic(c.panicked)
	}
	n := copy(p, c.unread)
	c.unread = c.unread[n:]
	if len(c.unread) > 0 {
		return n, nil
	}
	return n, c.err
}
