package input

import (
	"context"
	"io"
	"time"

	"github.com/kubelog/kubelog"
)

// A Live is a source for a [kubelog.Reader] that never keeps it waiting for long.
//
// It returns [kubelog.ErrIdle] each time that it has waited for one tick in all,
// in one piece or in many. Time that its caller spends elsewhere does not count,
// so a slow consumer sees the same events as a fast one.
type Live struct {
	ctx        context.Context
	tick, left time.Duration
	beforeWait func() error
	chunks     chan chunk
	chunk      chunk
}

type chunk struct {
	bytes []byte
	err   error
}

// NewLive starts to read src, until that ends or ctx is done. Read calls
// beforeWait whenever there is nothing to return yet.
func NewLive(ctx context.Context, src io.Reader, tick time.Duration, beforeWait func() error) *Live {
	l := &Live{ctx: ctx, tick: tick, left: tick, beforeWait: beforeWait, chunks: make(chan chunk, 1)}
	go l.fetch(src)
	return l
}

func (l *Live) fetch(src io.Reader) {
	var buffers [3][64 << 10]byte // one being read, one in the channel, one being filled
	for i := 0; ; i = (i + 1) % len(buffers) {
		n, err := src.Read(buffers[i][:])
		select {
		case l.chunks <- chunk{buffers[i][:n], err}:
		case <-l.ctx.Done():
			return
		}
		if err != nil {
			return
		}
	}
}

func (l *Live) Read(p []byte) (int, error) {
	for len(l.chunk.bytes) == 0 {
		if l.chunk.err != nil {
			return 0, l.chunk.err
		}
		select {
		case l.chunk = <-l.chunks:
		default:
			if err := l.wait(); err != nil {
				return 0, err
			}
		}
	}
	n := copy(p, l.chunk.bytes)
	l.chunk.bytes = l.chunk.bytes[n:]
	return n, nil
}

func (l *Live) wait() error {
	if err := l.beforeWait(); err != nil {
		return err
	}
	start, timer := time.Now(), time.NewTimer(l.left)
	defer timer.Stop()
	select {
	case l.chunk = <-l.chunks:
		l.left -= time.Since(start)
		return nil
	case <-timer.C:
		l.left = l.tick
		return kubelog.ErrIdle
	case <-l.ctx.Done():
		return io.EOF
	}
}
