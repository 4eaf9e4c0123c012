package logfile

import (
	"cmp"
	"path/filepath"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// A Log is one file or pipe of a [Set]. Its fields are for reading only.
type Log struct {
	_ struct{}

	// Name is a path, which goes on into a bundle as if that were a folder, or "" for
	// standard input. It is the Origin.Source of its events, unless they name a file themselves.
	Name string
	// Origin is what the path says of the sender. It fills in what the envelopes of an
	// event leave open.
	Origin kubelog.Origin
	// Series is the same for all files of one log: those that rotation made of it, and
	// those of a container's earlier runs.
	Series string
	// Pipe reports whether the log can be read only once.
	Pipe bool
	// Size is the log's share of the total of [Set.Progress].
	Size int64
	// Start is the time of its first event that has one. It is zero for a pipe that is
	// read alone.
	Start time.Time
	// Borrowed says what was taken from another log, because neither this one nor the
	// Options tell it. That is a guess, so Event.Assumed flags it too.
	Borrowed kubelog.Assumed

	set       *Set
	file      *bundle.File
	rotation  pathname.Rotation
	options   kubelog.Options // for its Reader
	assumedAt time.Time       // what options.Now returns, if that was replaced
	plan      kubelog.Plan    // zero for a pipe that is read alone
	counts    eventCounts
	outline
}

// Counts returns how many events the last reading of the Set came upon in l, within its window or not, and how
// many of those were plain lines. If most were, the log is in a format or an envelope that is not known. Call it
// once that reading has ended.
func (l *Log) Counts() (events, plain int64) { return l.counts.events, l.counts.plain }

type eventCounts struct{ events, plain int64 }

func (c *eventCounts) add(e *kubelog.Event) {
	c.events++
	if e.Format == kubelog.FormatPlain {
		c.plain++
	}
}

func (s *Set) newLog(f *bundle.File) *Log {
	l := &Log{Pipe: f.Pipe, set: s, file: f, options: s.opts.forReader()}
	if f.Name != "" {
		l.setName(f.Name)
	}
	return l
}

// setName sets all of l that comes from its path.
func (l *Log) setName(name string) {
	l.Name = name
	l.options.Source = name
	l.rotation = pathname.Rotated(filepath.ToSlash(filepath.Clean(name)))
	l.Series = filepath.FromSlash(l.rotation.Series)
	l.Origin = pathname.Sender(filepath.ToSlash(l.set.absolute(name)))
	l.Origin.Source = name
}

func (s *Set) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.workingDir, path)
}

// completeOrigin adds to o what the path says. A pod that the envelope names may be
// another, so the two are never mixed.
func (l *Log) completeOrigin(o *kubelog.Origin) {
	o.Host = cmp.Or(o.Host, l.Origin.Host)
	o.Program = cmp.Or(o.Program, l.Origin.Program)
	if o.Pod == "" || o.Pod == l.Origin.Pod {
		o.Namespace = cmp.Or(o.Namespace, l.Origin.Namespace)
		o.Pod = l.Origin.Pod
		o.Container = cmp.Or(o.Container, l.Origin.Container)
	}
}
