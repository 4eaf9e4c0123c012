package kubelog

import (
	"strconv"
	"time"

	"github.com/kubelog/kubelog/internal/simd"
)

// An Attr is one value of a [Record], for a program that prints or forwards records
// without knowing their types. Its Key is what package eventjson prints; that of a
// duration ends in "_ns".
//
// [Attr.AppendTo] and [Attr.String] work for every kind. Each of the other methods
// returns zero for a kind that it is not meant for. The value is no exported field, so
// encoding/json does not see it: [Attr.SlogAttr] gives one that any handler can print.
//
// An Attr is valid while its event is. One that is a list or a group also refers to its record,
// and so follows the next Parse into that.
type Attr struct {
	_   [0]func() // not comparable
	Key string

	kind  AttrKind
	base  uint8  // of a string that is held as a number, or 0
	nanos int32  // of a time
	num   uint64 // a number, a bool, or the seconds of a time
	str   string // may be a view of a Text, so it is only ever copied
	ref   any    // the *time.Location of a time, or the Attrs of a list or a group
}

// An AttrKind is the type of an [Attr]'s value. More may be added.
type AttrKind uint8

// The kinds of Attr.
const (
	AttrString AttrKind = iota // need not be UTF-8
	AttrInt
	AttrUint
	AttrDuration
	AttrBool
	AttrTime
	AttrList  // of Attrs without keys
	AttrGroup // of Attrs with keys
)

// String returns the kind's name in lower case.
func (k AttrKind) String() string {
	names := [...]string{"string", "int", "uint", "duration", "bool", "time", "list", "group"}
	if int(k) < len(names) {
		return names[k]
	}
	return strconv.Itoa(int(k))
}

// Attrs is what has Attrs of its own: a [Record], or a list or a group within one. The
// interface will never gain a method.
type Attrs interface {
	AppendAttrs([]Attr) []Attr
}

// StringAttr returns an AttrString.
func StringAttr(key, s string) Attr { return Attr{Key: key, str: s} }

// TextAttr returns an AttrString that does not copy text.
func TextAttr(key string, text Text) Attr { return Attr{Key: key, str: simd.StringOf(text)} }

// IDAttr returns an AttrString that spells id in a base from 2 to 36, or else the nearest
// of those. An id is a string, whose Uint64 is 0, because many readers of JSON round
// numbers of 64 bits.
func IDAttr(key string, id uint64, base int) Attr {
	return Attr{Key: key, num: id, base: uint8(min(max(base, 2), 36))}
}

// IntAttr returns an AttrInt.
func IntAttr(key string, n int64) Attr { return Attr{Key: key, kind: AttrInt, num: uint64(n)} }

// UintAttr returns an AttrUint.
func UintAttr(key string, n uint64) Attr { return Attr{Key: key, kind: AttrUint, num: n} }

// DurationAttr returns an AttrDuration. The key should end in "_ns".
func DurationAttr(key string, d time.Duration) Attr {
	return Attr{Key: key, kind: AttrDuration, num: uint64(d)}
}

// BoolAttr returns an AttrBool.
func BoolAttr(key string, b bool) Attr {
	if b {
		return Attr{Key: key, kind: AttrBool, num: 1}
	}
	return Attr{Key: key, kind: AttrBool}
}

// TimeAttr returns an AttrTime.
func TimeAttr(key string, t time.Time) Attr {
	return Attr{Key: key, kind: AttrTime, num: uint64(t.Unix()), nanos: int32(t.Nanosecond()), ref: t.Location()}
}

// ListAttr returns an AttrList. It does not allocate if elems is a pointer.
func ListAttr(key string, elems Attrs) Attr { return Attr{Key: key, kind: AttrList, ref: elems} }

// GroupAttr returns an AttrGroup. It does not allocate if members is a pointer.
func GroupAttr(key string, members Attrs) Attr { return Attr{Key: key, kind: AttrGroup, ref: members} }

// Kind returns the type of a's value.
func (a *Attr) Kind() AttrKind { return a.kind }

// Int64 returns the value of an AttrInt, or the nanoseconds of an AttrDuration.
func (a *Attr) Int64() int64 {
	if a.kind != AttrInt && a.kind != AttrDuration {
		return 0
	}
	return int64(a.num)
}

// Uint64 returns the value of an AttrUint.
func (a *Attr) Uint64() uint64 {
	if a.kind != AttrUint {
		return 0
	}
	return a.num
}

// Duration returns the value of an AttrDuration.
func (a *Attr) Duration() time.Duration {
	if a.kind != AttrDuration {
		return 0
	}
	return time.Duration(a.num)
}

// Bool returns the value of an AttrBool.
func (a *Attr) Bool() bool { return a.kind == AttrBool && a.num != 0 }

// Time returns the value of an AttrTime.
func (a *Attr) Time() time.Time {
	zone, ok := a.ref.(*time.Location)
	if !ok {
		return time.Time{}
	}
	return time.Unix(int64(a.num), int64(a.nanos)).In(zone)
}

// AppendAttrs appends the elements of an AttrList or the members of an AttrGroup.
func (a *Attr) AppendAttrs(dst []Attr) []Attr {
	if parts, ok := a.ref.(Attrs); ok {
		return parts.AppendAttrs(dst)
	}
	return dst
}

// AppendTo appends a's value as text, without its key: a string as it is, a duration
// as Go prints it, a time as RFC 3339, a list as [a b] and a group as {k=a l=b}. Only
// those last two allocate.
func (a *Attr) AppendTo(dst []byte) []byte {
	switch {
	case a.base != 0:
		return strconv.AppendUint(dst, a.num, int(a.base))
	case a.kind == AttrString:
		return append(dst, a.str...)
	}
	return a.appendFormatted(dst)
}

func (a *Attr) appendFormatted(dst []byte) []byte {
	switch a.kind {
	case AttrInt:
		return strconv.AppendInt(dst, a.Int64(), 10)
	case AttrUint:
		return strconv.AppendUint(dst, a.Uint64(), 10)
	case AttrDuration:
		return append(dst, a.Duration().String()...)
	case AttrBool:
		return strconv.AppendBool(dst, a.Bool())
	case AttrTime:
		return a.Time().AppendFormat(dst, time.RFC3339Nano)
	case AttrList:
		return append(a.appendParts(append(dst, '[')), ']')
	default:
		return append(a.appendParts(append(dst, '{')), '}')
	}
}

func (a *Attr) appendParts(dst []byte) []byte {
	for i, part := range a.AppendAttrs(nil) {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = append(dst, part.String()...)
	}
	return dst
}

// String returns "key=value", with the value as AppendTo gives it, or only the
// value if there is no key.
func (a Attr) String() string {
	if a.Key == "" {
		return string(a.AppendTo(nil))
	}
	return string(a.AppendTo([]byte(a.Key + "=")))
}
