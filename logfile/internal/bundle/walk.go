package bundle

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/kubelog/kubelog/internal/scan/packing"
	"github.com/kubelog/kubelog/logfile/internal/fileid"
)

// A Walker visits files. Set its exported fields, and call Walk.
type Walker struct {
	Stdin io.Reader // what the path "-" means
	// Exclude reports whether to pass over a file or a folder within a folder.
	Exclude func(path string) bool
	// Visit may read as much of a file's text as it likes, and reports whether the
	// file will be opened later.
	Visit func(f *File, text io.Reader) (keep bool)
	Skip  func(name, reason string)
	Fail  func(name string, err error)

	Spool Spool

	files   fileSystem
	visited fileid.Map[bool] // so that no link, soft or hard, counts a file twice
	named   fileid.Map[bool] // the files that Walk was given
	// hasLinks is set once one file may have several names. An fs.FS without links can serve
	// different files from temporary ones, which then seem to be the same.
	hasLinks  bool
	readStdin bool
	members   int
	closers   []io.Closer
	surveyed  recording // what Visit has read of a file that cannot be opened again at little cost
}

// Walk visits the files at paths, each once.
func (w *Walker) Walk(ctx context.Context, paths []string) {
	w.files = disk{}
	w.hasLinks = true
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			w.named.Add(info, true)
		}
	}
	for _, path := range paths {
		if path == "-" {
			w.addStdin(ctx)
		} else {
			w.addPath(ctx, path, true)
		}
	}
}

// Close releases what the Files need.
func (w *Walker) Close() error {
	closers := w.closers
	w.surveyed = recording{}
	w.closers = nil
	return errors.Join(closeAll(closers), w.Spool.Close())
}

// addPath follows links, since /var/log/containers holds nothing else.
func (w *Walker) addPath(ctx context.Context, path string, named bool) {
	if ctx.Err() != nil {
		return
	}
	info, err := w.files.Stat(path)
	if err == nil && isOnDisk(info) {
		if isNew := w.visited.Add(info, true); !isNew && w.hasLinks {
			return
		}
		alsoNamed, _ := w.named.Get(info)
		named = named || alsoNamed
	}
	switch {
	case !named && w.Exclude != nil && w.Exclude(path):
		w.Skip(path, "excluded")
	case !named && errors.Is(err, fs.ErrNotExist):
		w.Skip(path, "a link to nothing")
	case err != nil:
		w.Fail(path, err)
	case info.IsDir():
		w.addFolder(ctx, path, info)
	case info.Mode().IsRegular():
		f := w.regularFile(path, info)
		f.Named = named
		w.addFile(ctx, f)
	case named:
		pipe, err := w.files.Open(path)
		if err != nil {
			w.Fail(path, err)
			return
		}
		w.closers = append(w.closers, pipe)
		w.AddPipe(ctx, path, pipe)
	default:
		w.Skip(path, "a socket, a device or a pipe") // which could block for ever
	}
}

func (w *Walker) addFolder(ctx context.Context, path string, info fs.FileInfo) {
	entries, err := w.files.ReadDir(path)
	if err != nil {
		w.Fail(path, err)
	}
	for _, entry := range entries {
		name := w.files.join(path, entry.Name())
		isLink := entry.Type() == fs.ModeSymlink
		w.hasLinks = w.hasLinks || isLink
		if isLink && !isOnDisk(info) { // nothing would show a loop
			w.Skip(name, "a link")
		} else {
			w.addPath(ctx, name, false)
		}
	}
}

func (w *Walker) addStdin(ctx context.Context) {
	if w.readStdin {
		return
	}
	w.readStdin = true
	file, ok := w.Stdin.(*os.File)
	if ok {
		info, statErr := file.Stat()
		offset, seekErr := file.Seek(0, io.SeekCurrent)
		if statErr == nil && seekErr == nil && info.Mode().IsRegular() && info.Size() > offset {
			w.AddOpen(ctx, "", io.NewSectionReader(file, offset, info.Size()-offset), true)
			return
		}
	}
	w.AddPipe(ctx, "", w.Stdin)
}

