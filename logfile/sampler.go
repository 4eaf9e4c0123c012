package logfile

import (
	"bytes"
	"io"
	"slices"

	"github.com/kubelog/kubelog/logfile/internal/bundle"
)

const sampleSpacing, sampleSize = 256 << 10, 8 << 10

// A sampler divides a text into stretches of sampleSpacing bytes, which it numbers from 0. It gives all lines of the
// first stretch and of those in whole. Of each other stretch it gives only the lines at its end.
type sampler struct {
	whole map[int]bool

	text io.Reader
	// file is the text too, and size its size, if what lies between the samples can be left unread.
	file io.ReaderAt
	size int64

	offset  int64 // of the next stretch
	stretch []byte
	sample  []byte // what is left to give
	ended   bool

	given  int64   // how many bytes Read has returned
	starts []int64 // the offset of each stretch's sample in what it has given
}

// of starts s on the text of a file.
func (s *sampler) of(text io.Reader, file *bundle.File, whole map[int]bool) io.Reader {
	*s = sampler{whole: whole, text: text, size: file.Size, stretch: make([]byte, sampleSpacing)}
	if file.Seekable() {
		s.file = text.(io.ReaderAt)
	}
	return s
}

// stretchAt returns the number of the stretch that an offset in what s has given is from.
func (s *sampler) stretchAt(offset int64) int {
	next, _ := slices.BinarySearch(s.starts, offset+1)
	return next - 1
}

func (s *sampler) Read(p []byte) (int, error) {
	for len(s.sample) == 0 && !s.ended {
		s.advance()
	}
	if len(s.sample) == 0 {
		return 0, io.EOF
	}
	n := copy(p, s.sample)
	s.sample = s.sample[n:]
	s.given += int64(n)
	return n, nil
}

// advance takes any error for the end, and leaves it for the reading to report.
func (s *sampler) advance() {
	isFirst, size := s.offset == 0, sampleSize
	if s.whole[len(s.starts)] {
		size = sampleSpacing
	}
	from := s.offset
	s.offset += sampleSpacing
	var n int
	var err error
	if s.file == nil || isFirst {
		n, err = io.ReadFull(s.text, s.stretch)
	} else {
		n, err = s.file.ReadAt(s.stretch[:size], max(from, min(s.offset, s.size)-int64(size)))
	}
	s.ended = err != nil || (s.file != nil && s.offset >= s.size)
	if n > 0 {
		s.starts = append(s.starts, s.given)
	}
	s.sample = s.stretch[:n]
	if !s.ended {
		s.sample = s.sample[:bytes.LastIndexByte(s.sample, '\n')+1]
	}
	if !isFirst {
		_, s.sample, _ = bytes.Cut(s.sample[max(len(s.sample)-size, 0):], []byte{'\n'})
	}
}
