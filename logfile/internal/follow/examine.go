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
		if complete := c.alarm.await(f.Written.Add(c.Timing.Quiet)) && c.alarm.await(f.lookAfter); !complete {
			waiting[seriesOf(f.Path)] = true
		}
	}
	// The files of the start are compared with each other, and lend each other their years.
	if len(waiting) > 0 && !c.examined {
		if late := c.alarm.await(c.started.Add(c.Timing.Linger)); !late {
			return
		}
	}
	var finds []find
	for _, f := range c.pending {
		if c.ctx.Err() != nil || (len(waiting) > 0 && waiting[seriesOf(f.Path)]) {
			continue
		}
		if due := c.alarm.await(f.lookAfter); due {
			finds = append(finds, c.examine(f)...)
		}
	}
	c.pending = slices.DeleteFunc(c.pending, func(f *file) bool { return !f.pending })
	if c.ctx.Err() == nil {
		c.adopt(finds)
		c.examined = true
	}
}

// examine returns the logs that a file holds. It stays pending if it is being rewritten, or if
// it is an archive that lacks an end which may yet come.
func (c *catalog) examine(f *file) []find {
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
		f.lookAfter = time.Now().Add(c.surveyPause(f))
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
		if !isLog && !held.Named && !c.knowsSeries(seriesOf(held.Name)) {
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

// surveyPause returns how long a file that is no log may change before it is looked at again.
func (c *catalog) surveyPause(f *file) time.Duration {
	const surveyed = 1 << 20 // a survey looks no further, so only a new start could change its answer
	if f.Size < surveyed {
		return c.Timing.Quiet
	}
	return c.Timing.Linger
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
		if t := c.attach(found.textCopy, c.texts); t == nil {
			unknown = append(unknown, found)
		}
	}
	var fresh []*text
	for _, found := range unknown {
		switch t := c.attach(found.textCopy, fresh); {
		case t != nil:
		case found.isIntact():
			fresh = append(fresh, c.newText(found))
		default: // it was rewritten while it was compared, so its differences mean nothing
			c.makePending(found.file)
		}
	}
	c.addTexts(fresh)
	for _, found := range finds {
		if found.cut != nil && found.text.bestCopy() == found.textCopy && !found.text.past {
			c.fail(found.name(), found.cut)
		}
	}
	c.unsaved = true
}

// attach gives a copy to that of some texts which it is most like, and returns that, or nil.
func (c *catalog) attach(cp *textCopy, texts []*text) (best *text) {
	bestLikeness := differs
	for _, t := range withHeadOf(cp, texts) {
		if cp.headOnly && !t.past {
			cp.measure(c.ctx)
		}
		likeness := t.compare(cp)
		if t.past && cp.headOnly && likeness != differs {
			likeness = isStart
		}
		switch {
		case likeness == differs, likeness < bestLikeness, likeness == startsAlike && t == cp.file.unlike:
		case likeness > bestLikeness, t.place.current == canonical(cp.name()):
			best = t
			bestLikeness = likeness
		}
	}
	if best == nil {
		return nil
	}
	extends := cp.size() > best.fingerprint.size()
	best.take(cp, bestLikeness)
	switch {
	case best.bestCopy() != cp, best.place.current == "": // a new text gets its place in addTexts
	case extends && !cp.file.packed && seriesOf(cp.name()) != best.place.series:
		c.handOver(best, cp)
	default:
		c.nameAfter(best, cp)
	}
	return best
}

// withHeadOf returns the texts that cp may start like. It is quick for thousands of them.
func withHeadOf(cp *textCopy, texts []*text) (alike []*text) {
	head := cp.fingerprint.headBytes
	sums := make([]uint64, len(head)+1) // of each start of head
	for i := range head {
		sums[i+1] = crc64.Update(sums[i], sampleTable(), head[i:i+1])
	}
	for _, t := range texts {
		other := &t.fingerprint
		switch {
		case other.head.Size <= len(head) && sums[other.head.Size] != other.head.Sum:
		case other.head.Size > len(head) && other.headBytes != nil && string(other.headBytes[:len(head)]) != string(head):
		default:
			alike = append(alike, t)
		}
	}
	return alike
}

func (c *catalog) newText(found find) *text {
	t := &text{log: found.log, place: place{series: seriesOf(found.name())}}
	wasFollowed := func() bool {
		root := canonical(found.file.Root)
		return c.knowsSeries(t.place.series) || slices.ContainsFunc(c.followed, func(earlier string) bool { return covers(earlier, root) })
	}
	t.past = found.isSibling() && found.file.atStart && !wasFollowed()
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
			a.copies[0].file.Written.Compare(b.copies[0].file.Written),
		)
	})
	c.Logs.Date(c.ctx, logsOf(c.texts), logsOf(fresh))
	for _, t := range fresh {
		c.settleAt(t, canonical(t.log.Name()), t.place.series)
		c.texts = append(c.texts, t)
	}
}

func logsOf(texts []*text) (logs []Log) {
	for _, t := range texts {
		logs = append(logs, t.log)
	}
	return logs
}
