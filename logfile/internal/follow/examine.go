package follow

import (
	"cmp"
	"hash/crc64"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// This file finds out what the pending files of a catalog hold.

// A find is a copy that belongs to no text yet, and the Log that it would start.
type find struct {
	*textCopy
	log Log
}

// examinePending makes each log in the pending files a copy of a text, old or new.
func (c *catalog) examinePending() {
	// An archive cannot be told until it is complete, and the newer files of its series wait for it.
	waiting := map[string]bool{}
	for _, f := range c.pending {
		f.packed = bundle.IsPacked(io.NewSectionReader(f.File, 0, f.Size))
		if !f.packed {
			continue
		}
		if complete := c.alarm.dueOrSet(f.Written.Add(c.Timing.Quiet)) && c.alarm.dueOrSet(f.lookAfter); !complete {
			waiting[seriesOf(f.Path)] = true
		}
	}
	// The files of the start are compared with each other, and lend each other their years.
	if len(waiting) > 0 && !c.examined {
		if late := c.alarm.dueOrSet(c.started.Add(c.Timing.Linger)); !late {
			return
		}
	}
	var finds []find
	for _, f := range c.pending {
		if c.ctx.Err() != nil || (len(waiting) > 0 && waiting[seriesOf(f.Path)]) {
			continue
		}
		if due := c.alarm.dueOrSet(f.lookAfter); due {
			finds = append(finds, c.examine(f)...)
		}
	}
	c.pending = slices.DeleteFunc(c.pending, func(f *file) bool { return !f.pending })
	if incomplete := c.seriesWithNewFiles(finds); len(incomplete) > 0 {
		finds = c.putBack(finds, incomplete)
	}
	if c.ctx.Err() == nil {
		c.adopt(finds)
	}
	if !c.examined && c.ctx.Err() == nil {
		c.examined = true
		c.unsaved = true // for the paths
	}
}

// seriesWithNewFiles lists the paths again, and returns the series in which files have turned up.
//
// Rotation stores the old text before it starts the new one, but a listing takes time, and can
// see the new text and miss the old. One that begins after the finds were read cannot.
func (c *catalog) seriesWithNewFiles(finds []find) map[string]bool {
	if len(finds) == 0 {
		return nil
	}
	c.watcher.List()
	series := map[string]bool{}
	for _, path := range c.watcher.NewPaths() {
		series[seriesOf(path)] = true
	}
	return series
}

// putBack makes the files of some series pending again, and returns the other finds.
func (c *catalog) putBack(finds []find, series map[string]bool) (others []find) {
	for _, found := range finds {
		if series[seriesOf(found.file.Path)] {
			c.makePending(found.file)
		} else {
			others = append(others, found)
		}
	}
	return others
}

// examine returns the logs that a file holds. It stays pending if it is being rewritten, or if
// it is an archive that lacks an end which may yet come.
func (c *catalog) examine(f *file) []find {
	start := time.Now()
	finds, errs := c.survey(f)
	c.watcher.ForgetShrinking(f.File) // that was of the text which it had before
	for _, found := range finds {
		if f.packed && f.atStart && found.isSibling() { // most are past, and need not be unpacked
			found.measurePacked(c.ctx, sampleSize)
		} else if measured := found.measure(c.ctx); !measured {
			c.postpone(f, time.Now().Add(c.Timing.Quiet))
			return nil
		}
	}
	cut := len(errs) > 0 || slices.ContainsFunc(finds, func(found find) bool { return found.cut != nil })
	if end := f.Written.Add(c.Timing.Linger); cut && time.Now().Before(end) {
		c.postpone(f, end)
		return nil
	}
	for _, err := range errs {
		c.emit(nil, err)
	}
	f.pending = false
	if len(finds) == 0 && f.Size > 0 {
		const share = 50 // of one core, as its inverse, that a growing file which is no log may take
		f.lookAfter = time.Now().Add(max(c.Timing.Quiet, share*time.Since(start)))
	}
	return slices.DeleteFunc(finds, func(found find) bool { return found.size() == 0 })
}

func (c *catalog) postpone(f *file, until time.Time) {
	f.lookAfter = until
	c.alarm.set(until)
}

// survey returns the logs in a file, not yet measured, and the errors of unpacking it.
func (c *catalog) survey(f *file) (finds []find, errs []error) {
	if f.Size == 0 {
		return nil, nil
	}
	c.walker.Fail = func(name string, err error) { errs = append(errs, pathname.Error(name, err)) }
	c.walker.Visit = func(held *bundle.File, head io.Reader) bool {
		log, isLog := c.Logs.Survey(held, head)
		wanted := isLog || held.Named || c.knowsSeries(seriesOf(held.Name))
		if log == nil || !wanted {
			return false
		}
		cp := &textCopy{file: f, member: strings.TrimPrefix(held.Name, f.Path), content: f.File}
		if f.packed {
			cp.content = held.Rewinder()
		}
		finds = append(finds, find{cp, log})
		return true
	}
	c.walker.AddOpen(c.ctx, f.Path, io.NewSectionReader(f.File, 0, f.Size), f.Kind != watch.InFolder)
	return finds, errs
}

func (c *catalog) knowsSeries(series string) bool {
	return slices.ContainsFunc(c.texts, func(t *text) bool { return t.place.series == series })
}

// adopt gives each find to the text that it is a copy of, or else to a new one.
func (c *catalog) adopt(finds []find) {
	if len(finds) == 0 {
		return
	}
	// The longest come first, so that the others can be checked against them. Of equal ones, that
	// with the newest name is most likely the original.
	slices.SortStableFunc(finds, func(a, b find) int {
		return cmp.Or(cmp.Compare(b.size(), a.size()), rotationOf(b.name()).Compare(rotationOf(a.name())))
	})
	var unknown []find
	for _, found := range finds {
		if attached := c.attach(found.textCopy, c.texts); !attached {
			unknown = append(unknown, found)
		}
	}
	var fresh []*text
	for _, found := range unknown {
		if attached := c.attach(found.textCopy, fresh); attached || c.ctx.Err() != nil {
			continue
		}
		if found.isIntact() {
			fresh = append(fresh, c.newText(found))
		} else { // it was rewritten while it was compared, so its differences mean nothing
			c.makePending(found.file)
		}
	}
	if c.ctx.Err() != nil { // some may not have been measured, and the next run will find them again
		return
	}
	c.addTexts(fresh)
	for _, found := range finds {
		if found.cut != nil && found.text.bestCopy() == found.textCopy && !found.text.past {
			c.fail(found.name(), found.cut)
		}
	}
	c.unsaved = true
}

// attach gives a copy to that of some texts which it is most like, and reports whether there is one.
func (c *catalog) attach(cp *textCopy, texts []*text) (attached bool) {
	t, likeness := c.closest(cp, texts)
	if t == nil || c.ctx.Err() != nil {
		return false
	}
	extends := cp.size() > t.fingerprint.size()
	t.take(cp, likeness)
	isPlaced := t.place.current != "" // a new text gets its place in addTexts
	if !isPlaced || t.bestCopy() != cp {
		return true
	}
	if extends && !cp.file.packed && seriesOf(cp.name()) != t.place.series {
		c.handOver(t, cp)
	} else {
		c.nameAfter(t, cp)
	}
	return true
}

// closest returns the text that a copy is most like, or nil. Of several it takes the one that was
// at the copy's path, or else the longest.
func (c *catalog) closest(cp *textCopy, texts []*text) (best *text, bestLikeness likeness) {
	path := canonical(cp.name())
	var atPath, others []*text
	for _, t := range withHeadOf(cp, texts) {
		if t.place.current == path {
			atPath = append(atPath, t)
		} else {
			others = append(others, t)
		}
	}
	slices.SortStableFunc(others, func(a, b *text) int { return cmp.Compare(b.fingerprint.size(), a.fingerprint.size()) })
	for _, t := range append(atPath, others...) {
		if bestLikeness == hasAll || c.ctx.Err() != nil {
			break
		}
		if likeness := c.likenessOf(cp, t); likeness > bestLikeness {
			best = t
			bestLikeness = likeness
		}
	}
	return best, bestLikeness
}

// likenessOf is text.compare for a copy that may not have been measured in full. It is measured,
// unless the text is past.
func (c *catalog) likenessOf(cp *textCopy, t *text) likeness {
	if cp.headOnly && !t.past {
		cp.measure(c.ctx)
	}
	likeness := t.compare(cp)
	switch {
	case likeness == startsAlike && t == cp.file.unlike:
		return differs
	case likeness != differs && cp.headOnly:
		return isStart
	}
	return likeness
}

// withHeadOf returns the texts that cp may start like. It is quick for thousands of them.
func withHeadOf(cp *textCopy, texts []*text) (alike []*text) {
	start := cp.fingerprint.start
	sums := make([]uint64, cp.fingerprint.head.Size+1) // of each start of its head
	for i := range cp.fingerprint.head.Size {
		sums[i+1] = crc64.Update(sums[i], sampleTable(), start[i:i+1])
	}
	for _, t := range texts {
		other := &t.fingerprint
		headDiffers := other.head.Size < len(sums) && sums[other.head.Size] != other.head.Sum
		if !headDiffers && other.startsLike(&cp.fingerprint) {
			alike = append(alike, t)
		}
	}
	return alike
}

// isPast reports whether a new text is in a rotated file that was there before its log was first followed.
func (c *catalog) isPast(found find, series string) bool {
	f := found.file
	switch {
	case !found.isSibling() || !f.atStart:
		return false
	case f.Kind == watch.SiblingOfTarget && c.linksAreNew:
		return true
	}
	root := canonical(f.Root)
	return !c.knowsSeries(series) && !slices.ContainsFunc(c.followed, func(earlier string) bool { return covers(earlier, root) })
}

func (c *catalog) newText(found find) *text {
	t := &text{log: found.log, place: place{series: seriesOf(found.name())}}
	t.past = c.isPast(found, t.place.series)
	if found.headOnly && !t.past {
		found.measure(c.ctx)
	}
	t.take(found.textCopy, hasAll)
	return t
}

// addTexts puts new texts behind the known ones, and has them dated.
func (c *catalog) addTexts(fresh []*text) {
	if len(fresh) == 0 {
		return
	}
	slices.SortStableFunc(fresh, func(a, b *text) int {
		return cmp.Or(
			strings.Compare(a.place.series, b.place.series),
			rotationOf(a.log.Name()).Compare(rotationOf(b.log.Name())),
			cmp.Compare(a.copies[0].file.Listing, b.copies[0].file.Listing),
			a.copies[0].file.Written.Compare(b.copies[0].file.Written),
		)
	})
	c.Logs.Date(c.ctx, logsOf(c.texts), logsOf(fresh))
	for _, t := range fresh {
		c.placeAt(t, canonical(t.log.Name()), t.place.series)
		c.texts = append(c.texts, t)
	}
}

func logsOf(texts []*text) (logs []Log) {
	for _, t := range texts {
		logs = append(logs, t.log)
	}
	return logs
}
