// Package follow reads logs while they are written, and yields each line once.
//
// It keeps three things apart:
//
//   - A file is on disk. Package watch keeps it open under whatever name it gets.
//   - A text is what a program has written into one log. It is known by a [fingerprint] of its
//     bytes, never by a name, and it has the one position up to which it has been yielded.
//   - A copy is a text, or its start, in one file. Rotating, compressing, linking and copying
//     only add and remove copies.
//
// The [catalog] sorts what the files hold into texts. A [pass] resumes a text from its checkpoint
// in its best copy, and ends with a new checkpoint, so a quiet log needs no Reader. The
// [stateFile] keeps the fingerprints and the checkpoints for the next run.
//
// Names say only what content cannot: which files are worth a look, in which order those of one
// log were written, and that a writer has moved on because another text has its path.
package follow

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// ErrLost is logfile.ErrLost.
var ErrLost = errors.New("lines are lost")

// A Config says what to follow. Only StateFile, Exclude, Tick and Piped may be empty.
type Config struct {
	Paths     []string // files and folders
	StateFile string
	Exclude   func(path string) bool
	Flush     func() error
	Tick      func(now time.Time)
	Logs      Logs
	Timing    Timing
	// Piped has the events of other sources, to be yielded in between. It is closed at their end.
	Piped <-chan Piped
}

// A Piped is an event or an error.
type Piped struct {
	Event *kubelog.Event
	Err   error
}

// Timing says how long following waits.
type Timing struct {
	// Quiet is how long a file must not change to count as complete, and its last record too.
	Quiet time.Duration
	// Linger is how long a file that has lost its name is kept for a writer that has not noticed.
	Linger time.Duration
	// Remember is how long that is if no other file has taken over. It is also how long a text
	// that no file holds is known, in case a copy turns up.
	Remember time.Duration
	// Abandoned is how long a line without its end waits, if nothing shows that its writer has gone.
	Abandoned time.Duration
	// Save is how often the state is written while events flow.
	Save time.Duration
}

// DefaultTiming is what the manual describes.
var DefaultTiming = Timing{
	Quiet: 750 * time.Millisecond, Linger: 5 * time.Second, Remember: 5 * time.Minute, Abandoned: time.Hour,
	Save: 250 * time.Millisecond,
}

// Logs knows what texts mean: which are logs, and how they are dated and decoded.
type Logs interface {
	// Survey looks at the head of a text. It returns a Log even for one that seems to be none,
	// but nil for one that must not be read whatever its name.
	Survey(f *bundle.File, text io.Reader) (log Log, isLog bool)
	// Restore returns a Log of an earlier run.
	Restore(name string, dating Dating) Log
	// Date gives years and zones to new logs. Those of one series are oldest first.
	Date(ctx context.Context, known, fresh []Log)
}

// A Log is what is known of one text besides its bytes.
type Log interface {
	// Name is the path under which its events appear.
	Name() string
	Rename(name string)
	// Reader returns one with the log's options, to be used until the next call for any Log.
	Reader() *kubelog.Reader
	// Accept completes an event of the log that is about to be yielded, and reports whether it should be.
	Accept(e *kubelog.Event) bool
	Dating() Dating
}

// A follower is one call of Run. All of it belongs to the caller's goroutine.
type follower struct {
	*session
	catalog *catalog
	state   *stateFile // or nil
	piped   <-chan Piped
}

// Run is the loop of logfile.Follow.
func Run(ctx context.Context, cfg Config, yield func(*kubelog.Event, error) bool) {
	f := &follower{session: newSession(ctx, &cfg, yield), piped: cfg.Piped}
	defer f.stop()
	var err error
	f.state, err = openStateFile(cfg.StateFile, cfg.Paths)
	if err != nil {
		f.emit(nil, err)
		return
	}
	defer f.state.close()
	watcher := watch.New(cfg.Paths, func(path string) bool {
		return f.state.owns(path) || (cfg.Exclude != nil && cfg.Exclude(path))
	})
	defer watcher.Close()
	f.catalog = newCatalog(f.session, watcher)
	defer f.catalog.close()
	if err := f.state.load(f.catalog); err != nil {
		f.emit(nil, err)
		return
	}
	f.loop()
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func (f *follower) loop() {
	hasFiles := slices.ContainsFunc(f.Paths, exists)
	for f.ctx.Err() == nil {
		f.alarm.clear()
		start := time.Now()
		f.catalog.update()
		f.readTexts()
		f.catalog.tidy()
		f.tick(start)
		f.deliver()
		if !hasFiles && f.piped == nil {
			break
		}
		f.wait()
	}
	if f.state == nil && !f.left {
		f.drain()
	}
	f.saveDue.Store(true)
	f.deliver()
}

// tick tells the caller when the round began in which every text has just had its turn. Lines that were
// written since then may not have been seen.
func (f *follower) tick(start time.Time) {
	if f.Tick != nil && f.ctx.Err() == nil {
		f.Tick(start)
		f.alarm.set(start.Add(f.Timing.Quiet))
	}
}

func (f *follower) wait() {
	select {
	case <-f.ctx.Done():
	case <-f.catalog.watcher.Changes:
	case <-f.alarm.ring():
	case p, ok := <-f.piped:
		if !ok {
			f.piped = nil
			return
		}
		f.emit(p.Event, p.Err)
		for range len(f.piped) {
			p = <-f.piped
			f.emit(p.Event, p.Err)
		}
	}
}

// deliver has the caller deliver the events that it has buffered, and then saves the state if
// that is due. A failure of either ends the loop.
func (f *follower) deliver() {
	if f.broken {
		return
	}
	due := f.saveDue.Load()
	err := f.Flush()
	switch {
	case err != nil, f.state == nil, !f.unsaved:
	case due:
		err = f.state.save(f.catalog)
		f.unsaved = false
	default:
		f.alarm.set(time.Now().Add(f.Timing.Save))
	}
	if due {
		f.saveDue.Store(false)
		time.AfterFunc(f.Timing.Save, func() { f.saveDue.Store(true) })
	}
	if err != nil {
		f.broken = true
		f.emit(nil, err)
		f.leave()
	}
}
