package logfile

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/watch"
)

// ErrLost is wrapped by the error that says that lines of a followed log are gone for good.
var ErrLost = errors.New("lines are lost")

// How long following waits. Tests shorten these.
var (
	// quiet is how long a file must not change for its last record to count as complete.
	quiet = 750 * time.Millisecond
	// linger is how long a file that has lost its name is kept for a writer that has not
	// noticed. It is sixty times that until another file takes over.
	linger = 5 * time.Second
	// saveEvery is how often the state is written while events flow.
	saveEvery = 250 * time.Millisecond
)

// Follow yields the events of the logs at paths from their starts, and then as they are
// written, until ctx ends or the loop is left. They come in order of arrival, not merged by
// time. An event is valid until the next is yielded.
//
// It takes up the files that appear in a folder. Through any rotation, by renaming, copying,
// truncating or compressing, it neither loses nor repeats a line, however slow the loop is.
// If lines are destroyed before it could read them, it yields an error that wraps [ErrLost].
// An error comes with a nil event, and most concern one log only.
//
// The loop ends without an error when ctx does; Options.Until does not end it. It ends with
// one if Options.Flush fails, if the StateFile cannot be read or written, or if none of the
// paths exists at the start. If all paths are pipes, it ends when they have.
//
// With a StateFile, Follow goes on after the last event that the previous run yielded. The
// event at which the loop was left counts as undelivered, and comes again. If the run was
// killed, so may those of its last second. Pipes have no state.
func Follow(ctx context.Context, paths []string, opts *Options) iter.Seq2[*kubelog.Event, error] {
	return func(yield func(*kubelog.Event, error) bool) {
		f := &follower{set: newSet(opts), yield: yield, files: map[*watch.File]*followedFile{}}
		f.ctx, f.stop = context.WithCancel(ctx)
		defer f.stop()
		defer f.set.Close()
		pipes := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isPipe(path) })
		files := slices.DeleteFunc(slices.Clone(paths), isPipe)
		if len(files) == 0 && len(pipes) == 1 {
			readPipe(ctx, pipes[0], f.set.opts, yield)
			return
		}
		f.paths = files
		if err := f.load(); err != nil {
			yield(nil, err)
			return
		}
		f.watcher = watch.New(files, f.excluded)
		defer f.watcher.Close()
		f.startPipes(pipes)
		f.run(slices.ContainsFunc(files, exists))
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// A follower is one call of Follow. All of it belongs to the caller's goroutine.
//
// The watcher tells it of files. It adopts each as a copy of a track, which is a text that
// is read once, whichever files hold it over time. It reads in passes: each resumes a track
// from its checkpoint and ends with a new one, so a quiet log needs no Reader.
type follower struct {
	ctx      context.Context
	stop     context.CancelFunc
	set      *Set // for its options and its walker
	yield    func(*kubelog.Event, error) bool
	left     bool // the loop wants no more
	draining bool // ctx has ended, and the last records are being yielded

	paths, savedPaths []string // but for pipes: of this run, and of the one that wrote the state

	watcher *watch.Watcher
	files   map[*watch.File]*followedFile
	pending []*followedFile // not adopted yet
	tracks  []*track        // those of one series oldest first
	started time.Time
	listed  bool      // the files of the start have been taken from the watcher
	adopted bool      // the files of the start have been looked at
	wake    time.Time // when there will be work even if no file changes

	reader    *kubelog.Reader
	readerKey readerKey

	piped chan pipedEvent
	pipes int // that have not ended

	unsaved bool
	saveDue atomic.Bool
	broken  bool // Flush has failed, so what was yielded may not have been delivered
}

func (f *follower) run(hasFiles bool) {
	f.started = time.Now()
	f.saveDue.Store(true)
	for f.ctx.Err() == nil {
		f.wake = time.Time{}
		f.takeChanges()
		f.adoptPending()
		f.readTracks()
		f.releaseFiles()
		f.pause()
		if !hasFiles && f.pipes == 0 {
			break
		}
		f.wait()
	}
	if f.set.opts.StateFile == "" && !f.left {
		f.drain()
	}
	f.saveDue.Store(true)
	f.pause()
}

// wakeAt sees to it that the loop runs again no later than t.
func (f *follower) wakeAt(t time.Time) {
	if f.wake.IsZero() || t.Before(f.wake) {
		f.wake = t
	}
}

// waited reports whether t has come, and otherwise wakes the loop then.
func (f *follower) waited(t time.Time) bool {
	if time.Now().Before(t) {
		f.wakeAt(t)
		return false
	}
	return true
}

func (f *follower) wait() {
	var alarm <-chan time.Time
	if !f.wake.IsZero() {
		alarm = time.After(time.Until(f.wake))
	}
	select {
	case <-f.ctx.Done():
	case <-f.watcher.Changes:
	case <-alarm:
	case p := <-f.piped:
		f.yieldPiped(p)
	}
}

// emit yields an event or an error, unless the loop has been left.
func (f *follower) emit(e *kubelog.Event, err error) {
	if !f.left && !f.yield(e, err) {
		f.left = true
		f.stop()
	}
}

// pause has the caller deliver its events, and saves the state if that is due.
func (f *follower) pause() {
	if f.broken {
		return
	}
	due := f.saveDue.Load()
	err := f.set.opts.Flush()
	if err == nil && f.unsaved && f.set.opts.StateFile != "" {
		if due {
			err = f.save()
		} else {
			f.wakeAt(time.Now().Add(saveEvery))
		}
	}
	if due {
		f.saveDue.Store(false)
		time.AfterFunc(saveEvery, func() { f.saveDue.Store(true) })
	}
	if err != nil {
		f.broken = true
		f.emit(nil, err)
		f.left = true
		f.stop()
	}
}
