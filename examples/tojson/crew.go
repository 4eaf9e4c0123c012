package main

import (
	"bytes"
	"io"
	"sync"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// A shift ends at this many events or bytes. A larger record is printed by itself.
const (
	shiftEvents = 512
	shiftBytes  = 128 << 10
)

// A crew prints the events of one log on several cores, in their order. Reading is a
// small part of the work, so one Reader keeps several busy.
type crew struct {
	out    io.Writer
	shifts []shift // a ring, from the oldest at next on
	next   int
	alone  *printer // for large records
	err    error
}

// A shift is a run of events that one goroutine prints. It keeps their records and
// decodes those again, which is several times as fast as cloning the events.
type shift struct {
	events  []kubelog.Event
	raw     []byte
	decoder k3slog.Decoder
	printer *printer
	json    bytes.Buffer
	running sync.WaitGroup
}

func newCrew(out io.Writer, cores int) *crew {
	return &crew{out: out, shifts: make([]shift, 2*cores), alone: newPrinter(out)}
}

func (c *crew) print(e *kubelog.Event) error {
	if len(e.Raw) > shiftBytes {
		if c.flush() == nil {
			c.alone.event(e)
			c.err = c.alone.flush()
		}
		return c.err
	}
	s := &c.shifts[c.next]
	if s.add(e); len(s.events) == shiftEvents || len(s.raw) >= shiftBytes {
		c.rotate()
	}
	return c.err
}

// rotate starts the shift that was being filled, and frees the oldest to be next.
func (c *crew) rotate() {
	if s := &c.shifts[c.next]; len(s.events) > 0 {
		s.running.Go(s.print)
	}
	c.next = (c.next + 1) % len(c.shifts)
	s := &c.shifts[c.next]
	if s.running.Wait(); c.err == nil {
		_, c.err = s.json.WriteTo(c.out)
	}
	s.events, s.raw = s.events[:0], s.raw[:0]
}

func (c *crew) flush() error {
	for range c.shifts {
		c.rotate()
	}
	return c.err
}

func (s *shift) add(e *kubelog.Event) {
	start := len(s.raw)
	s.raw, s.events = append(s.raw, e.Raw...), append(s.events, *e)
	s.events[len(s.events)-1].Raw = s.raw[start:]
}

func (s *shift) print() {
	if s.printer == nil {
		s.printer = newPrinter(&s.json)
	}
	for i := range s.events {
		e := &s.events[i]
		if e.Format == kubelog.FormatPlain {
			e.Message = e.Raw
		} else {
			// The Reader knew more about the time, and has already set Err.
			settled, assumed := e.Time, e.Assumed
			_ = s.decoder.Decode(e.Raw, e)
			e.Time, e.Assumed = settled, assumed
		}
		s.printer.event(e)
	}
	_ = s.printer.flush() // a Buffer takes everything
}
