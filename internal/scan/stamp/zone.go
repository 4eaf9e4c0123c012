package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// Quarter is a quarter of an hour in seconds. Every zone's offset is a multiple.
const Quarter = 15 * 60

// Anywhere is the location of an instant that says nothing about its writer's
// zone, such as a count of seconds. It prints as UTC does.
var Anywhere = time.FixedZone("UTC", 0)

// IsInWritersZone reports whether t's location says how the clock of its writer is set.
func IsInWritersZone(t time.Time) bool { return t.Location() != Anywhere }

// zones has every offset up to a day, because time.FixedZone allocates.
var zones = func() (z [2*Day/Quarter + 1]*time.Location) {
	for i := range z {
		z[i] = time.FixedZone("", i*Quarter-Day)
	}
	z[Day/Quarter] = time.UTC
	return z
}()

// Zone returns the zone that is east seconds ahead of UTC, or Anywhere if no
// clock is set so.
func Zone(east int) *time.Location {
	if i := uint(east + Day); i%Quarter == 0 && i <= 2*Day {
		return zones[i/Quarter]
	}
	return Anywhere
}

// WithOffset returns the instant at which a clock that is east seconds ahead
// of UTC shows wall.
func WithOffset(wall time.Time, east int) time.Time {
	return time.Unix(wall.Unix()-int64(east), int64(wall.Nanosecond())).In(Zone(east))
}

// Transit is how many seconds a record may take to reach its envelope and still be on time.
const Transit = 2 * 60

// Floor rounds n down to a multiple of step, also if n is negative.
func Floor(n, step int64) int64 { return n - (n%step+step)%step }

// NearestQuarter rounds seconds to a whole number of quarters of an hour.
func NearestQuarter(seconds int64) int64 { return Floor(seconds+Quarter/2, Quarter) }

// OffsetBetween returns the offset of a clock that showed wall at about the given
// instant, if the difference is within Transit of the offset of a real zone.
func OffsetBetween(wall, instant time.Time) (east int, ok bool) {
	difference := wall.Unix() - instant.Unix()
	offset := NearestQuarter(difference)
	if max(difference-offset, offset-difference) > Transit || !isRealOffset(offset) {
		return 0, false
	}
	return int(offset), true
}

// isRealOffset reports whether the clocks of some place are that many seconds ahead of UTC,
// in winter or in summer.
func isRealOffset(east int64) bool {
	switch hours := float64(east) / 3600; hours {
	case -9.5, -3.5, -2.5, 3.5, 4.5, 5.5, 5.75, 6.5, 8.75, 9.5, 10.5, 12.75, 13.75:
		return true
	default:
		return east%3600 == 0 && -11 <= hours && hours <= 14
	}
}

// offset reads +0100 or +01:00.
func offset(b []byte) (east, n int) {
	if len(b) < 5 || (b[0] != '+' && b[0] != '-') {
		return 0, 0
	}
	n = 5
	if b[3] == ':' && len(b) > 5 {
		n = 6
	}
	if !word.IsDigit(b[1]) || !word.IsDigit(b[2]) || !word.IsDigit(b[n-2]) || !word.IsDigit(b[n-1]) {
		return 0, 0
	}
	hours, minutes := two(b[1:]), two(b[n-2:])
	if hours > 24 || minutes > 59 {
		return 0, 0
	}
	east = hours*3600 + minutes*60
	if b[0] == '-' {
		east = -east
	}
	return east, n
}

// Abbreviation reads the zone that journalctl prints after a time: UTC, CET,
// +03 or +0545. Letters other than UTC and GMT are ambiguous, and give no offset.
func Abbreviation(b []byte) (east int, known bool, n int) {
	n = zoneName.Span(b)
	name := b[:n]
	switch {
	case string(name) == "UTC", string(name) == "GMT":
		return 0, true, n
	case n == 3 && word.HasShape(name, "+00"):
		return two(name[1:]) * 3600, true, n
	case n == 3 && word.HasShape(name, "-00"):
		return -two(name[1:]) * 3600, true, n
	}
	east, size := offset(name)
	return east, size > 0, n
}
