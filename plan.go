package kubelog

import (
	"errors"
	"io"
	"time"

	"github.com/kubelog/kubelog/internal/read/census"
	"github.com/kubelog/kubelog/internal/read/intake"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// A Plan says what a source is, and so how to read it. [Reader.Survey] makes one. Its fields
// are for reading only.
type Plan struct {
	_ struct{}

	// WhyNoLog says for people why the source seems to be no log, such as "empty". It is "" for a log.
	WhyNoLog string
	// NewestFirst is what [Reader.NewestFirst] will report.
	NewestFirst bool
	// CanCut reports whether [Reader.Cut] may find places to share the source among several
	// Readers. It is false for UTF-16, for an export, and for a log that is newest first.
	CanCut bool

	// First is the time of the first event that has one, and Assumed flags its guessed parts.
	First   time.Time
	Assumed Assumed
	// Last is the time of the last such event, or of the earliest if the source is newest first.
	// It is zero unless the survey has come to the end.
	Last time.Time
	// Location is the zone that the log's own records are written in, or nil if they do not tell.
	Location *time.Location

	layout intake.Layout
}

// How much of a source a survey reads. It stops as soon as no question is open.
const (
	leastSurveyed = 32 << 10  // so that a small log is seen to its end
	zoneSought    = 128 << 10 // in a log whose first time is complete
	proseRead     = 64 << 10  // of text without a record, before the rest is only searched for one
	mostSurveyed  = 1 << 20   // unless no record has come, and one still may
)

// Survey reads as much of src as it takes to tell what that is. For a log, that is its first
// 32 KiB and a lookahead. Text without a record is searched to its end, or until it is idle.
//
// A source is a log if it has a record or an envelope with a time. But documents quote logs, so
// more is asked of a source that starts with other text and is a document by that text, or by the
// extension of Options.Source. docs/logfile.md has the rules.
//
// Survey uses up src. To read its events, open it again and call [Reader.ResetWithPlan]. Until then, Scan fails.
func (r *Reader) Survey(src io.Reader) (Plan, error) {
	r.Reset(untilIdle{src})
	r.intake.FillUpTo(leastSurveyed)
	start, _ := r.intake.Lines.Unread()
	seen := census.Start(r.assembler.opts.Source, start[:min(len(start), leastSurveyed)])
	var p Plan
	if seen.IsManifest() {
		p.layout = r.intake.SurveyManifest()
	} else {
		p.layout = r.intake.Survey()
	}
	p.NewestFirst = r.NewestFirst()
	if seen.IsData() {
		seen.NoteSearch(r.intake.SkipToRecord(0))
	}
	if !seen.IsRefused() {
		r.surveyEvents(&p, &seen)
	}
	p.WhyNoLog = seen.WhyNoLog()
	p.CanCut = r.intake.Lines.Seeks() && !r.intake.IsCarried() && !p.NewestFirst
	err := r.intake.Lines.Err()
	_ = r.fail(errSurveyed)
	if err == nil || err == io.EOF {
		return p, nil
	}
	if p.WhyNoLog != "" {
		p.WhyNoLog = err.Error()
	}
	return p, err
}

var errSurveyed = errors.New("the source has been used up by Survey: open it again, and call ResetWithPlan")

// untilIdle ends a live source where it has no more for now.
type untilIdle struct{ src io.Reader }

// ReturnsIdle implements [intake.Pauser], so that a survey waits for any source as long as it takes.
func (untilIdle) ReturnsIdle() {}

func (u untilIdle) Read(p []byte) (int, error) {
	n, err := u.src.Read(p)
	if errors.Is(err, ErrIdle) {
		err = io.EOF
	}
	return n, err
}

// ResetWithPlan is [Reader.Reset] for a source that has been surveyed, with the same Decoder and
// Options. The Reader takes the plan's word for how the lines are laid out, and cannot tell if
// it is that of another source. With a nil or zero Plan, it looks for itself.
func (r *Reader) ResetWithPlan(src io.Reader, p *Plan) {
	r.Reset(src)
	if p != nil {
		r.intake.Follow(p.layout)
	}
}

// surveyEvents reads events until they have shown whether they are a log's, and how that is dated.
func (r *Reader) surveyEvents(p *Plan, seen *census.Census) {
	var last time.Time
	limit := r.intake.Lines.Offset() + mostSurveyed
	for r.Scan() {
		e := r.Event()
		seen.Add(e.Raw, e.Format != FormatPlain || !e.Time.IsZero(), r.intake.InTable())
		if !e.Time.IsZero() {
			p.date(e)
			if last.IsZero() || !p.NewestFirst || e.Time.Before(last) { // one sender may come after the other
				last = e.Time
			}
		}
		needsLast := p.Assumed&AssumedYear != 0 && r.intake.Lines.Err() == io.EOF // which a lookahead has brought within reach
		if e.Offset > leastSurveyed && seen.IsLog() && p.isDated(e.Offset) && !needsLast {
			return
		}
		switch {
		case seen.IsProse() && e.Offset >= proseRead:
			seen.NoteSearch(r.intake.SkipToRecord(mostSurveyed))
			limit = r.intake.Lines.Offset() + mostSurveyed
		case e.Offset >= limit:
			return
		}
	}
	p.Last = last
}

// date takes in an event that has a time.
func (p *Plan) date(e *Event) {
	if p.First.IsZero() {
		p.First = e.Time
		p.Assumed = e.Assumed
	}
	// An envelope's time is often in UTC, whatever the program's zone.
	tellsZone := e.Assumed == 0 && e.Format != FormatPlain && stamp.IsInWritersZone(e.Time)
	if tellsZone && p.Location == nil && p.Assumed&AssumedZone == 0 {
		p.Location = e.Time.Location()
	}
}

// isDated reports whether the events after offset are not worth reading for their times.
func (p *Plan) isDated(offset int64) bool {
	return !p.First.IsZero() && (p.Location != nil || p.Assumed != 0 || offset > zoneSought)
}
