package eventjson

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson/internal/jsonwrite"
)

// A lastOrigin holds the JSON of an origin, since the next event's is mostly the same.
type lastOrigin struct {
	origin kubelog.Origin
	member []byte
}

// write writes the member "origin", unless o is empty.
func (l *lastOrigin) write(j *jsonwrite.Writer, o *kubelog.Origin) {
	if o.Equal(&l.origin) {
		j.Repeat(l.member)
		return
	}
	start := j.Len()
	writeOrigin(j, o)
	if member, ok := j.Since(start); ok {
		l.origin = *o
		l.member = append(l.member[:0], member...)
	}
}

func writeOrigin(j *jsonwrite.Writer, o *kubelog.Origin) {
	if *o == (kubelog.Origin{}) {
		return
	}
	j.Raw(`"origin":{`)
	writeString(j, `"source":`, o.Source)
	writeString(j, `"host":`, o.Host)
	writeString(j, `"program":`, o.Program)
	if o.PID != 0 {
		j.Raw(`"pid":`)
		j.Int(int64(o.PID))
	}
	writeString(j, `"stream":`, o.Stream)
	writeString(j, `"namespace":`, o.Namespace)
	writeString(j, `"pod":`, o.Pod)
	writeString(j, `"container":`, o.Container)
	j.Close('}')
}