// AddOpen visits a file that the caller keeps open, or the files that it holds.
func (w *Walker) AddOpen(ctx context.Context, name string, stored *io.SectionReader, named bool) {
	f := &File{Name: name, Size: stored.Size(), Named: named}
	f.placeAt(func() (Text, error) { return section{stored, borrowed{}}, nil }, 0)
	w.addFile(ctx, f)
}

func (w *Walker) addFile(ctx context.Context, f *File) {
	f.budget = new(budget)
	f.budget.stored.Store(f.Size)
	w.addClosed(ctx, f)
}

// AddPipe visits a stream that the caller closes, or the files that it holds.
func (w *Walker) AddPipe(ctx context.Context, name string, pipe io.Reader) {
	f := &File{Name: name, Named: true, Pipe: true, budget: new(budget)}
	w.add(ctx, f, counter{pipe, &f.budget.stored}, false)
}

// addClosed adds a file that is cheap to open.
func (w *Walker) addClosed(ctx context.Context, f *File) {
	stored, err := f.open()
	if err != nil {
		w.Fail(f.Name, err)
		return
	}
	defer stored.Close()
	var src io.Reader = stored
	if f.depth > 0 {
		src = f.budget.finding(stored)
	}
	w.add(ctx, f, src, false)
}

// add adds f, whose bytes are in stored, or the files that it holds. A passing file
// is one whose only way back is through all that comes before it.
func (w *Walker) add(ctx context.Context, f *File, stored io.Reader, passing bool) {
	c, err := unpack(stored, f.depth, f.budget.finding)
	if err != nil {
		w.Fail(f.Name, err)
		return
	}
	f.packed = c.layers > 0
	if f.Pipe && c.packing == packing.None {
		var taken bytes.Buffer
		f.open = func() (io.ReadCloser, error) { return readCloser{io.MultiReader(&taken, c), c}, nil }
		w.Visit(f, io.TeeReader(c, &taken))
		return
	}
	defer c.Close()
	text := cancellable{ctx, c}
	switch {
	case c.packing == packing.Tar:
		err = w.addTar(ctx, f, c)
	case c.packing == packing.Zip:
		err = w.addZip(ctx, f, c)
	case passing:
		taken := &w.surveyed
		taken.reset(&w.Spool)
		wanted := w.Visit(f, io.TeeReader(text, taken))
		if wanted && taken.err == nil {
			_ = w.keep(f, taken.followedBy(text)) // f can still be opened
		}
	default:
		w.Visit(f, text)
	}
	if err != nil {
		w.Fail(f.Name, err)
	}
}

// keep moves the text of f to the spool. If there is no room, f stays where it is,
// and its open goes the long way or says why it cannot.
func (w *Walker) keep(f *File, text io.Reader) error {
	held, err := w.Spool.Hold(text)
	if err != nil {
		return err
	}
	f.Size = held.Size
	f.Pipe = false
	f.depth = 0
	f.open = func() (io.ReadCloser, error) { return io.NopCloser(held.Open()), nil }
	return nil
}

// Drain reads a Pipe to its end, so that it becomes a File like any other.
func (w *Walker) Drain(ctx context.Context, f *File) error {
	text, err := f.open()
	if err != nil {
		return err
	}
	defer text.Close()
	return w.keep(f, cancellable{ctx, text})
}

// Cancellable returns a reader of r that fails once ctx has ended.
func Cancellable(ctx context.Context, r io.Reader) io.Reader { return cancellable{ctx, r} }

type cancellable struct {
	ctx context.Context
	r   io.Reader
}

func (c cancellable) Read(p []byte) (int, error) {
	if err := c.ctx.Err(); err != nil {
		return 0, err
	}
	return c.r.Read(p)
}
