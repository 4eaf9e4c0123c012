package logfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/bundle"
)

// A change to what a state file means needs a new version, and code that reads the old.
const (
	stateFormat  = "kubelog-follow-state"
	stateVersion = 1
)

// stateHeader is the part that no version changes.
type stateHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type state struct {
	stateHeader
	Paths []string     `json:"paths"`
	Logs  []trackState `json:"logs"`
}

// A trackState has the fields of the same names in a track and its Log.
type trackState struct {
	Name       string             `json:"name"`
	Head       sample             `json:"head"`
	Tail       sample             `json:"tail"`
	Ignored    bool               `json:"ignored,omitzero"`
	Finished   bool               `json:"finished,omitzero"`
	Checkpoint kubelog.Checkpoint `json:"checkpoint"`
	Yielded    int64              `json:"yielded"`
	LinesEnd   int64              `json:"lines_end"`
	Size       int64              `json:"size"`

	// Times are Unix seconds, since a log can hold some that RFC 3339 cannot.
	Time       int64           `json:"time,omitzero"`
	First      int64           `json:"first,omitzero"`
	Last       int64           `json:"last,omitzero"`
	ZoneOffset int             `json:"zone_offset,omitzero"` // of First, in seconds
	Zoned      bool            `json:"zoned,omitzero"`
	Lacks      kubelog.Assumed `json:"lacks,omitzero"`
	Borrowed   kubelog.Assumed `json:"borrowed,omitzero"`
	Year       int             `json:"year,omitzero"`
	AssumedAt  int64           `json:"assumed_at,omitzero"`
}

func toUnix(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}

func fromUnix(seconds int64, zone *time.Location) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.Unix(seconds, 0).In(zone)
}

func (t *track) state() trackState {
	l := t.log
	_, east := l.first.Zone()
	s := trackState{
		Name: filepath.ToSlash(l.Name), Head: t.head, Tail: t.tail, Ignored: t.ignored, Finished: t.finished,
		Checkpoint: t.checkpoint, Yielded: t.yielded, LinesEnd: t.linesEnd, Size: t.size,
		Time: toUnix(t.time), First: toUnix(l.first), Last: toUnix(l.last), ZoneOffset: east, Zoned: l.zoned,
		Lacks: l.lacks, Borrowed: l.Borrowed, Year: l.options.Year, AssumedAt: toUnix(l.assumedAt),
	}
	if len(t.held) > 0 {
		s.Yielded = t.held[0].Offset
	}
	return s
}

func (f *follower) restore(s trackState) *track {
	zone := time.FixedZone("", s.ZoneOffset)
	l := f.set.newLog(&bundle.File{Name: filepath.FromSlash(s.Name)})
	l.outline = outline{first: fromUnix(s.First, zone), last: fromUnix(s.Last, zone), measured: true, lacks: s.Lacks, zoned: s.Zoned}
	l.noteBorrowed(s.Borrowed)
	l.options.Year = s.Year
	if s.Borrowed&kubelog.AssumedZone != 0 {
		l.options.Location = zone
	}
	if s.AssumedAt != 0 {
		l.assumeAt(fromUnix(s.AssumedAt, zone))
	}
	return &track{
		log: l, head: s.Head, tail: s.Tail, ignored: s.Ignored, finished: s.Finished, restored: true,
		checkpoint: s.Checkpoint, yielded: s.Yielded, linesEnd: s.LinesEnd, size: s.Size, time: fromUnix(s.Time, zone),
	}
}

func parseState(text []byte) (s state, err error) {
	if json.NewDecoder(bytes.NewReader(text)).Decode(&s.stateHeader) != nil || s.Format != stateFormat || s.Version < 1 {
		return s, errors.New("not a state file, or a damaged one; name another, or remove it to read the logs from their starts")
	}
	if s.Version > stateVersion {
		return s, fmt.Errorf("the state has version %d, from a newer kubelog: this one reads up to version %d", s.Version, stateVersion)
	}
	err = json.Unmarshal(text, &s)
	for _, l := range s.Logs {
		if err == nil && (!l.Head.valid() || !l.Tail.valid() || l.Yielded < 0 || l.LinesEnd < 0) {
			err = fmt.Errorf("the entry for %q makes no sense", l.Name)
		}
	}
	if err != nil {
		return s, fmt.Errorf("the state is damaged: %w; remove it to read the logs from their starts", err)
	}
	return s, nil
}

// load reads the state file, if there is one.
func (f *follower) load() error {
	name := f.set.opts.StateFile
	if name == "" {
		return nil
	}
	f.unsaved = true // so that a file that cannot be written shows at once
	info, err := os.Stat(name)
	const largest = 256 << 20
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f.save()
	case err != nil:
		return named(name, err)
	case !info.Mode().IsRegular() || info.Size() > largest:
		return named(name, errors.New("not a state file"))
	case info.Size() == 0: // as mktemp leaves it
		return f.save()
	}
	text, err := os.ReadFile(name)
	if err != nil {
		return named(name, err)
	}
	s, err := parseState(text)
	if err != nil {
		return named(name, err)
	}
	for _, path := range s.Paths {
		f.savedPaths = append(f.savedPaths, filepath.FromSlash(path))
	}
	for _, l := range s.Logs {
		f.tracks = append(f.tracks, f.restore(l))
	}
	return f.save()
}

// save replaces the state file in one step.
func (f *follower) save() error {
	s := state{stateHeader: stateHeader{stateFormat, stateVersion}}
	paths := f.savedPaths
	if f.adopted {
		paths = f.paths
	}
	for _, path := range paths {
		s.Paths = append(s.Paths, filepath.ToSlash(filepath.Clean(path)))
	}
	for _, t := range f.tracks {
		s.Logs = append(s.Logs, t.state())
	}
	text, err := json.MarshalIndent(s, "", "\t")
	if err == nil {
		err = replaceFile(f.set.opts.StateFile, append(text, '\n'))
	}
	if err != nil {
		return fmt.Errorf("cannot save the state: %w", err)
	}
	f.unsaved = false
	return nil
}

// draftSuffix makes the name under which the next state is written.
const draftSuffix = ".kubelog-new"

func replaceFile(name string, text []byte) error {
	draft, err := os.OpenFile(name+draftSuffix, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = draft.Write(text)
	err = errors.Join(err, draft.Sync(), draft.Close())
	if err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), name)
}

// excluded is for the watcher, which must not follow the state file.
func (f *follower) excluded(path string) bool {
	opts := &f.set.opts
	if opts.StateFile != "" {
		own := f.set.absolute(opts.StateFile)
		if abs := f.set.absolute(path); abs == own || abs == own+draftSuffix {
			return true
		}
	}
	return opts.Exclude != nil && opts.Exclude(path)
}

// covers reports whether the log of that name lies behind one of the paths.
func (f *follower) covers(l *Log) bool {
	for _, path := range f.paths {
		below, err := filepath.Rel(f.set.absolute(path), f.set.absolute(l.Name))
		if err == nil && filepath.IsLocal(below) || filepath.Clean(path) == l.Series {
			return true
		}
	}
	return false
}
