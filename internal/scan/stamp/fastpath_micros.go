package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// ReadAll is Learn for a text that must be one time and no more. It has a fast path for
// a time as Kubernetes' API writes it, which saves a Reader 16% of its instructions on an
// audit log:
//
//	2025-03-07T09:15:02.000431Z
func (m *ISOMemo) ReadAll(b []byte) (t time.Time, lacks Lacks, ok bool) {
	const size = len("2025-03-07T09:15:02.000431Z")
	if !fastpath.Disabled && len(b) == size && b[size-1] == 'Z' && m.knowsDate(word.At(b, 0), word.At(b, 3)) {
		sec := Seconds(word.At(b, len("2025-03-07T")))
		if nsec, ok := Micros(word.At(b, len("2025-03-07T09:15:0"))); ok && sec < Day {
			return time.Unix(m.midnight+sec, nsec).UTC(), 0, true
		}
	}
	t, lacks, n := m.Learn(b)
	if n == 0 || n < len(b) {
		return time.Time{}, 0, false
	}
	return t, lacks, true
}
