package main

import (
	"fmt"
	"strings"
	"time"
	"unsafe"
)

// year is given to the times that have none.
const year = 2026

// A record is what every parser has to find. Its strings may be views.
type record struct {
	Time, Received       time.Time
	Host, Program        string
	PID, Thread, Line    int
	Level, File, Message string
}

// kept is a record that lasts, with its fields. Those that are no strings are empty.
type kept struct {
	Record record
	Fields map[string]string
	Typed  string // in place of those, the values of a typed record
}

// A sink uses what it is given, so that no parser's work can be optimised away.
type sink struct {
	sum int

	keep   bool
	kept   []kept
	fields map[string]string
}

// field takes a field of the next record.
func (s *sink) field(key, value string) {
	s.sum += len(key) + len(value)
	if s.keep {
		s.keepField(key, value)
	}
}

func (s *sink) keepField(key, value string) {
	if s.fields == nil {
		s.fields = map[string]string{}
	}
	s.fields[strings.Clone(key)] = strings.Clone(value)
}

func (s *sink) record(r *record) {
	s.sum += r.Time.Nanosecond() + r.PID + r.Thread + r.Line + len(r.Host) + len(r.Level) + len(r.File) + len(r.Message)
	if !s.keep {
		return
	}
	k := kept{Record: *r, Fields: s.fields}
	k.Record.Message = strings.TrimRight(r.Message, "\n")
	for _, text := range []*string{&k.Record.Host, &k.Record.Program, &k.Record.Level, &k.Record.File, &k.Record.Message} {
		*text = strings.Clone(*text)
	}
	s.kept = append(s.kept, k)
	s.fields = nil
}

func (s *sink) keepTyped(values any) {
	s.kept = append(s.kept, kept{Typed: fmt.Sprintf("%+v", values)})
}

// view spares every parser the copies that strings would cost.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
