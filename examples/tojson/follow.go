package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/examples/internal/input"
	"github.com/kubelog/kubelog/k3slog"
)

const (
	// tick is how long the lookahead is waited for. A record that could get
	// another line is printed after one to two ticks without one.
	tick = 500 * time.Millisecond
	// poll is how often a followed file is looked at.
	poll = 100 * time.Millisecond
	// maxFollowed bounds memory, as every log needs a Reader for ever.
	maxFollowed = 256
)

// follow prints the events of all logs as they arrive, until ctx is done.
func follow(ctx context.Context, c *cli.Command, withPattern bool) {
	if n := len(c.Input.Logs); n > maxFollowed {
		c.Misuse(fmt.Errorf("-f follows at most %d logs, and these are %d", maxFollowed, n))
		return
	}
	var turn sync.Mutex
	var readers sync.WaitGroup
	for _, l := range c.Input.Logs {
		readers.Go(func() {
			read := stream
			if l.Growable {
				read = tail
			}
			p := newPrinter(&lineWriter{out: c.Stdout, turn: &turn})
			p.withPattern = withPattern
			err := read(ctx, l, p)
			turn.Lock()
			defer turn.Unlock()
			c.Fail(err)
		})
	}
	readers.Wait()
}

// stream prints a log to its end, without holding back what has arrived.
func stream(ctx context.Context, l *input.Log, out *printer) error {
	src, err := l.Open()
	if err != nil {
		return l.Wrap(err)
	}
	// src is not closed: Live may be blocked in it for as long as the program runs.
	return printEvents(l, k3slog.NewReader(input.NewLive(ctx, src, tick, out.flush), &l.Options), out)
}

// tail prints a file, and each that takes its place.
func tail(ctx context.Context, l *input.Log, out *printer) error {
	opts := l.Options
	for ctx.Err() == nil {
		file, err := input.OpenTail(ctx, opts.Source, poll)
		if err != nil {
			return l.Wrap(err)
		}
		r := k3slog.NewReader(input.NewLive(ctx, file, tick, out.flush), &opts)
		err = printEvents(l, r, out)
		file.Close()
		if err != nil {
			return err
		}
		if last := r.Event().Time; opts.Year != 0 && !last.IsZero() {
			opts.Year = last.Year() // New Year may have passed
		}
	}
	return nil
}

// A lineWriter shares an output with others, and keeps its turn until it has
// ended a line.
type lineWriter struct {
	out     io.Writer
	turn    *sync.Mutex
	midLine bool
}

func (w *lineWriter) Write(p []byte) (int, error) {
	if !w.midLine {
		w.turn.Lock()
	}
	n, err := w.out.Write(p)
	if w.midLine = err == nil && !bytes.HasSuffix(p, []byte("\n")); !w.midLine {
		w.turn.Unlock()
	}
	return n, err
}
