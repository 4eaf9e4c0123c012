package bundle

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/therootcompany/xz"

	"github.com/kubelog/kubelog/internal/scan/packing"
	"github.com/kubelog/kubelog/logfile/internal/gcloudyaml"
)

// A content is a file with its compression taken off: text, or an archive.
type content struct {
	*bufio.Reader
	packing packing.Kind // packing.None, packing.Tar or packing.Zip
	layers  int          // of compression, and one for gcloud's YAML, which is turned into JSON
	closers []io.Closer
}

func (c *content) Close() error { return closeAll(c.closers) }

func closeAll(closers []io.Closer) (err error) {
	for _, c := range closers {
		err = errors.Join(err, c.Close())
	}
	return err
}

// unpack takes all compression off r, which is depth layers deep already. What
// comes out of each layer goes through limit.
func unpack(r io.Reader, depth int, limit func(io.Reader) io.Reader) (*content, error) {
	for c := new(content); ; c.layers++ {
		c.Reader = bufio.NewReaderSize(&sticky{r: r}, 512) // enough to sniff. Each of many small files leaves it as garbage.
		c.packing = sniff(c.Reader)
		if c.packing != packing.None && depth+c.layers >= maxDepth {
			c.Close()
			return nil, errTooDeep
		}
		if c.packing == packing.None && gcloudyaml.Starts(c.Reader) {
			c.Reader = bufio.NewReader(gcloudyaml.NewReader(c.Reader))
			c.layers++
		}
		if c.packing == packing.None || c.packing == packing.Tar || c.packing == packing.Zip {
			return c, nil
		}
		stored := bufio.NewReader(c.Reader)
		inner, err := decompress(stored, c.packing)
		if err != nil {
			c.Close()
			return nil, fmt.Errorf("%s: %w", c.packing, explain(err))
		}
		c.closers = append(c.closers, inner)
		r = limit(translated{inner, func(err error) error { return explain(ignorePadding(err, stored)) }})
	}
}

func decompress(r io.Reader, p packing.Kind) (io.ReadCloser, error) {
	switch p {
	case packing.Gzip:
		return gzip.NewReader(r)
	case packing.Zstd:
		z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	case packing.Xz:
		// github.com/ulikunitz/xz is newer, but allocates any window that a file asks for.
		x, err := xz.NewReader(r, maxWindow)
		return io.NopCloser(x), err
	default:
		return io.NopCloser(bzip2.NewReader(r)), nil
	}
}

// sniff tells the packing from the first bytes. It stops waiting for them once they
// tell one or a line has ended, since a live log may say no more for hours.
func sniff(r *bufio.Reader) packing.Kind {
	var head []byte
	for len(head) < packing.HeadSize && bytes.IndexByte(head, '\n') < 0 && packing.Of(head) == packing.None {
		_, err := r.Peek(len(head) + 1)
		head, _ = r.Peek(r.Buffered())
		if err != nil {
			break // the next Read returns it again
		}
	}
	return packing.Of(head)
}

// IsPacked reports whether r starts as a file does whose text is not its bytes.
func IsPacked(r io.Reader) bool {
	head := bufio.NewReader(r)
	return sniff(head) != packing.None || gcloudyaml.Starts(head)
}

// ignorePadding returns io.EOF if a decompressor has come to the end of a stream, and failed to find
// another in the NUL bytes with which the tar of macOS and BSD fills its last block.
func ignorePadding(err error, rest *bufio.Reader) error {
	if !errors.Is(err, gzip.ErrHeader) && !errors.Is(err, zstd.ErrMagicMismatch) && err != errAfterBzip2 {
		return err
	}
	for {
		switch c, readErr := rest.ReadByte(); {
		case readErr != nil:
			return readErr
		case c != 0:
			return err
		}
	}
}

const errAfterBzip2 = bzip2.StructuralError("bad magic value in continuation file")

// explain puts a decompressor's error into words that say what to do.
func explain(err error) error {
	switch {
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded), errors.Is(err, xz.ErrMemlimit):
		return errWindow
	case err == io.ErrUnexpectedEOF, errors.Is(err, xz.ErrBuf):
		return errCut
	}
	return err
}

// A translated reader gives the errors of r as translate has them. That gets nil too.
type translated struct {
	r         io.Reader
	translate func(error) error
}

func (t translated) Read(p []byte) (int, error) {
	n, err := t.r.Read(p)
	return n, t.translate(err)
}

// A sticky reader repeats its first error, which a bufio.Reader tells only once.
type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}
