package bundle

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// A fileSystem is where a Walker looks paths up.
type fileSystem interface {
	fs.StatFS
	fs.ReadDirFS
	join(folder, name string) string
}

// disk is the fileSystem of the operating system. Unlike an fs.FS, it takes any path.
type disk struct{}

func (disk) Open(name string) (fs.File, error)          { return os.Open(name) }
func (disk) Stat(name string) (fs.FileInfo, error)      { return os.Stat(name) }
func (disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }
func (disk) join(folder, name string) string            { return filepath.Join(folder, name) }

// A givenFS is the fileSystem that a caller has given.
type givenFS struct{ fs.FS }

func (g givenFS) Stat(name string) (fs.FileInfo, error)      { return fs.Stat(g.FS, name) }
func (g givenFS) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(g.FS, name) }
func (givenFS) join(folder, name string) string              { return path.Join(folder, name) }

// WalkFS visits all files of fsys.
func (w *Walker) WalkFS(ctx context.Context, fsys fs.FS) {
	w.files = givenFS{fsys}
	w.addPath(ctx, ".", true)
}

// isOnDisk reports whether info is that of a file which can be known under any of its names.
func isOnDisk(info fs.FileInfo) bool { return os.SameFile(info, info) }

// regularFile returns the File at a path.
func (w *Walker) regularFile(name string, info fs.FileInfo) *File {
	files := w.files
	f := &File{Name: name, Size: info.Size()}
	f.open = func() (io.ReadCloser, error) { return files.Open(name) }
	if files == (disk{}) || canReadAt(files, name) {
		f.openAt = func() (Text, error) {
			file, err := files.Open(name)
			text, _ := file.(Text)
			return text, err
		}
	}
	return f
}

func canReadAt(files fs.FS, name string) bool {
	file, err := files.Open(name)
	if err != nil {
		return false // the error comes again when the file is read
	}
	defer file.Close()
	_, ok := file.(io.ReaderAt)
	return ok
}
