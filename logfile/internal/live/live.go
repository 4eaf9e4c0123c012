// Package live reads a stream on a goroutine of its own, so that the wait for it can
// be ended, timed, or spent on other work.
package live

import (
	"context"
	"io"
	"time"

	"github.com/kubelog/kubelog"
)

const (
	// pause is longer than a busy pipe stays empty, and shorter than a person notices.
	pause = 10 * time.Millisecond
	// patience is the silence after which a stream counts as live. Shorter ones happen
	// to any pipe on a busy machine, and must not change its events.
	patience = 1500 * time.Millisecond
	// tick is how long a live stream is waited for in all from one kubelog.ErrIdle to the next. So one
	// sender's open record does not hold up the others of a busy stream.
	tick = 500 * time.Millisecond
	// trickle bounds the wait for a stream that is never silent for long, but takes
	// this much waiting to give enough bytes to fill a lookahead. With two ticks, it
	// is less than the time for which an etcdlog.Joiner waits.
	trickle = 3 * time.Second
	enough  = 1 << 20
)

// A Reader is a source for a [kubelog.Reader]. Only time spent waiting in Read counts,
// so a slow consumer sees the same events as a fast one.
type Reader struct {
	ctx     context.Context
	stop    context.CancelFunc
	onPause func() error
	chunks  chan chunk
	chunk   chunk
	started bool // some bytes have come. A silence before them must not cost them their lookahead

	silence     time.Duration // that makes the next ErrIdle,
	waiting     time.Duration // and the sinceEnough that does
	sincePause  time.Duration
	sinceEnough time.Duration
	bytes       int // during sinceEnough
}

type chunk struct {
	bytes []byte
	err   error
}

// NewReader starts to read src, and closes it when that has ended.
//
// With an onPause, the Reader does not keep its caller waiting for long after the first bytes: it returns
// kubelog.ErrIdle while src is silent, and calls onPause whenever it has waited for
// 10 ms in all.
func NewReader(ctx context.Context, src io.ReadCloser, onPause func() error) *Reader {
	r := &Reader{onPause: onPause, chunks: make(chan chunk, 1), silence: patience, waiting: trickle}
	r.ctx, r.stop = context.WithCancel(ctx)
	go r.fetch(src)
	return r
}

// Close ends the goroutine, as soon as the Read that it may be blocked in returns.
func (r *Reader) Close() error {
	r.stop()
	return nil
}

func (r *Reader) fetch(src io.ReadCloser) {
	defer src.Close()
	buffers := new([3][64 << 10]byte) // one being read, one in the channel, one being filled
	for i := 0; ; i = (i + 1) % len(buffers) {
		n, err := src.Read(buffers[i][:])
		select {
		case r.chunks <- chunk{buffers[i][:n], err}:
		case <-r.ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
}

func (r *Reader) Read(p []byte) (int, error) {
	for len(r.chunk.bytes) == 0 {
		if r.chunk.err != nil {
			return 0, r.chunk.err
		}
		select {
		case r.chunk = <-r.chunks:
		default:
			if err := r.wait(); err != nil {
				return 0, err
			}
		}
	}
	n := copy(p, r.chunk.bytes)
	r.chunk.bytes = r.chunk.bytes[n:]
	r.bytes += n
	r.started = true
	if r.bytes >= enough {
		r.bytes = 0
		r.sinceEnough = 0
	}
	return n, nil
}

// wait gets the next chunk, or returns why not.
func (r *Reader) wait() error {
	if r.onPause == nil || !r.started {
		r.receive(time.Hour)
		r.sinceEnough = 0
		return nil
	}
	if r.receive(pause - r.sincePause) {
		return nil
	}
	r.sincePause = 0
	if err := r.onPause(); err != nil {
		return err
	}
	arrived := r.receive(min(r.silence, r.waiting-r.sinceEnough))
	r.sincePause = 0
	if arrived {
		return nil
	}
	r.silence = tick
	r.waiting = tick
	r.bytes = 0
	r.sinceEnough = 0
	return kubelog.ErrIdle
}

// receive waits for a chunk, and reports whether one came in time.
func (r *Reader) receive(limit time.Duration) (arrived bool) {
	start := time.Now()
	timer := time.NewTimer(limit)
	defer timer.Stop()
	select {
	case r.chunk = <-r.chunks:
		arrived = true
	case <-r.ctx.Done():
		r.chunk.err = r.ctx.Err()
		arrived = true
	case <-timer.C:
	}
	waited := min(time.Since(start), max(limit, 0)) // the rest was the scheduler's
	r.sincePause += waited
	r.sinceEnough += waited
	return arrived
}
