package follow

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/kubelog/kubelog"
)

// A change to what a state file holds needs a new version, and code that reads the old.
//
// Version 1 has its paths as they were spelled, which is taken to be from the working folder. It
// lacks the keys path, first_path, series, first_line, between, superseded, left_at and gone_since.
// Its runs have not looked beside the targets of links.
const (
	stateFormat  = "kubelog-follow-state"
	stateVersion = 2
)

// stateHeader is the part that no version changes.
type stateHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type state struct {
	stateHeader
	Paths []string    `json:"paths"` // that any run was given
	Logs  []textState `json:"logs"`

	LinksAreNew bool `json:"links_are_new,omitzero"`
}

// A textState is a text as it is stored. Paths have forward slashes.
type textState struct {
	Name      string `json:"name"`
	Path      string `json:"path"`
	FirstPath string `json:"first_path,omitzero"` // if that is not Path
	Series    string `json:"series"`

	Head      sample `json:"head"`
	Tail      sample `json:"tail"`
	FirstLine sample `json:"first_line,omitzero"`
	// Between also has the ends of the shorter copies, by which those are known again.
	Between []sample `json:"between,omitempty"`

	Past       bool               `json:"ignored,omitzero"`
	Superseded bool               `json:"superseded,omitzero"`
	Finished   bool               `json:"finished,omitzero"`
	Checkpoint kubelog.Checkpoint `json:"checkpoint"`
	Yielded    int64              `json:"yielded"`
	LeftAt     int64              `json:"left_at,omitzero"`
	Size       int64              `json:"size"`
	// GoneSince is the Unix time from which no file has held it, once it has been given up.
	GoneSince int64 `json:"gone_since,omitzero"`
	Dating
}

// Dating is what a Log keeps of its times from one run to the next. Those are Unix seconds, since
// a log can hold some that RFC 3339 cannot, and 0 if they are unknown.
type Dating struct {
	Time       int64           `json:"time,omitzero"` // of the last event that had one
	First      int64           `json:"first,omitzero"`
	Last       int64           `json:"last,omitzero"`
	ZoneOffset int             `json:"zone_offset,omitzero"` // of First, in seconds
	Zoned      bool            `json:"zoned,omitzero"`
	Lacks      kubelog.Assumed `json:"lacks,omitzero"`
	Borrowed   kubelog.Assumed `json:"borrowed,omitzero"`
	Year       int             `json:"year,omitzero"`
	AssumedAt  int64           `json:"assumed_at,omitzero"`
}

func (t *text) state() textState {
	s := textState{
		Name: filepath.ToSlash(t.log.Name()), Path: filepath.ToSlash(t.place.current), Series: t.place.series,
		Head: t.fingerprint.head, Tail: t.fingerprint.tail, FirstLine: t.fingerprint.firstLine, Between: slices.Clone(t.fingerprint.between),
		Past: t.past, Superseded: t.superseded, Finished: t.isFinished(), Checkpoint: t.checkpoint, Yielded: t.yielded, LeftAt: t.leftAt, Size: t.size,
		Dating: t.log.Dating(),
	}
	if t.absence.givenUp {
		s.GoneSince = t.absence.since.Unix()
	}
	if t.place.first != t.place.current {
		s.FirstPath = filepath.ToSlash(t.place.first)
	}
	for _, c := range t.copies {
		if end := c.fingerprint.tail; end.end() < t.fingerprint.size() && !slices.Contains(s.Between, end) {
			s.Between = append(s.Between, end)
		}
	}
	slices.SortFunc(s.Between, func(a, b sample) int { return cmp.Compare(a.Offset, b.Offset) })
	if len(t.held) > 0 {
		s.Yielded = t.held[0].Offset
	}
	return s
}

// state returns what the next run needs.
func (c *catalog) state() state {
	s := state{stateHeader: stateHeader{stateFormat, stateVersion}, LinksAreNew: c.linksAreNew && !c.examined}
	paths := slices.Clone(c.followed)
	if c.examined { // from now on, a rotated file that is not among the texts is new
		paths = append(paths, c.canonicalPaths()...)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		s.Paths = append(s.Paths, filepath.ToSlash(path))
	}
	for _, t := range c.texts {
		if !t.isFragment() { // the next run has nothing to go on from in one
			s.Logs = append(s.Logs, t.state())
		}
	}
	return s
}

func (c *catalog) canonicalPaths() (paths []string) {
	for _, path := range c.Paths {
		paths = append(paths, canonical(path))
	}
	return paths
}

// restore fills an empty catalog from the state of an earlier run.
func (c *catalog) restore(s state) {
	given := c.canonicalPaths()
	for _, path := range s.Paths {
		path = canonical(filepath.FromSlash(path))
		if exists(path) || slices.Contains(given, path) { // the others would only pile up
			c.followed = append(c.followed, path)
		}
	}
	c.linksAreNew = s.LinksAreNew || s.Version == 1
	for _, stored := range s.Logs {
		name := filepath.FromSlash(stored.Name)
		if s.Version == 1 {
			stored.Path = canonical(name)
			stored.Series = seriesOf(name)
			stored.Superseded = stored.Finished
		}
		t := &text{
			log:         c.Logs.Restore(name, stored.Dating),
			fingerprint: fingerprint{head: stored.Head, tail: stored.Tail, firstLine: stored.FirstLine, between: stored.Between},
			size:        stored.Size,
			place:       place{filepath.FromSlash(cmp.Or(stored.FirstPath, stored.Path)), filepath.FromSlash(stored.Path), stored.Series},
			past:        stored.Past,
			superseded:  stored.Superseded,
			position:    position{checkpoint: stored.Checkpoint, yielded: stored.Yielded, leftAt: stored.LeftAt, hasYielded: true, unread: !stored.Finished},
			absence:     absence{unwatched: !stored.Finished},
		}
		if stored.GoneSince != 0 {
			t.absence = absence{since: time.Unix(stored.GoneSince, 0), givenUp: true}
		}
		c.texts = append(c.texts, t)
	}
}

func parseState(text []byte) (s state, err error) {
	err = json.NewDecoder(bytes.NewReader(text)).Decode(&s.stateHeader)
	if err != nil || s.Format != stateFormat || s.Version < 1 {
		return s, errors.New("not a state file, or a damaged one; name another, or remove it to read the logs from their starts")
	}
	if s.Version > stateVersion {
		return s, fmt.Errorf("the state has version %d, from a newer kubelog: this one reads up to version %d", s.Version, stateVersion)
	}
	err = json.Unmarshal(text, &s)
	for _, l := range s.Logs {
		if err == nil && !l.valid() {
			err = fmt.Errorf("the entry for %q makes no sense", l.Name)
		}
	}
	if err != nil {
		return s, fmt.Errorf("the state is damaged: %w; remove it to read the logs from their starts", err)
	}
	return s, nil
}

func (s *textState) valid() bool {
	samples := append([]sample{s.Head, s.Tail, s.FirstLine}, s.Between...)
	return s.Head.Size > 0 && s.Yielded >= 0 && !slices.ContainsFunc(samples, func(s sample) bool { return !s.valid() })
}
