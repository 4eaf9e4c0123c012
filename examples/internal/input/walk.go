package input

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// addPath adds what the command line names.
func (s *Set) addPath(path string) {
	if path == "-" {
		s.addPipe("", s.Stdin)
		return
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		s.fail(path, err)
	case info.IsDir():
		s.addEntry(path)
	case info.Mode().IsRegular():
		s.firstVisit(path)
		s.addFile(path, info, true)
	default:
		pipe, err := os.Open(path)
		if err != nil {
			s.fail(path, err)
			return
		}
		s.closers = append(s.closers, pipe)
		s.addPipe(path, pipe)
	}
}

// addEntry adds a folder, or something in one. It follows links, since
// /var/log/containers holds nothing else.
func (s *Set) addEntry(path string) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		s.fail(path, err)
	case !s.firstVisit(path):
	case info.IsDir():
		entries, err := os.ReadDir(path)
		if err != nil {
			s.fail(path, err)
		}
		for _, entry := range entries {
			s.addEntry(filepath.Join(path, entry.Name()))
		}
	case info.Mode().IsRegular():
		s.addFile(path, info, false)
	default: // a socket, a device or a pipe could block for ever
		s.Skipped++
	}
}

func (s *Set) firstVisit(path string) bool {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	seen := s.visited[path]
	s.visited[path] = true
	return !seen
}

func (s *Set) addFile(path string, info fs.FileInfo, named bool) {
	f := file{name: path, size: info.Size(), named: named, budget: new(budget)}
	f.open = func() (io.ReadCloser, error) { return os.Open(path) }
	f.budget.stored.Store(f.size)
	s.addClosed(f)
}

func (s *Set) addPipe(name string, pipe io.Reader) {
	f := file{name: name, named: true, pipe: true, budget: new(budget)}
	s.add(f, counter{pipe, &f.budget.stored})
}

func (s *Set) addClosed(f file) {
	stored, err := f.open()
	if err != nil {
		s.fail(f.name, err)
		return
	}
	defer stored.Close()
	if f.depth > 0 {
		s.add(f, f.budget.finding(stored))
	} else {
		s.add(f, stored)
	}
}

// add adds f, whose bytes are in stored, or the files that it holds.
func (s *Set) add(f file, stored io.Reader) {
	c, err := unpack(stored, f.depth, f.budget.finding)
	if err != nil {
		s.fail(f.name, err)
		return
	}
	if !f.pipe { // else the Log reads on from here
		defer c.Close()
	}
	switch c.packing {
	case packedTar:
		err = s.addTar(f, c)
	case packedZip:
		err = s.addZip(f, c)
	default:
		err = s.addText(f, c)
	}
	if err != nil {
		s.fail(f.name, err)
	}
}
