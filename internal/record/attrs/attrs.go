// Package attrs is what the generated methods of the typed records are written in.
package attrs

import (
	"log/slog"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
)

// A List gathers Attrs. Apart from Add and Bool, its methods leave out a value
// that is empty or zero.
type List []kubelog.Attr

// Add adds a, whatever its value.
func (l *List) Add(a kubelog.Attr) { *l = append(*l, a) }

// Bool adds b, since false says something too.
func (l *List) Bool(key string, b bool) { *l = append(*l, kubelog.BoolAttr(key, b)) }

// Text adds text.
func (l *List) Text(key string, text kubelog.Text) {
	if len(text) > 0 {
		*l = append(*l, kubelog.TextAttr(key, text))
	}
}

// String adds s.
func (l *List) String(key, s string) {
	if s != "" {
		*l = append(*l, kubelog.StringAttr(key, s))
	}
}

// Int adds n.
func (l *List) Int(key string, n int64) {
	if n != 0 {
		*l = append(*l, kubelog.IntAttr(key, n))
	}
}

// Uint adds n.
func (l *List) Uint(key string, n uint64) {
	if n != 0 {
		*l = append(*l, kubelog.UintAttr(key, n))
	}
}

// ID adds id as a string in that base.
func (l *List) ID(key string, id uint64, base int) {
	if id != 0 {
		*l = append(*l, kubelog.IDAttr(key, id, base))
	}
}

// Duration adds d. Its key should end in "_ns".
func (l *List) Duration(key string, d time.Duration) {
	if d != 0 {
		*l = append(*l, kubelog.DurationAttr(key, d))
	}
}

// Time adds t.
func (l *List) Time(key string, t time.Time) {
	if !t.IsZero() {
		*l = append(*l, kubelog.TimeAttr(key, t))
	}
}

// Error adds the error that a line reports, and its kind.
func (l *List) Error(text kubelog.Text) {
	if len(text) > 0 {
		l.Text("error", text)
		l.String("error_kind", string(kubelog.ErrorKindOf(text)))
	}
}

// LogValue returns r as a group that starts with its type.
func LogValue(r kubelog.Record) slog.Value {
	group := []slog.Attr{slog.String("type", r.RecordType())}
	for _, a := range r.AppendAttrs(nil) {
		group = append(group, a.SlogAttr())
	}
	return slog.GroupValue(group...)
}

// TextOf returns s as a Text without copying it. The Text must not be changed.
func TextOf(s string) kubelog.Text { return simd.BytesOf(s) }
