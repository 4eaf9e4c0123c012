package pathname

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A Rotation is a file's place among the files of one log.
type Rotation struct {
	// Series is the same for all of them. Mostly it is the path of the newest.
	Series string

	run int // counts the starts of a container
	suffix
}

// A suffix is what rotation did to a file's name.
type suffix struct {
	stem   string // the name without it
	number int    // of "k.log.2", plus 1
	date   string // of "k.log-20250307", "0.log.20250307-091502" or "audit-2025-03-07T09-15-02.000.log"
	packed bool
}

var (
	packings = []string{".gz", ".zst", ".bz2", ".xz"}
	numbered = lazily(`^(.*\D)\.(\d{1,3})$`)
	dated    = lazily(`^(.+?)[-._](20\d\d-?[01]\d-?[0-3]\d(?:[-_T.]?\d+)*)(\.[a-z]+)?$`)
	restart  = lazily(`^(.*_[0-9a-f-]{32,36}/[^/]+/|.*/logs/rotated/)(\d+)\.log$`)
	// The log of a container's last run, in must-gather, Talos and Rancher bundles.
	previous = lazily(`^(?:(.*/logs/)previous(?:\.insecure)?\.log|(.*/kubernetes-logs/.*)-exited(\.log)|(.*/podlogs/.*)-previous)$`)
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

func splitSuffix(file string) suffix {
	s := suffix{stem: file}
	for _, packing := range packings {
		if strings.HasSuffix(s.stem, packing) {
			s.stem = strings.TrimSuffix(s.stem, packing)
			s.packed = true
		}
	}
	hasYear, endsInDigit := strings.Contains(s.stem, "20"), strings.TrimRight(s.stem, "0123456789") != s.stem
	if !hasYear && !endsInDigit { // which spares most names the patterns
		return s
	}
	// The kubelet compresses into a ".tmp" beside the dated file.
	if m := dated().FindStringSubmatch(strings.TrimSuffix(s.stem, ".tmp")); m != nil {
		s.stem = m[1] + m[3]
		s.date = m[2]
	} else if m := numbered().FindStringSubmatch(s.stem); m != nil {
		number, _ := strconv.Atoi(m[2])
		s.stem = m[1]
		s.number = number + 1
	}
	return s
}

// Rotated returns the place of the file at a path with forward slashes.
func Rotated(name string) Rotation {
	dir, file := path.Split(name)
	r := Rotation{suffix: splitSuffix(file)}
	r.Series = dir + r.stem
	mayNameRun := strings.HasSuffix(r.Series, ".log") || strings.HasSuffix(r.Series, "-previous")
	if dir == "" || !mayNameRun {
		return r
	}
	if m := restart().FindStringSubmatch(r.Series); m != nil {
		r.run, _ = strconv.Atoi(m[2])
		r.Series = m[1] + "0.log"
	} else if m := previous().FindStringSubmatch(r.Series); m != nil {
		r.run = -1
		r.Series = m[2] + m[3] + m[4]
		if m[1] != "" {
			r.Series = m[1] + "current.log"
		}
	}
	return r
}

// Retired reports whether the name is one that a file gets when its writer has moved on.
func (r Rotation) Retired() bool { return r.number > 0 || r.date != "" || r.packed || r.run < 0 }

// Compare orders the files of one Series, the oldest first.
func (r Rotation) Compare(other Rotation) int {
	rank := func(r Rotation) int {
		if r.Retired() {
			return 0
		}
		return 1
	}
	return cmp.Or(r.run-other.run, rank(r)-rank(other), other.number-r.number, strings.Compare(r.date, other.date))
}
