package stamp

import "time"

// IsInWritersZone reports whether t's location says how the clock of its writer is set.
func IsInWritersZone(t time.Time) bool { return t.Location() != Anywhere }
