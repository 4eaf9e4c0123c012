package watch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/logfile/internal/fileid"
	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// maxFiles bounds what is kept open.
const maxFiles = 10_000

var errTooMany = fmt.Errorf("more than %d files to follow; name the ones that matter", maxFiles)

// A listing is one walk over the paths.
type listing struct {
	*Watcher
	found   map[string]*File
	entered fileid.Map[bool] // each folder is listed once, however many links lead to it
	blind   bool             // some folder is without notifications
	watched map[string]bool  // folders

	beside  map[string][]fs.DirEntry // the folders in which siblings have been looked for
	root    string                   // the given path that is being listed
	targets []linkTarget             // where the links to files lead
}

type linkTarget struct{ path, root string }

// List looks at all paths now, and returns how soon that should be done again.
func (w *Watcher) List() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	start := time.Now()
	w.listings++
	l := &listing{Watcher: w, blind: w.notifier == nil, found: map[string]*File{}, watched: map[string]bool{}, beside: map[string][]fs.DirEntry{}}
	for _, wantsFolders := range [...]bool{false, true} { // a file that is named may also be in a folder
		for _, path := range w.paths {
			if isFolder(path) == wantsFolders {
				l.root = path
				l.add(path, Named, true)
			}
		}
	}
	for _, path := range w.paths {
		l.root = path
		l.addSiblings(path, Sibling)
	}
	for _, target := range l.targets {
		l.root = target.root
		l.addSiblings(target.path, SiblingOfTarget)
	}
	w.byPath = l.found
	for _, f := range w.files {
		if f.listed != w.listings {
			w.noteGone(f)
		}
	}
	const share = 50 // of one core, as its inverse
	if l.blind {
		return max(relistBlind, share*time.Since(start))
	}
	return max(relistNotified, share*time.Since(start))
}

func (w *Watcher) noteGone(f *File) {
	w.restat(f)
	successor := w.byPath[filepath.Clean(f.status.Path)]
	replaced := successor != nil && successor.status.Size > 0
	if !f.status.Gone() || replaced != f.status.Replaced {
		f.status.GoneSince = time.Now()
		f.status.Replaced = replaced
		w.report(f)
	}
}

// add lists a file or a folder.
func (l *listing) add(path string, kind Kind, mayBeLink bool) {
	if kind != Named && l.excluded(path) {
		return
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && (kind != Named || l.listings > 1): // as in the midst of a rotation
	case err != nil:
		l.fail(path, err)
	case info.IsDir() && (kind == Named || kind == InFolder):
		l.addFolder(path, info)
	case info.Mode().IsRegular():
		f := l.addFile(path, info, kind)
		if f != nil && mayBeLink {
			l.watchTarget(path, f)
		}
	}
}

func (l *listing) addFolder(path string, info fs.FileInfo) {
	if isNew := l.entered.Add(info, true); !isNew {
		return
	}
	l.watch(path) // first, so that nothing can appear unseen
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.fail(path, err)
	}
	for _, entry := range entries {
		l.add(filepath.Join(path, entry.Name()), InFolder, entry.Type()&fs.ModeSymlink != 0)
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (l *listing) hasEntered(path string) bool {
	info, err := os.Stat(path)
	if err != nil {
		return false
	}
	entered, _ := l.entered.Get(info)
	return entered
}

// addSiblings lists what rotation has made of a file.
func (l *listing) addSiblings(path string, kind Kind) {
	path = filepath.Clean(path)
	own := pathname.Rotated(filepath.ToSlash(path))
	folder := filepath.Dir(path)
	if l.hasEntered(path) || l.hasEntered(folder) {
		return
	}
	l.watch(folder)
	if own.Retired() {
		return
	}
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	entries, read := l.beside[folder]
	if !read {
		entries, _ = os.ReadDir(folder) // the file may be readable where its folder is not
		l.beside[folder] = entries
	}
	first, _ := slices.BinarySearchFunc(entries, stem, func(e fs.DirEntry, stem string) int { return strings.Compare(e.Name(), stem) })
	for _, entry := range entries[first:] {
		if !strings.HasPrefix(entry.Name(), stem) {
			break
		}
		sibling := filepath.Join(folder, entry.Name())
		if r := pathname.Rotated(filepath.ToSlash(sibling)); r.Series == own.Series && r.Retired() {
			l.add(sibling, kind, false)
		}
	}
}

func (l *listing) addFile(path string, info fs.FileInfo, kind Kind) *File {
	key := filepath.Clean(path)
	f := l.byPath[key]
	if f == nil || !os.SameFile(f.info, info) {
		f = l.open(path, info, kind)
	}
	if f == nil {
		return nil
	}
	l.found[key] = f
	if f.listed == l.listings { // under another path
		return f
	}
	f.listed = l.listings
	if info.Size() != f.info.Size() || !info.ModTime().Equal(f.info.ModTime()) {
		l.restat(f)
	}
	if f.status.Gone() || f.status.Path != path {
		f.status.GoneSince = time.Time{}
		f.status.Replaced = false
		f.status.Path = path
		l.report(f)
	}
	return f
}

// open returns the File that info describes, or nil.
func (l *listing) open(path string, info fs.FileInfo, kind Kind) *File {
	if f, known := l.byID.Get(info); known {
		return f
	}
	if len(l.files) == maxFiles {
		l.fail("", errTooMany)
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		if !errors.Is(err, fs.ErrNotExist) {
			l.fail(path, err)
		}
		return nil
	}
	opened, err := file.Stat()
	if err != nil || !os.SameFile(opened, info) { // it has just been rotated, which brings another listing
		file.Close()
		return nil
	}
	f := &File{File: file, info: opened}
	f.status = Status{File: f, Root: l.root, Kind: kind, Listing: l.listings, Size: opened.Size(), Written: time.Now()}
	if opened.ModTime().Before(f.status.Written) {
		f.status.Written = opened.ModTime()
	}
	l.files = append(l.files, f)
	l.byID.Add(opened, f)
	return f
}

// watchTarget asks for notifications from where a link leads.
func (l *listing) watchTarget(path string, f *File) {
	target, err := filepath.EvalSymlinks(path)
	if err == nil && target != filepath.Clean(path) {
		l.found[target] = f
		l.watch(filepath.Dir(target))
		l.targets = append(l.targets, linkTarget{target, l.root})
	}
}

func (l *listing) watch(folder string) {
	folder = filepath.Clean(folder)
	if l.watched[folder] {
		return
	}
	l.watched[folder] = true
	// Adding a folder again is cheap, and right if another has taken its name.
	if l.notifier != nil && l.notifier.Add(folder) != nil {
		l.blind = true
	}
}

func (w *Watcher) fail(path string, err error) {
	if !w.failed[path] {
		w.failed[path] = true
		w.errs = append(w.errs, err)
		w.signal()
	}
}
