package logfile

import (
	"bytes"
	"hash/crc64"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// A track is a text that is followed. It is known by its content, since rotation may rename,
// copy or compress it, also while nobody follows.
type track struct {
	log        *Log
	copies     []*textCopy // the first is read; none while the text is being looked for
	head, tail sample      // of the start, and of the furthest part that has been seen
	ignored    bool        // it was rotated out before following began, or cannot be read any further

	checkpoint kubelog.Checkpoint
	time       time.Time // of the last event that had one
	yielded    int64     // the text before this offset has been, but for held
	linesEnd   int64     // as far as a pass has let the Reader go before its checkpoint
	size       int64     // the most that it is known to have had

	// held is the records after the checkpoint that could still get another line. The
	// next pass reads them again, so these are only for when there is none.
	held      []*kubelog.Event
	heldSince time.Time
	unread    bool // a pass would find something new
	mayBeCopy bool // it is being adopted from a retired file, whose original may come next
	restored  bool // it is from the state file, and has had no copy yet
	finished  bool // its writer had moved on, and all was read
}

// add makes c a copy of t: a spare one, if it is retired and t has another.
func (t *track) add(c *textCopy, retired bool) {
	t.restored = false
	if retired && len(t.copies) > 0 {
		t.copies = append(t.copies, c)
		return
	}
	t.copies = slices.Insert(t.copies, 0, c)
	t.unread = !t.finished || !c.file.packed
}

func (t *track) readable() bool { return len(t.copies) > 0 && !t.ignored }

// holdsLines reports whether more is held than a line that has no end yet.
func (t *track) holdsLines() bool { return len(t.held) > 0 && t.held[0].Offset < t.linesEnd }

// A followedFile is a file on disk, which holds one text or, if it is a bundle, several.
type followedFile struct {
	watch.Status
	fromStart bool // it was there when following began
	isPending bool
	lookAfter time.Time // when it may be surveyed again, having been no log so far
	hopeless  int64     // the size at which it was no log, or 0
	packed    bool
}

// A textCopy is a track's text in one file.
type textCopy struct {
	file  *followedFile
	text  bundle.Text
	log   *Log // as surveyed under this name
	short bool // it lacks the end of what the track has seen
}

// rest frees a decompressor until the text is next read.
func (c *textCopy) rest() {
	if c.file.packed {
		c.text.Close()
	}
}

// A sample tells whether another text has the same bytes at one place.
type sample struct {
	Offset int64  `json:"offset"`
	Size   int    `json:"size"`
	Sum    uint64 `json:"crc64,string"`
	bytes  []byte // nil if it is from the state file
}

const sampleSize = 1 << 10

var sampleTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(crc64.ECMA) })

func (s *sample) valid() bool { return s.Offset >= 0 && s.Size >= 0 && s.Size <= sampleSize }
func (s *sample) end() int64  { return s.Offset + int64(s.Size) }

func newSample(offset int64, text []byte) sample {
	return sample{offset, len(text), crc64.Checksum(text, sampleTable()), bytes.Clone(text)}
}

// takeSample samples up to sampleSize bytes of text.
func takeSample(text io.ReaderAt, offset int64) sample {
	var buf [sampleSize]byte
	n, _ := text.ReadAt(buf[:], offset) // what cannot be read matches nothing
	return newSample(offset, buf[:n])
}

// A likeness is how much of a sample a text has.
type likeness int

const (
	differs likeness = iota
	endsEarly
	same
)

func (s *sample) compare(text io.ReaderAt) likeness {
	var buf [sampleSize]byte
	n, _ := text.ReadAt(buf[:s.Size], s.Offset)
	switch {
	case n == s.Size && crc64.Checksum(buf[:n], sampleTable()) == s.Sum:
		return same
	case n == s.Size, s.bytes != nil && !bytes.HasPrefix(s.bytes, buf[:n]):
		return differs
	}
	return endsEarly
}

// compare tells whether c has all of the text that t has seen, or a start of it.
func (t *track) compare(c *textCopy) likeness {
	defer c.rest()
	head := t.head.compare(c.text)
	if head == endsEarly && t.head.bytes == nil {
		return differs // for all that can be told
	}
	if head != same {
		return head
	}
	return t.tail.compare(c.text)
}

// noteSize takes in that the first copy, which is plain and has just been compared, is so long.
func (t *track) noteSize(size int64) {
	if size <= t.tail.end() {
		return
	}
	text := t.copies[0].text
	head := takeSample(text, 0)
	tail := takeSample(text, max(size-sampleSize, 0))
	if t.compare(t.copies[0]) == same && tail.end() >= size { // or else it was truncated in between
		t.head = head
		t.tail = tail
		t.size = max(t.size, tail.end())
		t.unread = true
	}
}
