package input

import (
	"bytes"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/zstd"
)

// What a bundle may ask for. Real ones stay far below.
const (
	maxDepth  = 8       // layers of packing: a .gz in a .tar.gz has three
	maxFiles  = 200_000 // in all bundles together
	maxWindow = 128 << 20
	maxHeld   = 96 << 20 // bytes of bundles in memory

	// A file may expand to freeBytes and maxRatio times its size.
	freeBytes = 1 << 30
	maxRatio  = 200
)

var (
	errTooDeep  = fmt.Errorf("packed more than %d layers deep; unpack the outer ones first", maxDepth)
	errTooMany  = fmt.Errorf("more than %d files in bundles; unpack the ones that matter", maxFiles)
	errTooLarge = fmt.Errorf("expands to more than %d GiB and %d times its size; if it really is a log, unpack it first", freeBytes>>30, maxRatio)
	errNoRoom   = fmt.Errorf("a bundle on a pipe, or a zip inside another, is held in memory, and this one needs more than %d MiB; save it to a file and name that", maxHeld>>20)
)

// A budget limits how far one file on disk expands, with all that is inside it.
// Finding the logs and reading them are counted apart.
type budget struct{ stored, found, read atomic.Int64 }

func (b *budget) finding(r io.Reader) io.Reader { return limited{r, &b.found, &b.stored} }
func (b *budget) reading(r io.Reader) io.Reader { return limited{r, &b.read, &b.stored} }

// unlimited is for going again over what has been counted.
func unlimited(r io.Reader) io.Reader { return r }

type limited struct {
	r             io.Reader
	spent, stored *atomic.Int64
}

func (l limited) Read(p []byte) (int, error) {
	if l.spent.Load() > freeBytes+maxRatio*l.stored.Load() {
		return 0, errTooLarge
	}
	return counter{l.r, l.spent}.Read(p)
}

// A counter adds up the bytes that pass.
type counter struct {
	r io.Reader
	n *atomic.Int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	c.n.Add(int64(n))
	return n, err
}

// memory holds what cannot be read again, or only at a high price.
type memory struct {
	used    int
	encoder *zstd.Encoder
}

// hold returns all of r, or as much as it gave before an error.
func (m *memory) hold(r io.Reader) ([]byte, error) {
	held := room{memory: m}
	_, err := io.Copy(&held, r)
	return held.bytes, err
}

// holdCompressed moves f, whose bytes are in r, to memory.
func (m *memory) holdCompressed(f *file, r io.Reader) (err error) {
	if m.encoder == nil {
		m.encoder, err = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(256<<10))
		if err != nil {
			return err
		}
	}
	held := room{memory: m}
	m.encoder.Reset(&held)
	_, err = io.Copy(m.encoder, r)
	if closeErr := m.encoder.Close(); err == nil {
		err = closeErr
	}
	f.size, f.pipe = int64(len(held.bytes)), false
	f.open = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(held.bytes)), nil }
	return err
}

// A room is a buffer that counts against maxHeld.
type room struct {
	memory *memory
	bytes  []byte
}

func (r *room) Write(p []byte) (int, error) {
	if r.memory.used+len(p) > maxHeld {
		return 0, errNoRoom
	}
	r.memory.used += len(p)
	r.bytes = append(r.bytes, p...)
	return len(p), nil
}
