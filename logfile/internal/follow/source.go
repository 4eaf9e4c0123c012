package follow

import (
	"errors"
	"io"

	"github.com/kubelog/kubelog"
)

// A source gives the Reader of a pass the bytes of a copy, up to the size that it was measured at.
//
// Only the end of a text that is complete is an io.EOF to the Reader. At any other end the source
// first pauses, until the Reader has returned all that counts as complete. Then it takes a
// checkpoint, and from there on the events are only held.
type source struct {
	copy       *textCopy
	closing    closing
	checkpoint func() kubelog.Checkpoint // of the Reader
	offset     int64

	resuming bool
	pauses   int // since the last event
	// mayHaveClosed is set once there have been enough pauses to close a record.
	mayHaveClosed bool

	holding    bool
	beforeHeld kubelog.Checkpoint

	rewritten bool  // the file no longer has the text
	err       error // with which reading it has failed
}

func (s *source) resume(r *kubelog.Reader, c kubelog.Checkpoint) error {
	s.resuming = true
	defer func() { s.resuming = false }()
	return r.Resume(s, c)
}

func (s *source) Read(buf []byte) (int, error) {
	rest := s.copy.size() - s.offset
	if rest <= 0 {
		return 0, s.atEnd()
	}
	n, err := s.copy.content.ReadAt(buf[:min(int64(len(buf)), rest)], s.offset)
	switch {
	case !s.copy.isIntact(): // asked after reading, since these may be the bytes of the next text already
		s.rewritten = true
	case n == 0:
		s.err = err
	default:
		s.offset += int64(n)
		return n, nil
	}
	s.hold()
	if s.resuming && s.err != nil {
		return 0, s.err
	}
	return 0, io.EOF
}

func (s *source) atEnd() error {
	// One pause ends a lookahead. It takes two more for the Reader to close a quiet record.
	wanted := 1
	if s.closing == closeRecords {
		wanted = 3
	}
	switch {
	case s.closing >= closeAll:
		return io.EOF
	case s.resuming:
		return kubelog.ErrIdle
	case s.pauses < wanted:
		s.pauses++
		s.mayHaveClosed = s.mayHaveClosed || s.pauses > 1
		return kubelog.ErrIdle
	}
	s.hold()
	return io.EOF
}

func (s *source) hold() {
	if !s.resuming && !s.holding {
		s.beforeHeld = s.checkpoint()
		s.holding = true
	}
}

func (s *source) Seek(offset int64, whence int) (int64, error) {
	switch whence {
	case io.SeekStart:
		s.offset = offset
	case io.SeekCurrent:
		s.offset += offset
	default:
		return s.offset, errors.ErrUnsupported
	}
	return s.offset, nil
}
