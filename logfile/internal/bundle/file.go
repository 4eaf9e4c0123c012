// Package bundle finds the files behind a list of paths: in folders, pipes and
// archives, compressed or not and within each other. It tells packings by content,
// never by name.
package bundle

import (
	"io"
	"sync/atomic"
)

// A File is a stream of text. Unless it is a Pipe, it can be opened any number of
// times, from any goroutine, until its Walker is closed.
type File struct {
	// Name is a path, which goes on into an archive as if that were a folder. It is
	// "" for standard input.
	Name  string
	Size  int64 // of the bytes that Open counts; 0 for a Pipe
	Named bool  // the caller gave this very path
	Pipe  bool

	// open returns the bytes as they are stored. openAt is nil unless they can be
	// read at any offset.
	open   func() (io.ReadCloser, error)
	openAt func() (Text, error)
	packed bool // the stored bytes are compressed
	depth  int  // how many layers of packing are around them
	budget *budget
	spent  atomic.Int64 // this file's share of budget.read
}

// Text is the text of a file, to be read at any offset.
type Text interface {
	io.ReaderAt
	io.Closer
}

// Seekable reports whether the text can be read at any offset as it is stored.
func (f *File) Seekable() bool { return f.openAt != nil && !f.packed }

// Open returns the text. It adds the stored bytes that it reads to progress. If f is Seekable,
// the text is an io.ReaderAt too, and what is read so is not counted.
func (f *File) Open(progress *atomic.Int64) (io.ReadCloser, error) {
	stored, err := f.open()
	if err != nil {
		return nil, err
	}
	var src io.Reader = counter{stored, progress}
	if f.Seekable() {
		return struct {
			io.Reader
			Text
		}{src, stored.(Text)}, nil
	}
	f.budget.read.Add(-f.spent.Swap(0)) // a second reading is no further expansion
	limit := func(r io.Reader) io.Reader {
		return counter{limited{r, &f.budget.read, &f.budget.stored}, &f.spent}
	}
	if f.depth > 0 {
		src = limit(src)
	}
	c, err := unpack(src, 0, limit)
	if err != nil {
		stored.Close()
		return nil, err
	}
	c.closers = append(c.closers, stored)
	return c, nil
}

// Rewinder returns the text of a File that is not Seekable, nor a Pipe. That is not safe for
// concurrent use, and each step back starts again from the top. It opens nothing before the first ReadAt.
func (f *File) Rewinder() Text { return &rewinder{file: f} }

// A rewinder reads a stream at offsets.
type rewinder struct {
	file   *File
	text   io.ReadCloser // nil while closed
	offset int64
}

func (r *rewinder) ReadAt(p []byte, offset int64) (n int, err error) {
	if r.text == nil || offset < r.offset {
		r.Close()
		r.text, err = r.file.Open(new(atomic.Int64))
		if err != nil {
			return 0, err
		}
	}
	skipped, err := io.CopyN(io.Discard, r.text, offset-r.offset)
	r.offset += skipped
	for n < len(p) && err == nil {
		var more int
		more, err = r.text.Read(p[n:])
		n += more
	}
	r.offset += int64(n)
	return n, err
}

// Close frees the decompressor. The next ReadAt makes another.
func (r *rewinder) Close() error {
	text := r.text
	r.text = nil
	r.offset = 0
	if text == nil {
		return nil
	}
	return text.Close()
}

type readCloser struct {
	io.Reader
	io.Closer
}

// A section is part of a Text, and closes all of it.
type section struct {
	*io.SectionReader
	io.Closer
}

// borrowed is a Closer for what somebody else closes.
type borrowed struct{}

func (borrowed) Close() error { return nil }

// placeAt says that f's stored bytes are f.Size bytes at offset in another Text.
func (f *File) placeAt(open func() (Text, error), offset int64) {
	size := f.Size
	f.openAt = func() (Text, error) {
		whole, err := open()
		if err != nil {
			return nil, err
		}
		return section{io.NewSectionReader(whole, offset, size), whole}, nil
	}
	openAt := f.openAt
	f.open = func() (io.ReadCloser, error) {
		text, err := openAt()
		if err != nil {
			return nil, err
		}
		return text.(section), nil
	}
}
