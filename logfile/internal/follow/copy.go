package follow

import (
	"bytes"
	"context"
	"io"
	"math"
	"slices"
	"time"

	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// A file is one on disk. A plain file holds one copy at most, and a bundle may hold several.
type file struct {
	watch.Status
	copies  []*textCopy
	packed  bool // it is compressed, or a bundle
	atStart bool // it was there when following began

	pending   bool      // what it holds is still to be found out
	lookAfter time.Time // but no earlier than this
	// unlike is a text whose start it has, but that it has turned out to be no copy of.
	unlike *text
}

// A textCopy is a text, or its start, in one file.
type textCopy struct {
	text    *text
	file    *file
	member  string // what its name has after the file's path, if that is a bundle
	content bundle.Text

	fingerprint fingerprint
	likeness    likeness
	// headOnly is set while the fingerprint of packed content covers just its start.
	headOnly bool
	// cut is the error with which packed content ends.
	cut error
	// unusable is set once reading it has failed.
	unusable bool
}

func (c *textCopy) name() string { return c.file.Path + c.member }
func (c *textCopy) size() int64  { return c.fingerprint.size() }

func (c *textCopy) isSibling() bool {
	return c.file.Kind == watch.Sibling || c.file.Kind == watch.SiblingOfTarget
}

// rest frees a decompressor until the content is next read.
func (c *textCopy) rest() {
	if c.file.packed {
		c.content.Close()
	}
}

// measure takes the fingerprint of all the content. It reports false if that was rewritten or
// has become an archive in the meantime, or if ctx ended.
func (c *textCopy) measure(ctx context.Context) (ok bool) {
	if c.file.packed {
		c.measurePacked(ctx, math.MaxInt64)
		return ctx.Err() == nil
	}
	info, err := c.file.File.Stat()
	if err != nil {
		return false
	}
	c.fingerprint, ok = takeFingerprint(c.content, info.Size())
	return ok && !bundle.IsPacked(bytes.NewReader(c.fingerprint.start))
}

// measurePacked takes the fingerprint of up to limit bytes.
func (c *textCopy) measurePacked(ctx context.Context, limit int64) {
	defer c.rest()
	taken, err := readFingerprint(bundle.Cancellable(ctx, io.NewSectionReader(c.content, 0, limit)))
	if ctx.Err() == nil {
		c.fingerprint = taken
		c.cut = err
		c.headOnly = c.size() == limit
	}
}

// has reports whether c has the bytes of a sample. It reads them only if its own fingerprint
// has no sample of that place.
func (c *textCopy) has(s sample) bool {
	own := c.fingerprint.samples()
	if i := slices.IndexFunc(own, func(o sample) bool { return o.Offset == s.Offset && o.Size == s.Size }); i >= 0 {
		return own[i] == s
	}
	return s.isIn(c.content)
}

// isIntact reports whether the file still has what c's fingerprint stands for.
func (c *textCopy) isIntact() bool { return c.file.packed || c.fingerprint.isIn(c.content) }
