// Package stash keeps events as bytes, for later in the same process. It keeps each one's
// record and what the Reader added to it, and decodes the record again.
package stash

import (
	"encoding/binary"
	"errors"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// A Stash has the few values that bytes cannot hold. The zero value is ready.
type Stash struct {
	// Location is the zone with rules, if any, that times may be in. Others are fixed.
	Location *time.Location

	errs   []error // that do not come from decoding, each once
	origin kubelog.Origin
	zone   *time.Location // the last fixed one
	east   int

	decoder k3slog.Decoder
}

// The kinds of time.
const (
	noTime = iota
	inUTC
	inLocation
	inFixedZone
)

// Append appends e, which a Reader of k3slog has given.
func (s *Stash) Append(dst []byte, e *kubelog.Event) []byte {
	var plain int64
	if e.Format == kubelog.FormatPlain {
		plain = 1
	}
	o := &e.Origin
	for _, n := range [...]int64{e.Line, e.Offset, int64(e.Assumed), int64(o.PID), plain, s.errIndex(e.Err)} {
		dst = binary.AppendVarint(dst, n)
	}
	dst = s.appendTime(s.appendTime(dst, e.Time), e.Received)
	for _, name := range names(o) {
		dst = append(binary.AppendVarint(dst, int64(len(*name))), *name...)
	}
	return append(dst, e.Raw...)
}

func names(o *kubelog.Origin) [7]*string {
	return [...]*string{&o.Source, &o.Host, &o.Program, &o.Stream, &o.Namespace, &o.Pod, &o.Container}
}

// errIndex returns -1 for no error, and for one that decoding gives again.
func (s *Stash) errIndex(err error) int64 {
	if err == nil || errors.As(err, new(*kubelog.SyntaxError)) {
		return -1
	}
	for i, known := range s.errs {
		if known.Error() == err.Error() {
			return int64(i)
		}
	}
	s.errs = append(s.errs, err)
	return int64(len(s.errs) - 1)
}

func (s *Stash) appendTime(dst []byte, t time.Time) []byte {
	kind := inFixedZone
	switch {
	case t.IsZero():
		return binary.AppendVarint(dst, noTime)
	case t.Location() == time.UTC:
		kind = inUTC
	case t.Location() == s.Location:
		kind = inLocation
	}
	_, east := t.Zone()
	for _, n := range [...]int64{int64(kind), int64(east), t.Unix(), int64(t.Nanosecond())} {
		dst = binary.AppendVarint(dst, n)
	}
	return dst
}

// A reader takes values from the front of its bytes.
type reader []byte

func (r *reader) int() int64 {
	n, size := binary.Varint(*r)
	*r = (*r)[size:]
	return n
}

// Load sets e from all that one call of Append appended. e is valid until the next Load,
// and for as long as b is.
func (s *Stash) Load(b []byte, e *kubelog.Event) {
	r := reader(b)
	e.Reset()
	e.Line = r.int()
	e.Offset = r.int()
	assumed := kubelog.Assumed(r.int())
	s.origin.PID = int(r.int())
	plain := r.int() == 1
	errIndex := r.int()
	written := s.loadTime(&r)
	received := s.loadTime(&r)
	for _, name := range names(&s.origin) {
		size := r.int()
		if *name != string(r[:size]) {
			*name = string(r[:size])
		}
		r = r[size:]
	}
	e.Origin = s.origin
	e.Raw = kubelog.Text(r[:len(r):len(r)])
	if plain {
		e.Message = e.Raw
	} else {
		e.Err = s.decoder.Decode(e.Raw, e)
	}
	if errIndex >= 0 {
		e.Err = s.errs[errIndex]
	}
	e.Time = written
	e.Received = received
	e.Assumed = assumed
}

func (s *Stash) loadTime(r *reader) time.Time {
	kind := r.int()
	if kind == noTime {
		return time.Time{}
	}
	east := int(r.int())
	seconds := r.int()
	t := time.Unix(seconds, r.int())
	switch {
	case kind == inUTC:
		return t.UTC()
	case kind == inLocation:
		return t.In(s.Location)
	case s.zone == nil || s.east != east:
		s.zone = time.FixedZone("", east)
		s.east = east
	}
	return t.In(s.zone)
}
