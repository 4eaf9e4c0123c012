package logfile

import (
	"context"
	"io"
	"runtime"

	"github.com/kubelog/kubelog/logfile/internal/live"
)

// Live makes a source for a kubelog.Reader of a stream that pauses, such as the log of a pod that
// client-go follows. It returns kubelog.ErrIdle while the stream is silent, so the last record
// comes about a second after it was written, and not only with the next one. At the start of the stream,
// that can take up to 4 s, since the Reader may wait for a line that tells the year. A line
// that lacks its newline waits for that.
//
// When ctx ends, the Reader returns the records that it holds, and then the error of ctx. Closing the
// stream is left to the caller. For several streams, or for an etcdlog.Joiner, use [Streams].
func Live(ctx context.Context, stream io.Reader) io.Reader {
	s := &liveSource{reader: live.NewReader(ctx, io.NopCloser(stream), func() error { return nil })}
	runtime.AddCleanup(s, func(r *live.Reader) { r.Close() }, s.reader) // for a ctx that never ends
	return s
}

type liveSource struct{ reader *live.Reader }

// ReturnsIdle tells a kubelog.Reader that it can look ahead without a limit of its own.
func (*liveSource) ReturnsIdle() {}

func (s *liveSource) Read(p []byte) (int, error) {
	defer runtime.KeepAlive(s)
	return s.reader.Read(p)
}
