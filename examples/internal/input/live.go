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
	waited     time.Duration // since onPause
	onPause    func() error
	chunks     chan chunk
	chunk      chunk
}

type chunk struct {
	bytes []byte
	err   error
}

// pause is longer than a busy pipe stays empty, and shorter than a person notices.
const pause = 10 * time.Millisecond

// NewLive starts to read src, until that ends or ctx is done. Read calls onPause
// when it has waited for 10 ms in all, before it waits on.
func NewLive(ctx context.Context, src io.Reader, tick time.Duration, onPause func() error) *Live {
	l := &Live{ctx: ctx, tick: tick, left: tick, onPause: onPause, chunks: make(chan chunk, 1)}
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
	left := l.left
	if l.receive(min(pause-l.waited, left)) {
		l.waited += left - l.left
		return nil
	}
	l.waited = 0
	if err := l.onPause(); err != nil || l.receive(l.left) {
		return err
	}
	l.left = l.tick
	return kubelog.ErrIdle
}

// receive waits for a chunk, and reports whether one came in time.
func (l *Live) receive(limit time.Duration) bool {
	start, timer := time.Now(), time.NewTimer(limit)
	defer timer.Stop()
	defer func() { l.left -= time.Since(start) }()
	select {
	case l.chunk = <-l.chunks:
	case <-l.ctx.Done():
		l.chunk.err = io.EOF
	case <-timer.C:
		return false
	}
	return true
}
