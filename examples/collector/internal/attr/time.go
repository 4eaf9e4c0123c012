package attr

import (
	"math"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
)

// Timestamp returns t as OTLP counts it, and false if t is zero or otherwise
// outside 1970 to 2262.
func Timestamp(t time.Time) (pcommon.Timestamp, bool) {
	if s := t.Unix(); s <= 0 || s >= math.MaxInt64/int64(time.Second) {
		return 0, false
	}
	return pcommon.NewTimestampFromTime(t), true
}
