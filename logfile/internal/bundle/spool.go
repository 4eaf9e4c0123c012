package bundle

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/klauspost/compress/s2"
)

const (
	spoolMemory = 32 << 20
	pageSize    = 64 << 10
	leastPacked = 1 << 10 // a smaller text is smaller than the decompressor that it would need
)

var errNoRoom = fmt.Errorf("needs a temporary file beyond the first %d MiB; set TMPDIR to a folder with room, or unpack it first", spoolMemory>>20)

// A Spool holds bytes that cannot be read again, or only at a high price. The first
// spoolMemory of them stay in memory. The rest go to a temporary file, which has no
// name where the system allows that, so that not even a kill leaves it behind.
//
// It only grows. The zero value is ready, and it is safe for concurrent use.
type Spool struct {
	writing sync.Mutex // held throughout one Hold, whose bytes must be neighbours
	packer  *s2.Writer
	scratch [32 << 10]byte // to copy through, so that a small file leaves little garbage

	mu     sync.RWMutex
	pages  [][]byte
	file   *os.File
	linked bool // file still has its name
	size   int64
}

// Held is text in a Spool.
type Held struct {
	Size   int64
	stored *io.SectionReader
	err    error // with which the text ended
}

// Hold copies text, compressed if it has leastPacked bytes. An error from reading it is kept
// for the readers of the copy; the one returned means that there is no room.
func (s *Spool) Hold(text io.Reader) (*Held, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	start := s.size
	src := &sticky{r: text}
	size, err := s.write(src)
	return &Held{Size: size, stored: io.NewSectionReader(s, start, s.size-start), err: src.err}, err
}

// write returns the errors of writing only, as src keeps its own.
func (s *Spool) write(src *sticky) (size int64, err error) {
	n, _ := io.ReadFull(src, s.scratch[:leastPacked])
	if n < leastPacked {
		_, err = spoolWriter{s}.Write(s.scratch[:n])
		return int64(n), err
	}
	if s.packer == nil {
		s.packer = s2.NewWriter(nil, s2.WriterBlockSize(pageSize), s2.WriterConcurrency(1))
	}
	s.packer.Reset(spoolWriter{s})
	// Close repeats the packer's error. Its ReadFrom is hidden, as that would mix the two.
	_, _ = s.packer.Write(s.scratch[:n])
	size, _ = io.CopyBuffer(struct{ io.Writer }{s.packer}, src, s.scratch[:])
	return int64(n) + size, s.packer.Close()
}

// Open returns the text.
func (h *Held) Open() io.Reader {
	var text io.Reader = io.NewSectionReader(h.stored, 0, h.stored.Size())
	if h.Size >= leastPacked {
		text = s2.NewReader(text, s2.ReaderMaxBlockSize(pageSize), s2.ReaderAllocBlock(int(min(h.Size, pageSize))))
	}
	return io.MultiReader(text, &sticky{err: h.err})
}

// holdRaw copies r as it is.
func (s *Spool) holdRaw(r io.Reader) (*io.SectionReader, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	start := s.size
	n, err := io.Copy(spoolWriter{s}, r)
	return io.NewSectionReader(s, start, n), err
}

type spoolWriter struct{ *Spool }

func (s spoolWriter) Write(p []byte) (written int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for written < len(p) && s.size < spoolMemory {
		if s.size%pageSize == 0 {
			s.pages = append(s.pages, make([]byte, pageSize))
		}
		n := copy(s.pages[s.size/pageSize][s.size%pageSize:], p[written:])
		written += n
		s.size += int64(n)
	}
	if written == len(p) {
		return written, nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "kubelog-spool-")
		if err != nil {
			return written, fmt.Errorf("%w: %w", errNoRoom, err)
		}
		s.linked = os.Remove(s.file.Name()) != nil
	}
	n, err := s.file.WriteAt(p[written:], s.size-spoolMemory)
	s.size += int64(n)
	if err != nil {
		err = fmt.Errorf("%w: %w", errNoRoom, err)
	}
	return written + n, err
}

// ReadAt reads bytes that have been written.
func (s *Spool) ReadAt(p []byte, offset int64) (n int, err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if offset >= s.size {
		return 0, os.ErrClosed
	}
	for n < len(p) && offset < spoolMemory {
		copied := copy(p[n:], s.pages[offset/pageSize][offset%pageSize:])
		n += copied
		offset += int64(copied)
	}
	if n == len(p) {
		return n, nil
	}
	fromFile, err := s.file.ReadAt(p[n:], offset-spoolMemory)
	return n + fromFile, err
}

// Close drops all that s holds.
func (s *Spool) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := s.file
	s.pages = nil
	s.file = nil
	s.size = 0
	if file == nil {
		return nil
	}
	err := file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(file.Name()))
	}
	return err
}

// A recording keeps what is written to it, most of it in a Spool if that is much.
type recording struct {
	spool  *Spool
	pieces []*Held
	recent bytes.Buffer
	err    error // there was no room, so it is incomplete
}

// reset empties r, and keeps its memory for the next file.
func (r *recording) reset(spool *Spool) {
	r.recent.Reset()
	*r = recording{spool: spool, recent: r.recent}
}

func (r *recording) Write(p []byte) (int, error) {
	const mostInMemory = 4 << 20
	r.recent.Write(p)
	if r.recent.Len() > mostInMemory {
		held, err := r.spool.Hold(&r.recent)
		r.pieces = append(r.pieces, held)
		r.err = cmp.Or(r.err, err)
		r.recent.Reset()
	}
	return len(p), nil
}

// followedBy returns all that has been written, and then rest.
func (r *recording) followedBy(rest io.Reader) io.Reader {
	var all []io.Reader
	for _, piece := range r.pieces {
		all = append(all, piece.Open())
	}
	return io.MultiReader(append(all, &r.recent, rest)...)
}
