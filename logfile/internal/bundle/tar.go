package bundle

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"
)

var errBundleCut = fmt.Errorf("the bundle is %w", errCut)

// member returns a file inside the archive f, whose content is c.
func (w *Walker) member(f *File, c *content, name string, size int64) (*File, error) {
	w.members++
	if w.members > maxFiles {
		return nil, errTooMany
	}
	name = path.Clean("/" + name) // a name is only ever printed
	if f.Name == "" {
		name = name[1:]
	}
	return &File{Name: f.Name + name, Size: size, depth: f.depth + c.layers + 1, budget: f.budget}, nil
}

func (w *Walker) addTar(ctx context.Context, f *File, c *content) error {
	var src io.Reader = cancellable{ctx, c}
	var inPlace *io.SectionReader // lets the tar.Reader seek over what is not read
	if f.Seekable() {
		text, err := f.openAt()
		if err != nil {
			return err
		}
		defer text.Close()
		inPlace = io.NewSectionReader(text, 0, f.Size)
		src = inPlace
	}
	archive := tar.NewReader(src)
	for index := 0; ctx.Err() == nil; index++ {
		entry, err := nextEntry(archive)
		if err == io.EOF && inPlace == nil {
			// A checksum of the compression comes after the end of the tar.
			_, err = io.Copy(io.Discard, src)
			return err
		}
		if err == io.EOF {
			return nil
		}
		if err != nil {
			return err
		}
		m, err := w.member(f, c, entry.Name, entry.Size)
		switch {
		case err != nil:
			return err
		case entry.Typeflag == tar.TypeSymlink, entry.Typeflag == tar.TypeLink:
			w.Skip(m.Name, "a link")
		case entry.Typeflag != tar.TypeReg && entry.Typeflag != tar.TypeGNUSparse:
		case inPlace != nil && !isSparse(entry):
			offset, _ := inPlace.Seek(0, io.SeekCurrent)
			m.Size = min(m.Size, f.Size-offset)
			m.placeAt(f.openAt, offset)
			w.addClosed(ctx, m)
		default:
			m.open = func() (io.ReadCloser, error) { return openEntry(f, index) }
			w.add(ctx, m, f.budget.finding(untilCut(archive)), true)
		}
	}
	return nil
}

func isSparse(entry *tar.Header) bool {
	for key := range entry.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return entry.Typeflag == tar.TypeGNUSparse
}

func nextEntry(archive *tar.Reader) (*tar.Header, error) {
	entry, err := archive.Next()
	switch {
	case errors.Is(err, tar.ErrInsecurePath):
		return entry, nil
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil, errBundleCut
	}
	return entry, err
}

// untilCut ends a member quietly where its archive is cut off, which the archive
// itself reports.
func untilCut(r io.Reader) io.Reader {
	return translated{r, func(err error) error {
		if errors.Is(err, io.ErrUnexpectedEOF) {
			return io.EOF
		}
		return err
	}}
}

// openEntry is the long way to a member for which the spool had no room.
func openEntry(f *File, index int) (io.ReadCloser, error) {
	if f.Pipe {
		return nil, errNoRoom
	}
	stored, err := f.open()
	if err != nil {
		return nil, err
	}
	c, err := unpack(stored, 0, unlimited)
	if err != nil {
		stored.Close()
		return nil, err
	}
	c.closers = append(c.closers, stored)
	archive := tar.NewReader(c)
	for range index + 1 {
		_, err := nextEntry(archive)
		if err != nil {
			c.Close()
			return nil, err
		}
	}
	return readCloser{untilCut(archive), c}, nil
}
