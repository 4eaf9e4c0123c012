package logfile

import (
	"cmp"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// takeChanges takes the watcher's news. A file that no longer holds its track's text is
// pending again, and so is the copy that was made of it before, once that has been listed.
func (f *follower) takeChanges() {
	for f.applyChanges() {
		f.watcher.List()
	}
}

func (f *follower) applyChanges() (rewritten bool) {
	changed, errs := f.watcher.Take()
	for _, err := range errs {
		f.emit(nil, err)
	}
	written := map[*followedFile]bool{}
	for _, status := range changed {
		file := f.files[status.File]
		if file == nil {
			file = &followedFile{Status: status, fromStart: !f.listed}
			f.files[status.File] = file
			f.makePending(file)
		}
		resized := status.Size != file.Size
		file.Status = status
		switch {
		case file.packed && resized: // it was adopted before it was complete
			f.detach(file)
		case file.hopeless > 0 && (resized && file.hopeless < headSize || status.Shrunk > 0):
			f.makePending(file)
		case !file.packed:
			written[file] = true
		}
	}
	f.listed = true
	if len(written) == 0 {
		return false
	}
	for _, t := range f.tracks {
		for _, c := range slices.Clone(t.copies) {
			if written[c.file] && !f.stillHolds(t, c) {
				t.size = max(t.size, c.file.Shrunk)
				f.detach(c.file)
				rewritten = true
			}
		}
	}
	return rewritten
}

// stillHolds checks a copy whose file has changed.
func (f *follower) stillHolds(t *track, c *textCopy) bool {
	likeness := t.compare(c)
	if likeness == same && c == t.copies[0] {
		t.noteSize(c.file.Size)
	}
	holds := likeness == same || likeness == endsEarly && (c.short || c != t.copies[0]) && c.file.Shrunk == 0
	c.short = likeness == endsEarly
	return holds
}

// detach takes a file from all tracks, to be adopted anew.
func (f *follower) detach(file *followedFile) {
	f.removeCopies(file)
	f.makePending(file)
}

func (f *follower) removeCopies(file *followedFile) {
	for _, t := range f.tracks {
		first := len(t.copies) > 0 && t.copies[0].file == file
		t.copies = slices.DeleteFunc(t.copies, func(c *textCopy) bool { return c.file == file })
		if first && len(t.copies) > 0 {
			t.unread = true
			t.copies[0].short = t.compare(t.copies[0]) != same
		}
	}
}

func (f *follower) makePending(file *followedFile) {
	file.hopeless = 0
	file.packed = false
	if !file.isPending {
		file.isPending = true
		f.pending = append(f.pending, file)
	}
}

func rotationOf(file *followedFile) pathname.Rotation {
	return pathname.Rotated(filepath.ToSlash(file.Path))
}

// adoptPending makes each text of the pending files a copy of a track, old or new.
func (f *follower) adoptPending() {
	// A file that is still being copied or compressed cannot be told yet, and holds up
	// the newer files of its series.
	heldUp := map[string]bool{}
	for _, file := range f.pending {
		if file.Size == 0 || file.hopeless > 0 {
			continue
		}
		file.packed = bundle.IsPacked(io.NewSectionReader(file.File, 0, file.Size))
		if (file.packed || file.Size < sampleSize && rotationOf(file).Retired()) && !f.waited(file.Changed.Add(quiet)) {
			heldUp[rotationOf(file).Series] = true
		}
	}
	if len(heldUp) > 0 && !f.adopted && !f.waited(f.started.Add(2*quiet)) {
		return // the files of the start lend to each other
	}
	var found []*textCopy
	for _, file := range f.pending {
		if file.Size > 0 && file.hopeless == 0 && !heldUp[rotationOf(file).Series] && f.waited(file.lookAfter) {
			found = append(found, f.survey(file)...)
		}
	}
	f.pending = slices.DeleteFunc(f.pending, func(file *followedFile) bool { return !file.isPending })
	slices.SortStableFunc(found, func(a, b *textCopy) int {
		return cmp.Or(strings.Compare(a.log.Series, b.log.Series), a.log.rotation.Compare(b.log.rotation))
	})
	f.adopt(found)
	f.adopted = true
	if len(heldUp) == 0 {
		f.dropTracksWithoutCopies()
	}
}

// survey returns the logs that a file holds. If it may yet become one, it stays pending.
func (f *follower) survey(file *followedFile) (found []*textCopy) {
	f.set.errs = nil
	f.set.Skipped = nil
	f.set.walker.Visit = func(held *bundle.File, text io.Reader) bool {
		l := f.set.newLog(held)
		reason, _ := l.survey(text) // an error comes again when it is read
		if reason != "" && !held.Named && !f.hasSeries(l.Series) {
			return false
		}
		found = append(found, &textCopy{file: file, text: file.File, log: l})
		return true
	}
	f.set.walker.AddOpen(f.ctx, file.Path, io.NewSectionReader(file.File, 0, file.Size), file.Kind != watch.InFolder)
	for _, err := range f.set.errs {
		f.emit(nil, err)
	}
	for _, c := range found {
		if file.packed {
			c.text, _ = c.log.file.OpenAt() // the file is open already
		}
	}
	file.isPending = false
	if len(found) == 0 && !file.packed {
		file.hopeless = file.Size
		file.lookAfter = time.Now().Add(quiet)
	}
	return found
}

func (f *follower) hasSeries(series string) bool {
	return slices.ContainsFunc(f.tracks, func(t *track) bool { return t.log.Series == series })
}

func (f *follower) adopt(found []*textCopy) {
	if len(found) == 0 {
		return
	}
	known := len(f.tracks)
	// Within a series first, as other logs may start alike.
	found = slices.DeleteFunc(found, func(c *textCopy) bool { return f.attach(c, sameSeries) })
	found = slices.DeleteFunc(found, func(c *textCopy) bool { return f.attach(c, f.movedFarther) })
	for _, c := range found {
		if f.attach(c, sameSeries) { // to a track of this very loop
			continue
		}
		t := &track{log: c.log, copies: []*textCopy{c}, head: takeSample(c.text, 0), unread: true}
		if t.head.Size == 0 { // an empty file in a bundle, or one that has just been truncated
			continue
		}
		t.ignored = c.file.Kind == watch.Sibling && c.file.fromStart && !slices.Contains(f.savedPaths, c.log.Series)
		t.mayBeCopy = f.adopted && c.log.rotation.Retired()
		c.rest()
		if !c.file.packed {
			t.noteSize(c.file.Size)
		}
		f.tracks = append(f.tracks, t)
	}
	f.settleCalendar(f.tracks[:known], f.tracks[known:])
	f.unsaved = true
}

func sameSeries(t *track, c *textCopy) bool { return t.log.Series == c.log.Series }

// movedFarther reports whether c may be t's text in another folder or under any name.
func (f *follower) movedFarther(t *track, c *textCopy) bool {
	return len(t.copies) == 0 ||
		f.adopted && c.log.rotation.Retired() && path.Base(t.log.rotation.Series) == path.Base(c.log.rotation.Series)
}

// attach adds c to a related track that has its text, and reports whether there is one.
func (f *follower) attach(c *textCopy, related func(*track, *textCopy) bool) bool {
	for _, t := range f.tracks {
		if !related(t, c) {
			continue
		}
		// A file with a writer's name is a new text, however it starts, unless it is the
		// only one left with all of the old, or its copy was seen together with it.
		retired := c.log.rotation.Retired()
		if !retired && !t.mayBeCopy && slices.ContainsFunc(t.copies, func(other *textCopy) bool { return !other.file.Gone }) {
			continue
		}
		likeness := t.compare(c)
		if likeness == same || likeness == endsEarly && retired {
			c.short = likeness == endsEarly
			t.add(c, retired)
			return true
		}
	}
	return false
}

// settleCalendar gives years and zones to new tracks, first from those before them.
func (f *follower) settleCalendar(old, fresh []*track) {
	var logs, lenders []*Log
	last := map[string]*Log{}
	for _, t := range old {
		if !t.log.first.IsZero() {
			last[t.log.Series] = t.log
			lenders = append(lenders, t.log)
		}
	}
	var successors []series
	for _, t := range fresh {
		before := last[t.log.Series]
		if before == nil || t.log.first.IsZero() {
			logs = append(logs, t.log)
			continue
		}
		t.log.followYear(f.ctx, before)
		last[t.log.Series] = t.log
		successors = append(successors, series{before, t.log})
	}
	lenders = append(lenders, logs...)
	settleCalendar(f.ctx, logs, lenders)
	zones := newNeighbours(lenders, func(l *Log) bool { return l.zoned })
	for _, s := range successors {
		s.borrowZone(s[1], zones)
	}
	for _, t := range fresh {
		t.mayBeCopy = false
		t.log.measured = true // from now on, each pass keeps its last time
	}
}

// dropTracksWithoutCopies gives up on the texts that no file holds any more.
func (f *follower) dropTracksWithoutCopies() {
	f.tracks = slices.DeleteFunc(f.tracks, func(t *track) bool {
		if len(t.copies) > 0 || f.left || t.restored && !f.covers(t.log) {
			return false
		}
		f.finish(t)
		f.unsaved = true
		return true
	})
}

// finish yields the last of a track that has no more to read, and says what is missing.
func (f *follower) finish(t *track) {
	f.yieldHeld(t)
	switch {
	case t.ignored:
	case t.size > t.yielded:
		f.emit(nil, named(t.log.Name, fmt.Errorf("%w: it was truncated or removed with at least %d bytes unread", ErrLost, t.size-t.yielded)))
	case t.restored && !t.finished:
		f.emit(nil, named(t.log.Name, fmt.Errorf("%w, if any came after byte %d: it was truncated or removed while nobody followed", ErrLost, t.yielded)))
	}
	t.size = t.yielded
}

// releaseFiles closes the files that have lost their names, once nothing more is to be
// expected from them.
func (f *follower) releaseFiles() {
	var gone []*followedFile
	for _, file := range f.files {
		wait := linger
		if !file.Replaced && !rotationOf(file).Retired() {
			wait *= 60
		}
		if file.Gone && f.waited(file.Changed.Add(wait)) {
			gone = append(gone, file)
		}
	}
	for _, file := range gone {
		needed := slices.ContainsFunc(f.tracks, func(t *track) bool {
			return t.readable() && t.copies[0].file == file && (t.unread || len(t.held) > 0)
		})
		if needed || file.isPending && file.Size > 0 || !f.watcher.Release(file.File) {
			continue
		}
		f.removeCopies(file)
		f.pending = slices.DeleteFunc(f.pending, func(other *followedFile) bool { return other == file })
		delete(f.files, file.File)
		f.wakeAt(time.Now())
	}
}
