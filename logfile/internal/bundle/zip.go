package bundle

import (
	"archive/zip"
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

func (w *Walker) addZip(ctx context.Context, f *File, c *content) error {
	stored, err := w.randomAccess(ctx, f, c)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(stored, stored.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return w.addCutZip(ctx, f, c, stored)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor(zstd.WithDecoderMaxWindow(maxWindow)))
	for _, entry := range archive.File {
		m, err := w.member(f, c, withSlashes(entry.Name), int64(entry.UncompressedSize64))
		switch {
		case err != nil:
			return err
		case ctx.Err() != nil:
			return nil
		case entry.Flags&zipEncrypted != 0:
			w.Fail(m.Name, errors.New("encrypted; unpack the bundle first"))
		case entry.Mode().IsRegular() && !strings.HasSuffix(entry.Name, `\`):
			m.open = entry.Open
			w.addClosed(ctx, m)
		}
	}
	return nil
}

// withSlashes mends the names that PowerShell's Compress-Archive writes.
func withSlashes(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// randomAccess is for a zip, whose table of contents is at its end.
func (w *Walker) randomAccess(ctx context.Context, f *File, c *content) (*io.SectionReader, error) {
	if f.Seekable() {
		stored, err := f.openAt()
		if err != nil {
			return nil, err
		}
		w.closers = append(w.closers, stored)
		return io.NewSectionReader(stored, 0, f.Size), nil
	}
	return w.Spool.holdRaw(untilCut(cancellable{ctx, c}))
}

const zipEncrypted = 1 // a flag of an entry

// A zipHeader stands before the name, the extra fields and the data of each entry.
type zipHeader struct {
	Magic                  [4]byte
	Version, Flags, Method uint16
	Modified, Checksum     uint32
	Stored, Size           uint32 // 0 if the writer could not seek
	NameSize, ExtraSize    uint16
}

// addCutZip reads a zip that has lost its table of contents, from header to header.
func (w *Walker) addCutZip(ctx context.Context, f *File, c *content, stored *io.SectionReader) error {
	src := bufio.NewReader(cancellable{ctx, stored})
	for findZipHeader(src) {
		var h zipHeader
		if binary.Read(src, binary.LittleEndian, &h) != nil {
			break
		}
		name := make([]byte, int(h.NameSize)+int(h.ExtraSize))
		_, err := io.ReadFull(src, name)
		if err != nil {
			break
		}
		path := withSlashes(string(name[:h.NameSize]))
		m, err := w.member(f, c, path, int64(h.Size))
		if err != nil {
			return err
		}
		m.open = func() (io.ReadCloser, error) { return nil, errNoRoom }
		data := io.LimitReader(src, int64(h.Stored))
		readable := h.Flags&zipEncrypted == 0 && (h.Method == zip.Store || h.Method == zip.Deflate)
		if readable && h.Method == zip.Deflate { // which knows its own end
			data = f.budget.finding(untilCut(flate.NewReader(src)))
		}
		if readable && !strings.HasSuffix(path, "/") {
			w.add(ctx, m, data, true)
		}
		_, err = io.Copy(io.Discard, data)
		if err != nil {
			return err
		}
	}
	return errBundleCut
}

// findZipHeader advances to the next entry, and reports whether there is one.
func findZipHeader(src *bufio.Reader) bool {
	for {
		magic, err := src.Peek(4)
		if err != nil {
			return false
		}
		if string(magic) == "PK\x03\x04" {
			return true
		}
		_, _ = src.Discard(1) // it has been peeked at
	}
}
