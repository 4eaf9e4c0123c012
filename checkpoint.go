package kubelog

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"strconv"

	"github.com/kubelog/kubelog/internal/read/clock"
	"github.com/kubelog/kubelog/internal/read/codec"
	"github.com/kubelog/kubelog/internal/read/join"
	"github.com/kubelog/kubelog/internal/read/lines"
)

// A Checkpoint is a place between two events of a source, with all that a Reader had
// learned up to there. [Reader.Resume] goes on from it, in this process or a later one.
//
// It holds the names of senders and their prefixes, and no other text of the log. It never
// changes, and the zero Checkpoint is the start of any source.
type Checkpoint struct {
	_       struct{}
	encoded string // a place, and then a clock.Clock, in the current version
}

// A place is the part of a Checkpoint that says where it is.
type place struct {
	head, near lines.Sample // of the source, at its start and about here
	bookmark   join.Bookmark
	brokenAt   int64 // see Reader
	endedAt    int64 // the length of the source, if the Reader had come to its end, or else 0
	foreseen   int64 // see lookahead
	order      order // as it was at the bookmark's restart
}

func (p *place) code(to *codec.Codec) {
	p.head.Code(to)
	p.near.Code(to)
	p.bookmark.Code(to)
	codec.Int(to, &p.brokenAt)
	codec.Int(to, &p.foreseen)
	codec.Int(to, &p.order)
	to.Require(p.order <= newestFirst)
	if to.Version >= 2 {
		codec.Int(to, &p.endedAt)
	}
}

func encodeCheckpoint(p *place, learned *clock.Clock) Checkpoint {
	to := codec.Writing(make([]byte, 0, 256))
	to.Version = checkpointVersion
	p.code(to)
	learned.Code(to)
	return Checkpoint{encoded: string(to.Written())}
}

// decodeCheckpoint returns the place in encoded, and teaches its clock to one that has just
// been Reset.
func decodeCheckpoint(encoded []byte, version int, into *clock.Clock) (p place, ok bool) {
	from := codec.Reading(encoded)
	from.Version = version
	p.code(from)
	into.Code(from)
	return p, from.Complete()
}

// Checkpoint returns the place just after the event that Scan last advanced to. It takes some
// microseconds, and may also be called while Scan waits in the source's Read, from that
// same goroutine.
//
// The end of a source ends its last line and its last record. If a program is still
// writing, their rest becomes an event of its own after [Reader.Resume]. To wait for it,
// have the source return [ErrIdle] in place of io.EOF, or use logfile.Follow.
func (r *Reader) Checkpoint() Checkpoint {
	a := &r.assembler
	p := place{head: r.lines.Head(), bookmark: a.joiner.Bookmark(), brokenAt: r.brokenAt, foreseen: r.lookahead.seen}
	p.near = r.lines.SampleNear(max(p.bookmark.Popped, p.bookmark.Offset))
	p.order = r.head.order
	if p.bookmark.Offset == 0 {
		p.order = r.head.layout.order
	}
	end := r.lines.EndsInsideLine()
	if end > 0 && a.joiner.PoppedLastLine() && !r.head.carrier.Chosen() {
		p.brokenAt = end
	}
	p.endedAt = r.lines.Length()
	return encodeCheckpoint(&p, &a.clock)
}

// maxReplay is the most that Resume reads again to go on from a cut.
const maxReplay = 256 << 10

// Cut is [Reader.Checkpoint] for sharing a large file among goroutines. One Reader goes ahead
// and takes cuts, and others each Resume from one and read up to the next. Together they give
// exactly the events of an unbroken reading.
//
// Cut reports false if Resume would have to start over 256 KiB before this place, as while the
// records of several senders overlap. A later event may do, unless the [Plan] says otherwise.
func (r *Reader) Cut() (c Checkpoint, ok bool) {
	bookmark := r.assembler.joiner.Bookmark()
	if !r.lines.Seeks() || bookmark.Popped-bookmark.Offset > maxReplay {
		return Checkpoint{}, false
	}
	return r.Checkpoint(), true
}

