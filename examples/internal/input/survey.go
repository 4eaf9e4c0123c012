package input

import (
	"bytes"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// addText adds f if it was named or looks like a log.
func (s *Set) addText(f file, c *content) error {
	l := &Log{
		Options:  kubelog.Options{Source: f.name, Year: s.Year, Location: s.Location, Lookahead: lookahead},
		Pipe:     f.pipe,
		Growable: f.depth == 0 && c.layers == 0 && !f.pipe,
		set:      s,
		file:     f,
	}
	var head io.Reader = c
	if f.pipe {
		taken := new(bytes.Buffer)
		head = io.TeeReader(c, taken)
		l.file.open = func() (io.ReadCloser, error) { return io.NopCloser(io.MultiReader(taken, c)), nil }
	}
	hurry := f.named && s.alone || f.pipe && s.Follow
	if !hurry && !s.survey(l, head) && !f.named {
		if err := s.scout.Err(); err != nil {
			return err
		}
		s.Skipped++
		return nil
	}
	s.Logs = append(s.Logs, l)
	return nil
}

// survey notes when l starts, and reports whether it is a log: whether its head
// has a record in a known format, or an envelope with a time.
func (s *Set) survey(l *Log, text io.Reader) (isLog bool) {
	if s.scout == nil {
		s.scout = k3slog.NewReader(nil, &l.Options)
	}
	s.scout.Reset(io.LimitReader(text, lookahead))
	for s.scout.Scan() {
		e := s.scout.Event()
		isLog = isLog || e.Format != kubelog.FormatPlain || !e.Time.IsZero()
		if e.Time.IsZero() {
			continue
		}
		if l.Start.IsZero() {
			l.Start, l.lacks = e.Time, e.Assumed
		}
		// An envelope is often in UTC whatever the program's zone, and a count of
		// seconds is in none.
		if e.Format != kubelog.FormatPlain && e.Format != klog.FormatJSON && e.Assumed == l.lacks {
			l.Start = l.Start.In(e.Time.Location())
			l.zoned = e.Assumed&kubelog.AssumedZone == 0
			break
		}
	}
	return isLog
}

// lend gives each log that lacks a year or a zone those of its nearest neighbour.
func lend(logs []*Log) {
	for i, l := range logs {
		if l.lacks&kubelog.AssumedYear != 0 {
			if lender := nearest(logs, i, (*Log).hasYear); lender != nil {
				l.Start = inNearestYear(l.Start, lender.Start)
				l.Options.Year = l.Start.Year()
				l.Borrowed |= kubelog.AssumedYear
			}
		}
		if l.lacks&kubelog.AssumedZone != 0 {
			if lender := nearest(logs, i, (*Log).hasZone); lender != nil {
				_, east := lender.Start.Zone()
				l.Options.Location = time.FixedZone("", east)
				l.Start = l.Start.Add(-time.Duration(east) * time.Second)
				l.Borrowed |= kubelog.AssumedZone
			}
		}
	}
}

func (l *Log) hasYear() bool { return !l.Start.IsZero() && l.lacks&kubelog.AssumedYear == 0 }
func (l *Log) hasZone() bool { return l.zoned }

// nearest returns the lender that shares the most folders with logs[i], and among
// those the one that starts closest to it in the calendar.
func nearest(logs []*Log, i int, lends func(*Log) bool) (best *Log) {
	// Logs are in the order of their paths, so the best is among the next few.
	const candidates = 32
	var bestShared int
	var bestGap time.Duration
	for _, step := range []int{-1, +1} {
		for j, n := i+step, 0; 0 <= j && j < len(logs) && n < candidates; j += step {
			other := logs[j]
			if !lends(other) {
				continue
			}
			n++
			shared := sharedFolders(logs[i].file.name, other.file.name)
			gap := inNearestYear(logs[i].Start, other.Start).Sub(other.Start).Abs()
			if best == nil || shared > bestShared || shared == bestShared && gap < bestGap {
				best, bestShared, bestGap = other, shared, gap
			}
		}
	}
	return best
}

func sharedFolders(a, b string) int {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return strings.Count(filepath.ToSlash(a[:n]), "/")
}

// inNearestYear moves t by whole years to be as near to other as it can.
func inNearestYear(t, other time.Time) time.Time {
	best := t.AddDate(other.Year()-t.Year(), 0, 0)
	for _, years := range []int{-1, +1} {
		if moved := t.AddDate(other.Year()-t.Year()+years, 0, 0); moved.Sub(other).Abs() < best.Sub(other).Abs() {
			best = moved
		}
	}
	return best
}
