package input

import (
	"bytes"
	"context"
	"io"
	"os"
	"time"
)

// A Tail reads a file that is still being written. At the end it waits for more,
// and it returns io.EOF only once the file has been rotated: open the path again
// to read on.
type Tail struct {
	ctx    context.Context
	file   *os.File
	poll   time.Duration
	offset int64
	last   []byte // the bytes before offset
}

// OpenTail opens path, to be looked at every poll until ctx is done.
func OpenTail(ctx context.Context, path string, poll time.Duration) (*Tail, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Tail{ctx: ctx, file: file, poll: poll}, nil
}

func (t *Tail) Read(p []byte) (int, error) {
	for !t.truncated() {
		// Asked before reading, so that the old file's last lines are not missed.
		replaced := t.replaced()
		n, err := t.file.ReadAt(p, t.offset)
		if n > 0 {
			const remembered = 256
			t.offset += int64(n)
			t.last = append(t.last[:0], p[max(0, n-remembered):n]...)
			return n, nil
		}
		if err != io.EOF || replaced {
			return 0, err
		}
		select {
		case <-time.After(t.poll):
		case <-t.ctx.Done():
			return 0, io.EOF
		}
	}
	return 0, io.EOF
}

// Close closes the file.
func (t *Tail) Close() error { return t.file.Close() }

// truncated goes by content, since the file may have grown back past offset.
func (t *Tail) truncated() bool {
	now := make([]byte, len(t.last))
	n, err := t.file.ReadAt(now, t.offset-int64(len(now)))
	return (err == nil || err == io.EOF) && !bytes.Equal(now[:n], t.last)
}

// replaced reports whether the writer has moved on to a new file at the path.
// While that is empty, it may still be writing to the old one.
func (t *Tail) replaced() bool {
	old, err := t.file.Stat()
	if err != nil {
		return false
	}
	now, err := os.Stat(t.file.Name())
	return err == nil && !os.SameFile(old, now) && now.Size() > 0
}
