package input

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"

	"github.com/klauspost/compress/zstd"
)

// smallFile is the size up to which a log in a tar is worth keeping in memory.
// The only other way back to it is through all that comes before it.
const smallFile = 1 << 20

// member returns a file inside the bundle f, whose content is c.
func (f file) member(c *content, name string, size int64) file {
	name = path.Clean("/" + name)
	if f.name == "" {
		name = name[1:]
	}
	return file{name: f.name + name, size: size, depth: f.depth + c.layers + 1, budget: f.budget}
}

func (s *Set) addZip(f file, c *content) error {
	stored, size, err := s.randomAccess(f, c)
	if err != nil {
		return err
	}
	bundle, err := zip.NewReader(stored, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // a name is only ever printed
		return err
	}
	bundle.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(maxWindow)))
	for _, entry := range bundle.File {
		if s.files++; s.files > maxFiles {
			return errTooMany
		}
		if entry.Mode().IsRegular() {
			m := f.member(c, entry.Name, int64(entry.UncompressedSize64))
			m.open = entry.Open
			s.addClosed(m)
		}
	}
	return nil
}

// randomAccess is for a zip, whose table of contents is at its end.
func (s *Set) randomAccess(f file, c *content) (io.ReaderAt, int64, error) {
	if f.depth == 0 && c.layers == 0 && !f.pipe {
		stored, err := f.open()
		if err != nil {
			return nil, 0, err
		}
		s.closers = append(s.closers, stored)
		return stored.(io.ReaderAt), f.size, nil
	}
	held, err := s.memory.hold(c)
	return bytes.NewReader(held), int64(len(held)), err
}

func (s *Set) addTar(f file, c *content) error {
	if f.pipe {
		err := s.memory.holdCompressed(&f, c)
		if !errors.Is(err, errNoRoom) {
			s.addClosed(f)
		}
		return err
	}
	bundle := tar.NewReader(c)
	for index := 0; ; index++ {
		entry, err := nextEntry(bundle)
		if err == io.EOF {
			// A checksum of the compression comes after the end of the tar.
			_, err = io.Copy(io.Discard, c)
			return err
		} else if err != nil {
			return err
		}
		if s.files++; s.files > maxFiles {
			return errTooMany
		}
		if entry.Typeflag == tar.TypeReg || entry.Typeflag == tar.TypeGNUSparse {
			m := f.member(c, entry.Name, entry.Size)
			m.open = func() (io.ReadCloser, error) { return s.cursors.open(&f, index) }
			s.addTarMember(m, bundle)
		}
	}
}

func nextEntry(bundle *tar.Reader) (*tar.Header, error) {
	entry, err := bundle.Next()
	if errors.Is(err, tar.ErrInsecurePath) { // a name is only ever printed
		return entry, nil
	} else if errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("the bundle is cut off: %w", err)
	}
	return entry, err
}

func (s *Set) addTarMember(m file, stored io.Reader) {
	if m.size > smallFile || s.memory.used > maxHeld/3 {
		s.add(m, stored)
		return
	}
	var whole bytes.Buffer
	before := len(s.Logs)
	s.add(m, io.TeeReader(stored, &whole))
	if len(s.Logs) == before || s.Logs[before].file.name != m.name {
		return // no log, or a bundle
	}
	// If that fails, the log is read from the tar, which reports the error.
	if s.memory.holdCompressed(&m, io.MultiReader(&whole, stored)) == nil {
		s.Logs[before].file = m
	}
}
