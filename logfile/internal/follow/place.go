package follow

import (
	"path/filepath"

	"github.com/kubelog/kubelog/logfile/internal/pathname"
)

// A place is where a text is, in a form that does not depend on how its path was spelled.
type place struct {
	// first and current are the canonical paths under which it was found, and is now known.
	first, current string
	// series is the same for the files that rotation makes of one log, whichever links lead to them.
	series string
}

// canonical returns an absolute path without links among its folders. The last element stays,
// since a link to a file leads to another file after each rotation.
func canonical(path string) string {
	return filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))
}

// resolved returns an absolute path without any links, as far as it exists.
func resolved(path string) string {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	if target, err := filepath.EvalSymlinks(absolute); err == nil {
		return target
	}
	if filepath.Dir(absolute) == absolute {
		return absolute
	}
	return canonical(absolute)
}

func rotationOf(path string) pathname.Rotation {
	return pathname.Rotated(filepath.ToSlash(filepath.Clean(path)))
}

func seriesOf(path string) string { return rotationOf(resolved(path)).Series }

// covers reports whether following the path root takes in the canonical path of a file.
func covers(root, file string) bool {
	below, err := filepath.Rel(resolved(root), file)
	inFolder := err == nil && filepath.IsLocal(below)
	return inFolder || canonical(root) == file || seriesOf(root) == rotationOf(file).Series
}