// Resume is [Reader.Reset], but goes on from c. The events are then exactly those that an
// unbroken reading would have given, if the Decoder and the Options are the same.
//
// The source must start where the one that c was taken on did, and may have grown since.
// Lines that belonged to a record before c, but came only later, are then an event of their
// own, with an Err that wraps [ErrIdle] if it is plain that they were split off. If an export
// ended inside an entry, that entry comes again, whole.
//
// Resume reads a little at the start of src and some 32 KiB before c, or as far back as
// records overlap without a gap. UTF-16 and exports, such as a JSON array or CSV, are read
// from their start. If what it finds differs, the error wraps [ErrOtherSource]. After any
// error, Scan returns false until the next Reset or Resume.
func (r *Reader) Resume(src io.ReadSeeker, c Checkpoint) error {
	r.Reset(src)
	if err := r.resume(c); err != nil {
		return r.fail(fmt.Errorf("cannot resume: %w", err))
	}
	return nil
}

func (r *Reader) resume(c Checkpoint) error {
	if c.encoded == "" {
		return r.lines.MoveTo(0, ErrIdle)
	}
	a := &r.assembler
	p, _ := decodeCheckpoint([]byte(c.encoded), checkpointVersion, &a.clock) // UnmarshalText lets no damage in
	for _, sample := range [...]lines.Sample{p.head, p.near} {
		same, err := r.lines.Holds(sample, ErrIdle)
		if err != nil {
			return err
		}
		if !same {
			return fmt.Errorf("%w: it differs or ends after byte %d", ErrOtherSource, sample.Offset)
		}
	}
	if err := r.lines.MoveTo(p.bookmark.Offset, ErrIdle); err != nil {
		return err
	}
	if p.bookmark.Offset == 0 {
		r.resumeHead(&p)
	} else {
		r.skipHead(p.order)
	}
	r.lookahead.seen = p.foreseen
	r.brokenAt = p.brokenAt
	r.head.resumingFrom = &p
	defer func() { r.head.resumingFrom = nil }()
	return r.replay(&p.bookmark)
}

// resumeHead expects the first line of the source again.
func (r *Reader) resumeHead(p *place) {
	if p.brokenAt > 0 {
		if l := r.surveyLayout(mostHead); l.carried || l.mayBeCarried {
			p.brokenAt = 0 // the line has turned out to be the start of an entry, which comes again whole
		}
	}
	l := r.surveyLayout(r.reach())
	l.order = cmp.Or(p.order, l.order) // a vote must change its mind at the same line
	r.startHead(l)
}

// replay joins the lines from the bookmark's restart again, and drops the records that
// have been returned.
func (r *Reader) replay(b *join.Bookmark) error {
	joiner := &r.assembler.joiner
	r.assembler.number = b.Number - 1
	joiner.Replay(b)
	for ended := false; !joiner.Replayed(b); {
		switch {
		case joiner.Ready():
			joiner.Pop()
		case r.Err() != nil:
			return r.Err()
		case ended && r.head.carrier.Chosen(): // the lines of an entry that was cut have become one
			joiner.EndReplay(b)
			return nil
		case ended:
			return fmt.Errorf("%w: it ends before byte %d", ErrOtherSource, b.Popped)
		default:
			idle := r.advance()
			ended = r.err != nil || (idle && joiner.Empty())
		}
	}
	joiner.EndReplay(b)
	return nil
}

// fail ends the reading, with no further event.
func (r *Reader) fail(err error) error {
	r.assembler.joiner.Reset()
	r.err = err
	return err
}

// uncounted is the number of a line that follows an unknown number of others. Counting on
// from it never reaches 1.
const uncounted = math.MinInt64 / 2

