// Package input finds the logs behind a command line: in files, pipes, folders
// and support bundles, compressed or not. It goes by content, never by name, and
// writes nothing to disk.
//
// [Set.Find] reads the start of every file, to tell logs from the rest and to
// lend a year and a zone to those that lack one. Each [Log] can then be opened,
// in any order and from any goroutine.
package input

import (
	"fmt"
	"io"
	"io/fs"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
)

// lookahead is how far a Reader looks for a year and a zone. It is set because a
// Reader would otherwise not look at all in a stream that cannot seek.
const lookahead = 1 << 20

// A Set is the logs of one command line. Fill in the first fields and call Find.
type Set struct {
	Year     int            // for records that have none; 0 to infer it
	Location *time.Location // likewise
	Stdin    io.Reader      // what the path "-" means
	Follow   bool           // pipes may never end, so Find must not wait for them

	Logs    []*Log
	Skipped int     // files in folders and bundles that are not logs
	Errors  []error // one for each file that Find could not read

	alone   bool            // there is one path
	visited map[string]bool // real paths, so that a link does not count a log twice
	files   int             // in bundles
	scout   *kubelog.Reader
	memory  memory
	cursors cursors
	closers []io.Closer

	done, total atomic.Int64
}

// A Log is one stream of text.
type Log struct {
	// Options is for the log's Reader. Source is its name: a path, which goes on
	// into a bundle as if that were a folder, or "" for standard input.
	Options kubelog.Options
	// Start is the time of the first event that has one. It is zero for a log
	// that is read alone.
	Start time.Time
	// Borrowed says which of the Options came from a neighbour.
	Borrowed kubelog.Assumed
	// Pipe reports whether reading may have to wait for a writer.
	Pipe bool
	// Growable reports whether this is an uncompressed file, named by Source.
	Growable bool

	set   *Set
	file  file
	lacks kubelog.Assumed // what Start had to assume
	zoned bool            // Start is in the zone of the program that wrote it
}

// A file is bytes as they are stored: on disk, in a bundle or in memory.
type file struct {
	name   string
	size   int64
	open   func() (io.ReadCloser, error)
	named  bool // on the command line, so it is read whatever it holds
	pipe   bool // it can be read only once
	depth  int  // how many layers of packing are around it
	budget *budget
}

// Find adds the logs at paths, or on standard input if there are none.
func (s *Set) Find(paths []string) {
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	s.alone, s.visited = len(paths) == 1, map[string]bool{}
	for _, path := range paths {
		s.addPath(path)
	}
	lend(s.Logs)

	var total int64
	for _, l := range s.Logs {
		if l.Pipe {
			return
		}
		total += l.file.size
	}
	s.total.Store(total)
}

// Progress returns how many stored bytes of the logs have been read, and how
// many there are, or 0 while that is not known. It may be called at any time.
func (s *Set) Progress() (done, total int64) { return s.done.Load(), s.total.Load() }

// Close releases the bundles.
func (s *Set) Close() {
	s.cursors.close()
	_ = closeAll(s.closers) // they were only read
}

func (s *Set) fail(name string, err error) { s.Errors = append(s.Errors, named(name, err)) }

// Open returns the log's text. Call it once.
func (l *Log) Open() (io.ReadCloser, error) {
	stored, err := l.file.open()
	if err != nil {
		return nil, err
	}
	var src io.Reader = counter{stored, &l.set.done}
	if l.file.depth > 0 {
		src = l.file.budget.reading(src)
	}
	c, err := unpack(src, 0, l.file.budget.reading)
	if err != nil {
		stored.Close()
		return nil, err
	}
	c.closers = append(c.closers, stored)
	return c, nil
}

// Name returns the log's name for a message.
func (l *Log) Name() string { return displayName(l.Options.Source) }

// Wrap puts the log's name on an error from reading it. It returns nil for nil.
func (l *Log) Wrap(err error) error {
	if err == nil {
		return nil
	}
	return named(l.Options.Source, err)
}

func displayName(name string) string {
	if name == "" {
		return "standard input"
	}
	return name
}

func named(name string, err error) error {
	if path, ok := err.(*fs.PathError); ok && path.Path == name {
		err = path.Err
	}
	return fmt.Errorf("%s: %w", displayName(name), err)
}
