package main

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
)

// library reads through an io.Reader, as its users do. The others get their lines
// straight from memory.
//
//go:noinline
func library(d kubelog.Decoder) func([]byte, *sink) error {
	src := new(bytes.Reader)
	reader := kubelog.NewReader(src, d, &kubelog.Options{Year: year, Location: time.UTC})
	r := new(record)
	return func(data []byte, s *sink) error {
		src.Reset(data)
		for reader.Reset(src); reader.Scan(); {
			e := reader.Event()
			if e.Err != nil {
				return e.Err
			}
			if len(e.Logger) > 0 {
				s.field("logger", view(e.Logger))
			}
			for i := range e.Fields {
				if f := &e.Fields[i]; f.Value.Kind() == kubelog.KindString {
					s.field(view(f.Key), view(f.Value.Text()))
				} else {
					s.field(view(f.Key), "")
				}
			}
			r.Time = e.Time
			r.Received = e.Received
			r.Level = e.Level.String()
			r.Message = view(e.Message)
			r.Host = e.Origin.Host
			r.Program = e.Origin.Program
			r.PID = e.Origin.PID
			r.Thread = e.Thread
			r.File = view(e.Caller.File)
			r.Line = e.Caller.Line
			s.record(r)
		}
		return reader.Err()
	}
}

// byEvent is library for a caller that parses typed records.
//
//go:noinline
func byEvent(d kubelog.Decoder, use func(*kubelog.Event, *sink) error) func([]byte, *sink) error {
	src := new(bytes.Reader)
	reader := kubelog.NewReader(src, d, &kubelog.Options{Year: year, Location: time.UTC})
	return func(data []byte, s *sink) error {
		src.Reset(data)
		for reader.Reset(src); reader.Scan(); {
			e := reader.Event()
			if e.Err != nil {
				return e.Err
			}
			if err := use(e, s); err != nil {
				return err
			}
		}
		return reader.Err()
	}
}