// SkipTo goes on with the first line that starts at or after offset, without reading what
// lies between. Unlike [Reader.Cut], it is quick and not exact. lines is the number of lines
// before that one; if it is negative, Event.Line is 0 from here on.
//
// The Reader keeps what it has learned of years, zones and prefixes, so Scan once at the
// start of the file first. A year is carried over a gap of up to six months. The first
// lines may belong to a record that began before them: skip to well before the events
// that you want, and choose those by their Offset.
//
// If offsets in this source are no safe place to start, the error wraps
// [errors.ErrUnsupported] and the Reader is as it was. That is so without Seek, in
// UTF-16, in an export such as a JSON array or CSV, in a log that is newest first, and under a
// heading that names the sender. After any other error, Scan returns false.
func (r *Reader) SkipTo(offset, lines int64) error {
	a := &r.assembler
	if !canSeek(r.src) {
		return fmt.Errorf("cannot skip in a source without Seek: %w", errors.ErrUnsupported)
	}
	r.settleLayout()
	h, memory := &r.head, a.joiner.Memory()
	if (r.lines.End() > 0 && !r.lines.Seeks()) || memory.InSection() {
		return fmt.Errorf("cannot skip in UTF-16, or under a heading that names the sender: %w", errors.ErrUnsupported)
	}
	turned := h.order == newestFirst || (h.order == voting && h.vote.NewestFirst())
	if turned || h.layout.carried || h.carrier.Chosen() {
		return fmt.Errorf("cannot skip in an export, or in a log that is newest first: %w", errors.ErrUnsupported)
	}
	err := r.lines.MoveTo(max(offset-1, 0), ErrIdle)
	if err == nil && offset > 0 {
		err = r.lines.SkipLine(ErrIdle)
	}
	if err != nil {
		return r.fail(fmt.Errorf("cannot skip to byte %d: %w", offset, err))
	}
	a.number = lines
	if lines < 0 {
		a.number = uncounted
	}
	a.joiner.Restart(join.Restart{Number: a.number + 1, Offset: r.lines.Offset(), Memory: memory})
	a.clock.SkipTo(offset)
	r.start(r.src)
	r.skipHead(oldestFirst)
	return nil
}

// settleLayout lets a Reader without a lookahead join the head of its source, as a survey would.
func (r *Reader) settleLayout() {
	r.ensureLayout()
	for more := true; more && r.head.order == voting && r.lines.Offset() < mostHead; {
		more = r.readAhead()
	}
}

// The text of a Checkpoint is its name and version, a colon, and in base64 its bytes and
// their CRC-32. A change to those bytes needs a new version, and code that reads the old.
const (
	checkpointName    = "kubelog-checkpoint/"
	checkpointVersion = 2
)

// MarshalText returns c as one word of ASCII that starts with "kubelog-checkpoint/" and the
// version of the format. Every later release reads it.
func (c Checkpoint) MarshalText() ([]byte, error) {
	b := []byte(c.encoded)
	b = binary.BigEndian.AppendUint32(b, crc32.ChecksumIEEE(b))
	return base64.RawURLEncoding.AppendEncode(fmt.Appendf(nil, "%s%d:", checkpointName, checkpointVersion), b), nil
}

// UnmarshalText reads what MarshalText returned. White space around it is ignored. On an
// error, c stays as it was.
func (c *Checkpoint) UnmarshalText(text []byte) error {
	rest, named := bytes.CutPrefix(bytes.TrimSpace(text), []byte(checkpointName))
	digits, body, _ := bytes.Cut(rest, []byte(":"))
	version, err := strconv.Atoi(string(digits))
	if !named || err != nil || version < 1 {
		return fmt.Errorf("not a checkpoint: it does not start with %q and a version", checkpointName)
	}
	if version > checkpointVersion {
		return fmt.Errorf("the checkpoint has version %d, from a newer kubelog: this one reads up to version %d", version, checkpointVersion)
	}
	b, err := base64.RawURLEncoding.Strict().AppendDecode(nil, body)
	size := len(b) - crc32.Size
	if err != nil || size < 0 || binary.BigEndian.Uint32(b[size:]) != crc32.ChecksumIEEE(b[:size]) {
		return errors.New("the checkpoint is damaged: it has been cut or changed")
	}
	if size == 0 {
		*c = Checkpoint{}
		return nil
	}
	var learned clock.Clock
	learned.Reset(clock.Options{})
	p, ok := decodeCheckpoint(b[:size], version, &learned)
	if !ok {
		return errors.New("the checkpoint is damaged: its contents make no sense")
	}
	*c = encodeCheckpoint(&p, &learned)
	return nil
}
