package bundle

import (
	"fmt"
	"io"
	"sync/atomic"
)

// What a bundle may ask for. Real ones stay far below.
const (
	maxDepth  = 8       // layers of packing: a .gz in a .tar.gz has three
	maxFiles  = 200_000 // in all bundles together
	maxWindow = 128 << 20

	// A file may expand to freeBytes and maxRatio times its size.
	freeBytes = 1 << 30
	maxRatio  = 200
)

var (
	errTooDeep  = fmt.Errorf("packed more than %d layers deep; unpack the outer ones first", maxDepth)
	errTooMany  = fmt.Errorf("more than %d files in bundles; unpack the ones that matter", maxFiles)
	errTooLarge = fmt.Errorf("expands to more than %d GiB and %d times its size; if it really is a log, unpack it first", freeBytes>>30, maxRatio)
	errWindow   = fmt.Errorf("compressed with a window over the limit of %d MiB; unpack it first", maxWindow>>20)
	errCut      = fmt.Errorf("cut off: %w", io.ErrUnexpectedEOF)
)

// A budget limits how far one file on disk expands, with all that is inside it.
// Finding the logs and reading them are counted apart.
type budget struct{ stored, found, read atomic.Int64 }

func (b *budget) finding(r io.Reader) io.Reader { return limited{r, &b.found, &b.stored} }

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

// unlimited is for going again over what has been counted.
func unlimited(r io.Reader) io.Reader { return r }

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
