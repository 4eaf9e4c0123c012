package kubelog

import (
	"bytes"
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
	"github.com/kubelog/kubelog/internal/read/intake"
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
	intake.Position
	foreseen int64 // see Reader
}

func (p *place) code(to *codec.Codec) {
	p.Head.Code(to)
	p.Near.Code(to)
	p.Bookmark.Code(to)
	codec.Int(to, &p.BrokenAt)
	codec.Int(to, &p.foreseen)
	codec.Int(to, &p.Order)
	to.Require(p.Order.IsValid())
	if to.Version >= 2 {
		codec.Int(to, &p.EndedAt)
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
// same goroutine. For that, a source without Seek needs Options.Lookahead to be set.
//
// The end of a source ends its last line and its last record. If a program is still
// writing, their rest becomes an event of its own after [Reader.Resume]. To wait for it,
// have the source return [ErrIdle] in place of io.EOF, or use logfile.Follow.
func (r *Reader) Checkpoint() Checkpoint {
	return encodeCheckpoint(&place{intake.PositionOf(&r.intake), r.foreseen}, &r.assembler.clock)
}

// maxReplay is the most that Resume reads again to go on from a cut.
const maxReplay = 256 << 10

// Cut is [Reader.Checkpoint] for sharing a large file among goroutines. One Reader goes ahead
// and takes cuts, and others each Resume from one and read up to the next. Together they give
// exactly the events of an unbroken reading.
//
// Cut reports false if Resume would have to start more than 256 KiB before this place, as while the
// records of several senders overlap. A later event may do, unless the [Plan] says otherwise.
func (r *Reader) Cut() (c Checkpoint, ok bool) {
	bookmark := r.assembler.joiner.Bookmark()
	if !r.intake.Lines.Seeks() || bookmark.Popped-bookmark.Offset > maxReplay {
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
		return r.intake.Lines.MoveTo(0, ErrIdle)
	}
	p, _ := decodeCheckpoint([]byte(c.encoded), checkpointVersion, &r.assembler.clock) // UnmarshalText lets no damage in
	r.foreseen = p.foreseen
	return p.Resume(&r.intake, ErrOtherSource)
}

// fail ends the reading, with no further event.
func (r *Reader) fail(err error) error {
	r.assembler.joiner.Reset()
	r.intake.Err = err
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
	if !canSeek(r.src) {
		return fmt.Errorf("cannot skip in a source without Seek: %w", errors.ErrUnsupported)
	}
	if err := r.intake.CheckSkipping(); err != nil {
		return err
	}
	if lines < 0 {
		lines = uncounted
	}
	if err := r.intake.SkipTo(offset, lines); err != nil {
		return r.fail(fmt.Errorf("cannot skip to byte %d: %w", offset, err))
	}
	r.assembler.clock.SkipTo(offset)
	r.foreseen = -1
	return nil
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
