package kubelog

import (
	"fmt"
	"slices"
)

// Assumed is a set of the parts of a time that had to be guessed.
type Assumed uint8

// The parts that logs leave out.
const (
	AssumedYear Assumed = 1 << iota // by default, the latest year that is not in the future
	AssumedZone                     // by default, UTC
)

var assumedNames = [...]string{"", "year", "zone", "year,zone"}

// String returns "year", "zone", "year,zone" or "".
func (a Assumed) String() string { return assumedNames[a&(AssumedYear|AssumedZone)] }

// MarshalText returns what String does.
func (a Assumed) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads what String returns.
func (a *Assumed) UnmarshalText(b []byte) error {
	i := slices.Index(assumedNames[:], string(b))
	if i < 0 {
		return fmt.Errorf("unknown assumption %q: want year, zone or year,zone", b)
	}
	*a = Assumed(i)
	return nil
}
