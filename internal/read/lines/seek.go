package lines

import (
	"bytes"
	"hash/crc32"
	"io"

	"github.com/kubelog/kubelog/internal/read/codec"
)

// A Sample stands for some bytes of a stream, to know that stream again.
type Sample struct {
	Offset int64
	length int
	sum    uint32
}

const (
	headSize   = 4 << 10 // of the Sample at the start of a stream, and the most of any
	sampleSize = 1 << 10 // of the others
)

func sampleOf(b []byte, offset int64) Sample { return Sample{offset, len(b), crc32.ChecksumIEEE(b)} }

// Code writes or reads s.
func (s *Sample) Code(to *codec.Codec) {
	codec.Int(to, &s.Offset)
	codec.Int(to, &s.length)
	codec.Int(to, &s.sum)
	to.Require(s.Offset >= 0 && 0 <= s.length && s.length <= headSize)
}

// Head returns a Sample of the start of the stream, as far as that has been read.
func (s *Splitter) Head() Sample { return s.head }

// extend adds to a Sample of the start of a stream the bytes that have just been read, from offset on.
func (s *Sample) extend(b []byte, offset int64) {
	if offset == int64(s.length) && offset < headSize {
		b = b[:min(len(b), headSize-s.length)]
		s.sum = crc32.Update(s.sum, crc32.IEEETable, b)
		s.length += len(b)
	}
}

// SampleNear returns a Sample around offset. If the buffer has moved on from there, it is
// of the last bytes that left it.
func (s *Splitter) SampleNear(offset int64) Sample {
	text := s.buf
	if s.unterminated {
		text = text[:len(text)-1]
	}
	at := offset - s.origin
	if s.gapped || at < int64(s.kept) || at >= int64(len(text)) {
		return s.passed
	}
	from := max(int(at)-sampleSize/2, 0)
	return sampleOf(text[from:min(from+sampleSize, len(text))], s.origin+int64(from))
}

// Holds reports whether the stream has the bytes that sample stands for. It leaves s anywhere.
func (s *Splitter) Holds(sample Sample, pause error) (bool, error) {
	if sample.length == 0 {
		return true, nil
	}
	if err := s.MoveTo(sample.Offset, pause); err != nil {
		return false, err
	}
	for len(s.buf)-s.pos < sample.length && s.err == nil {
		if paused := s.Fill(pause); paused {
			break
		}
	}
	text := s.buf[s.pos:]
	if s.unterminated {
		text = text[:max(len(text)-1, 0)]
	}
	if len(text) < sample.length {
		return false, s.failure()
	}
	return sampleOf(text[:sample.length], sample.Offset) == sample, nil
}

func (s *Splitter) failure() error {
	if s.err == io.EOF {
		return nil
	}
	return s.err
}

// Seeks reports whether the stream is known to be one in which MoveTo need not read.
func (s *Splitter) Seeks() bool { return s.src.isVerbatim() }

// MoveTo makes the next line start at offset, or at the end of a stream that is shorter. The
// source must be an io.Seeker. Unless s Seeks, it reads the stream again from its start.
func (s *Splitter) MoveTo(offset int64, pause error) error {
	if s.Seeks() {
		return s.seek(offset)
	}
	s.src.reset(s.src.r)
	if err := s.seek(0); err != nil {
		return err
	}
	for paused := false; s.End() < offset && s.err == nil && !paused; {
		if s.Seeks() {
			return s.seek(offset)
		}
		s.skip(len(s.buf))
		paused = s.Fill(pause)
	}
	s.skip(int(min(offset-s.origin, int64(len(s.buf)))))
	return s.failure()
}

func (s *Splitter) seek(offset int64) error {
	s.empty(offset)
	_, err := s.src.r.(io.Seeker).Seek(offset, io.SeekStart)
	return err
}

// SkipLine drops the rest of the line that MoveTo has moved into, however long that is.
func (s *Splitter) SkipLine(pause error) error {
	for paused := false; ; paused = s.Fill(pause) {
		if n := bytes.IndexByte(s.buf[s.pos:], '\n'); n >= 0 {
			s.skip(s.pos + n + 1)
			return nil
		}
		s.skip(len(s.buf))
		if paused {
			return pause
		}
		if s.err != nil {
			return s.failure()
		}
	}
}

// skip moves to a place in a buffer that has no index yet.
func (s *Splitter) skip(pos int) {
	s.pos = pos
	s.indexed = pos
}

// Length returns the length of a stream that has ended, and otherwise 0.
func (s *Splitter) Length() int64 {
	switch {
	case s.err == nil:
		return 0
	case s.unterminated:
		return s.End() - 1
	}
	return s.End()
}

// EndsInsideLine reports whether the last line of the stream had no "\n", and has been taken.
func (s *Splitter) EndsInsideLine() bool { return s.unterminated && s.pos == len(s.buf) }

// Before returns the part of the next line that lies before offset, if the line gets there.
func (s *Splitter) Before(offset int64) (part []byte, ok bool) {
	n := offset - s.Offset()
	if n <= 0 || n > int64(len(s.buf)-s.pos) || s.dropped > 0 {
		return nil, false
	}
	part = s.buf[s.pos : s.pos+int(n)]
	return part, bytes.IndexByte(part, '\n') < 0
}

// TakePart takes what Before has returned. The rest of its line is then the next.
func (s *Splitter) TakePart(part []byte) {
	s.pos += len(part)
	s.indexed = max(s.indexed, s.pos)
}
