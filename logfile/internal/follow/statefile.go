package follow

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// lockSuffix makes the name of the file that is locked. The state itself is replaced at each
// save, so a lock on it would not last.
const lockSuffix = ".kubelog-lock"

var errIsInput = errors.New("it is one of the logs to follow, so it cannot hold the state; name another file")

// A stateFile is one that this run has to itself. Its methods do nothing for nil.
type stateFile struct {
	name string // as it was given
	path string // without links
	lock *flock.Flock
	// wasEmpty is set if it existed with no content. That is how mktemp leaves a file, but also
	// how rotation leaves a log.
	wasEmpty bool
}

// openStateFile locks a state file, which need not exist yet. It returns nil for the name "".
func openStateFile(name string, inputs []string) (*stateFile, error) {
	if name == "" {
		return nil, nil
	}
	s := &stateFile{name: name, path: resolved(name)}
	if slices.ContainsFunc(inputs, func(input string) bool { return resolved(input) == s.path }) {
		return nil, pathname.Error(name, errIsInput)
	}
	if _, err := s.read(); err != nil { // so that no lock is left beside a file that was named by mistake
		return nil, pathname.Error(name, err)
	}
	info, err := os.Stat(s.path)
	s.wasEmpty = err == nil && info.Size() == 0
	s.lock = flock.New(s.path + lockSuffix)
	locked, err := s.lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot save the state: %w", err)
	}
	if !locked {
		return nil, pathname.Error(name, errors.New("another run is using this state file; stop that, or name another file"))
	}
	return s, nil
}

func (s *stateFile) close() {
	if s != nil {
		s.lock.Close() // the end of the process would release it too
	}
}

// owns reports whether path is that of the state, its lock or its next draft, which are not to be
// followed. A file that was empty may be a log, so it is not passed over: see load.
func (s *stateFile) owns(path string) bool {
	if s == nil {
		return false
	}
	own, name := filepath.Base(s.path), filepath.Base(path)
	isDraft := strings.HasPrefix(name, ".tmp-"+own) // as atomicwriter names it
	if name != own+lockSuffix && !isDraft && (name != own || s.wasEmpty) {
		return false
	}
	return resolved(filepath.Dir(path)) == filepath.Dir(s.path)
}

// read returns the zero state for a file that is missing or empty.
func (s *stateFile) read() (state, error) {
	const largest = 256 << 20
	info, err := os.Stat(s.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return state{}, nil
	case err != nil:
		return state{}, err
	case !info.Mode().IsRegular() || info.Size() > largest:
		return state{}, errors.New("not a state file")
	case info.Size() == 0:
		return state{}, nil
	}
	text, err := os.ReadFile(s.path)
	if err != nil {
		return state{}, err
	}
	return parseState(text)
}

// load restores a catalog whose watcher has listed the paths. It saves at once, so that a file that
// cannot be written shows before any event does.
func (s *stateFile) load(c *catalog) error {
	if s == nil {
		return nil
	}
	if info, err := os.Stat(s.path); err == nil && s.wasEmpty && c.watcher.Has(info) {
		return pathname.Error(s.name, errIsInput)
	}
	stored, err := s.read()
	if err != nil {
		return pathname.Error(s.name, err)
	}
	c.restore(stored)
	return s.save(c)
}

// save replaces the file in one step.
func (s *stateFile) save(c *catalog) error {
	text, err := json.MarshalIndent(c.state(), "", "\t")
	if err == nil {
		err = atomicwriter.WriteFile(s.path, append(text, '\n'), 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot save the state: %w", err)
	}
	return nil
}
