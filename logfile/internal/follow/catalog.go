package follow

import (
	"cmp"
	"path"
	"slices"
	"time"

	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// A catalog knows which texts there are, and which files hold them.
//
// Each file is pending, or is known to hold its copies and no other log. A copy belongs to one
// text.
type catalog struct {
	*session
	watcher *watch.Watcher
	walker  bundle.Walker

	files   map[*watch.File]*file
	pending []*file
	texts   []*text // those of one series oldest first

	// followed has the canonical paths that earlier runs with this state were given.
	followed []string
	// linksAreNew is set if those runs have not looked at the rotated files beside the targets of links.
	linksAreNew bool
	started     time.Time
	listed      bool // the files of the start have been taken from the watcher
	examined    bool // and they have been looked at
}

func newCatalog(s *session, w *watch.Watcher) *catalog {
	c := &catalog{session: s, watcher: w, files: map[*watch.File]*file{}, started: time.Now()}
	c.walker.Skip = func(string, string) {}
	return c
}

func (c *catalog) close() { c.walker.Close() } // its files were only read

// update takes in all that the watcher has seen.
func (c *catalog) update() {
	// A file that is rewritten has often just been copied. The copy must be known before the new
	// text is, or that would overtake the rest of the old one.
	for rewritten := c.takeChanges(); rewritten && c.ctx.Err() == nil; rewritten = c.takeChanges() {
		c.watcher.List()
	}
	c.listed = true
	c.examinePending()
}

func (c *catalog) takeChanges() (rewritten bool) {
	statuses, errs := c.watcher.Take()
	for _, err := range errs {
		c.emit(nil, err)
	}
	for _, status := range statuses {
		f := c.files[status.File]
		if f == nil {
			f = &file{atStart: !c.listed}
			c.files[status.File] = f
		}
		written := !status.Written.Equal(f.Written) || status.Size != f.Size
		f.Status = status
		if status.Shrunk > 0 || (written && f.packed) {
			f.lookAfter = time.Time{}
		}
		switch {
		case !written:
		case len(f.copies) == 0 || f.packed:
			c.makePending(f)
		case f.copies[0].text.isFragment() && f.Size > f.copies[0].size():
			c.discard(f.copies[0].text) // only now can it show what it is the start of
		default:
			stays := c.recheck(f.copies[0])
			rewritten = rewritten || !stays
		}
	}
	return rewritten
}

// recheck compares a plain copy whose file has changed, and reports whether it is still one.
func (c *catalog) recheck(cp *textCopy) (stays bool) {
	t, before := cp.text, cp.fingerprint
	likeness := differs
	switch measured := cp.measure(c.ctx); {
	case measured && cp.fingerprint.head == before.head && cp.fingerprint.tail == before.tail: // it was only touched
		return true
	case measured && cp.size() > 0:
		likeness = t.compare(cp)
	}
	// The watcher may have seen the file grow further before it was truncated. That much is lost,
	// unless a copy has it.
	if before.size() == t.fingerprint.size() && likeness != hasAll {
		t.size = max(t.size, cp.file.Shrunk)
	}
	if likeness == differs {
		c.makePending(cp.file)
		if rest := t.bestCopy(); rest != nil && cp.name() == t.log.Name() && before.isIn(cp.content) {
			c.handOver(t, rest) // the file was another log all along, which only started alike
		}
		return false
	}
	cp.unusable = false
	t.take(cp, likeness)
	return true
}

// discard forgets a text, and has its files looked at anew.
func (c *catalog) discard(t *text) {
	for _, cp := range slices.Clone(t.copies) {
		c.makePending(cp.file)
	}
	c.texts = slices.DeleteFunc(c.texts, func(other *text) bool { return other == t })
}

// makePending takes a file's copies from their texts, and has it looked at anew.
func (c *catalog) makePending(f *file) {
	f.dropCopies()
	if !f.pending {
		f.pending = true
		c.pending = append(c.pending, f)
	}
	c.alarm.set(time.Now())
}

func (f *file) dropCopies() {
	for _, cp := range f.copies {
		cp.text.changed = time.Now()
		cp.text.copies = slices.DeleteFunc(cp.text.copies, func(other *textCopy) bool { return other == cp })
	}
	f.copies = nil
}

// awaitsArchive reports whether a packed file is still being written. It may hold any text.
func (c *catalog) awaitsArchive() bool {
	return slices.ContainsFunc(c.pending, func(f *file) bool { return f.packed })
}

// nameAfter names t after the file of a copy, unless that is just a rotation of its name, or may
// be another log.
func (c *catalog) nameAfter(t *text, cp *textCopy) {
	name := t.log.Name()
	switch {
	case rotationOf(cp.name()).Series == rotationOf(name).Series, cp.likeness == startsAlike:
	case slices.ContainsFunc(t.copies, func(other *textCopy) bool { return other.name() == name && !other.file.Gone() }):
		c.handOver(t, cp)
	default:
		series := seriesOf(cp.name())
		if path.Dir(series) == path.Dir(t.place.series) { // it still comes before the next file at its old path
			series = t.place.series
		}
		t.log.Rename(cp.name())
		c.placeAt(t, canonical(cp.name()), series)
	}
}

// handOver names t after a copy that it has not moved to, but grown in. So a new text at its
// old path says nothing about its writer.
func (c *catalog) handOver(t *text, cp *textCopy) {
	t.log.Rename(cp.name())
	t.place.first = ""
	t.superseded = false
	c.placeAt(t, canonical(cp.name()), seriesOf(cp.name()))
}

// placeAt notes that t is at a canonical path, and so supersedes the texts that were there.
func (c *catalog) placeAt(t *text, path, series string) {
	for _, other := range c.texts {
		if other != t && (other.place.first == path || other.place.current == path) {
			other.superseded = !other.isAt(path)
		}
	}
	t.place.current = path
	t.place.series = series
	t.place.first = cmp.Or(t.place.first, path)
	c.unsaved = true
}

// tidy lets go of the files and the texts from which nothing more is to be expected.
func (c *catalog) tidy() {
	for _, f := range c.files {
		if expired := f.Gone() && c.awaitExpiry(f); expired {
			c.release(f)
		}
	}
	known := len(c.texts)
	c.texts = slices.DeleteFunc(c.texts, func(t *text) bool {
		if len(t.copies) > 0 || !t.absence.givenUp || !c.examined {
			return false
		}
		return t.isFragment() || c.alarm.dueOrSet(t.absence.since.Add(c.Timing.Remember))
	})
	c.unsaved = c.unsaved || len(c.texts) < known
}

// awaitExpiry reports whether a file that has lost its name has been read, and will get no more.
func (c *catalog) awaitExpiry(f *file) (due bool) {
	needed := slices.ContainsFunc(f.copies, func(cp *textCopy) bool {
		t := cp.text
		return t.unread && !t.past && t.bestCopy() == cp && t.isWhole(cp)
	})
	if needed || f.pending {
		return false
	}
	mayGrow := !f.Replaced && !slices.ContainsFunc(f.copies, func(cp *textCopy) bool { return cp.text.hasEnded() })
	waits := []time.Time{f.GoneSince.Add(c.Timing.Linger), f.Written.Add(c.Timing.Linger)}
	if mayGrow {
		waits = append(waits, f.Written.Add(c.Timing.Remember))
	}
	return c.alarm.dueOrSet(slices.MaxFunc(waits, time.Time.Compare))
}

func (c *catalog) release(f *file) {
	if released := c.watcher.Release(f.File); released {
		f.dropCopies()
		delete(c.files, f.File)
		c.alarm.set(time.Now())
	}
}
