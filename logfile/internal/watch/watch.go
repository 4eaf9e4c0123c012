// Package watch keeps the files behind some paths open, and says when they change.
//
// It opens a file as soon as that appears, on a goroutine of its own, so that its caller
// can fall behind by any number of rotations and still read every file.
package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/kubelog/kubelog/logfile/internal/fileid"
)

const (
	// gather is how long notifications are collected, since a busy log makes thousands.
	gather = 10 * time.Millisecond
	// All paths are listed again every so often. Notifications are not to be had on some
	// file systems, which does not show, nor for a file that was moved elsewhere.
	relistNotified, relistBlind = time.Second, 200 * time.Millisecond
)

// A File stays the same under whatever name it gets.
type File struct {
	*os.File

	// The rest belongs to the Watcher's lock.
	status  Status
	info    fs.FileInfo
	changed bool // status has not been taken
	taken   bool // some status has been
	listed  int  // the last listing that had it
}

// A Status is what was last seen of a File.
type Status struct {
	File *File
	Path string // its last
	Root string // the given path through which it was found
	Kind Kind
	// Listing is the number of the listing that found it. Of two files that have had one path,
	// this tells the older. Written does not, as the last write may be noticed late.
	Listing int
	Size    int64
	// Shrunk is the size before the first truncation since the last Take, or 0.
	Shrunk int64
	// Written is when its contents last changed.
	Written time.Time
	// GoneSince is zero while one of the paths leads to it.
	GoneSince time.Time
	// Replaced reports whether it is gone, and another file with some content has its Path.
	Replaced bool
}

// Gone reports whether none of the paths leads to the file now.
func (s *Status) Gone() bool { return !s.GoneSince.IsZero() }

// A Kind says why a file is watched.
type Kind int

// The kinds.
const (
	Named           Kind = iota // it had one of the given paths
	InFolder                    // it is below one
	Sibling                     // it looks like a rotated file of a Named one
	SiblingOfTarget             // or of one that a link leads to
)

// A Watcher is safe for concurrent use.
type Watcher struct {
	// Changes gets a value when there is something to Take.
	Changes chan struct{}

	paths    []string
	exclude  func(path string) bool
	notifier *fsnotify.Watcher // nil if the system has none to give
	done     chan struct{}
	running  sync.WaitGroup

	mu       sync.Mutex
	files    []*File
	byID     fileid.Map[*File]
	byPath   map[string]*File // also by the targets of links
	listings int
	changed  []*File
	errs     []error
	failed   map[string]bool // paths whose error has been reported
}

// New opens all files, and starts to watch. exclude passes over paths within folders.
func New(paths []string, exclude func(path string) bool) *Watcher {
	notifier, _ := fsnotify.NewWatcher() // without one, listing does it all
	return start(paths, exclude, notifier)
}

func start(paths []string, exclude func(path string) bool, notifier *fsnotify.Watcher) *Watcher {
	w := &Watcher{
		Changes: make(chan struct{}, 1), paths: paths, exclude: exclude, notifier: notifier,
		done: make(chan struct{}), failed: map[string]bool{},
	}
	w.List()
	w.running.Go(w.run)
	return w
}

// Close closes all files.
func (w *Watcher) Close() {
	close(w.done)
	w.running.Wait()
	if w.notifier != nil {
		w.notifier.Close()
	}
	for _, f := range w.files {
		f.Close()
	}
}

// Has reports whether the file that info describes is watched, under any name.
func (w *Watcher) Has(info fs.FileInfo) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, known := w.byID.Get(info)
	return known
}

// ForgetShrinking makes the next Shrunk of f speak only of truncations from now on.
func (w *Watcher) ForgetShrinking(f *File) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.restat(f)
	f.status.Shrunk = 0
}

// Take returns the files that have appeared or changed, and the new errors.
func (w *Watcher) Take() (changed []Status, errs []error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range w.changed {
		changed = append(changed, f.status)
		f.changed = false
		f.taken = true
		f.status.Shrunk = 0
	}
	errs = w.errs
	w.changed = nil
	w.errs = nil
	return changed, errs
}

// NewPaths returns the paths of the files that no Take has returned yet.
func (w *Watcher) NewPaths() (paths []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range w.changed {
		if !f.taken {
			paths = append(paths, f.status.Path)
		}
	}
	return paths
}

// Release closes a file that is Gone. It refuses if there is news of it to Take.
func (w *Watcher) Release(f *File) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.restat(f)
	if f.changed {
		return false
	}
	w.files = slices.DeleteFunc(w.files, func(other *File) bool { return other == f })
	w.byID.Delete(f.info)
	f.Close()
	return true
}

func (w *Watcher) run() {
	var events <-chan fsnotify.Event
	var errs <-chan error
	if w.notifier != nil {
		events = w.notifier.Events
		errs = w.notifier.Errors
	}
	written := map[string]bool{}
	var gathered <-chan time.Time
	var moved bool
	relist := time.NewTimer(relistBlind)
	defer relist.Stop()
	for {
		select {
		case <-w.done:
			return
		case event := <-events:
			if event.Has(fsnotify.Write) {
				written[filepath.Clean(event.Name)] = true
			} else if !event.Has(fsnotify.Chmod) && !w.excluded(event.Name) {
				moved = true
			}
			if gathered == nil {
				gathered = time.After(gather)
			}
		case err := <-errs:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // any other only delays news until the next listing
				relist.Reset(0)
			}
		case <-gathered:
			if moved {
				relist.Reset(0)
			}
			w.restatPaths(written)
			clear(written)
			moved = false
			gathered = nil
		case <-relist.C:
			relist.Reset(w.List())
		}
	}
}

func (w *Watcher) excluded(path string) bool { return w.exclude != nil && w.exclude(path) }

func (w *Watcher) restatPaths(paths map[string]bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for path := range paths {
		if f := w.byPath[path]; f != nil {
			w.restat(f)
		}
	}
}

func (w *Watcher) restat(f *File) {
	if info, err := f.Stat(); err == nil {
		w.update(f, info)
	}
}

func (w *Watcher) update(f *File, info fs.FileInfo) {
	if info.Size() == f.info.Size() && info.ModTime().Equal(f.info.ModTime()) {
		return
	}
	if info.Size() < f.status.Size && f.status.Shrunk == 0 {
		f.status.Shrunk = f.status.Size
	}
	f.info = info
	f.status.Size = info.Size()
	f.status.Written = time.Now()
	w.report(f)
}

func (w *Watcher) report(f *File) {
	if !f.changed {
		f.changed = true
		w.changed = append(w.changed, f)
	}
	w.signal()
}

func (w *Watcher) signal() {
	select {
	case w.Changes <- struct{}{}:
	default:
	}
}
