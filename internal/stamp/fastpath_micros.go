package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/word"
)

// ReadMicrosUTC is Read for a text that is all of a time as Kubernetes' API writes it:
//
//	2025-03-07T09:15:02.000431Z
func (m *ISOMemo) ReadMicrosUTC(b []byte) (t time.Time, ok bool) {
	if fastpath.Disabled || len(b) != len("2025-03-07T09:15:02.000431Z") {
		return time.Time{}, false
	}
	sec := Seconds(word.At(b, len("2025-03-07T")))
	nsec, ok := Micros(word.At(b, len("2025-03-07T09:15:0")))
	if !ok || sec >= Day || b[len(b)-1] != 'Z' || word.At(b, 0) != m.head || word.At(b, 3) != m.tail || m.tail == 0 {
		return time.Time{}, false
	}
	return time.Unix(m.midnight+sec, nsec).UTC(), true
}
