package kubelogprocessor

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.uber.org/zap"
)

const (
	// shutdownPatience is how long Shutdown offers the last records to a consumer
	// that refuses them. The Collector sets no deadline of its own, and Kubernetes
	// kills a pod after 30 seconds.
	shutdownPatience = 10 * time.Second
	shutdownPause    = 50 * time.Millisecond
)

var errShutDown = errors.New("the kubelog processor has shut down")

// A logsProcessor takes a batch whole or not at all. Lines that were pushed cannot
// be taken back, so from then on it is the processor that retries, not the caller.
type logsProcessor struct {
	interval time.Duration

	stopTimer context.CancelFunc
	timer     sync.WaitGroup

	// turn is a lock on what follows, and is held while output is sent, which keeps
	// that in order. Unlike a mutex it is fair, and a caller can give up waiting.
	turn     chan struct{}
	streams  *streams
	outbox   *outbox
	shutDown bool
}

func newProcessor(cfg *Config, logger *zap.Logger, next consumer.Logs) (*logsProcessor, error) {
	out := &outbox{next: next, logger: logger}
	streams, err := newStreams(cfg, out)
	if err != nil {
		return nil, err
	}
	return &logsProcessor{
		interval:  cfg.FlushInterval,
		stopTimer: func() {},
		turn:      make(chan struct{}, 1),
		streams:   streams,
		outbox:    out,
	}, nil
}

func (p *logsProcessor) Capabilities() consumer.Capabilities {
	return consumer.Capabilities{MutatesData: true}
}

func (p *logsProcessor) Start(context.Context, component.Host) error {
	var ctx context.Context
	ctx, p.stopTimer = context.WithCancel(context.Background())
	p.timer.Go(func() {
		for pause(ctx, p.interval) {
			p.tick(ctx)
		}
	})
	return nil
}

// ConsumeLogs leaves batch untouched if it returns an error that is not permanent.
func (p *logsProcessor) ConsumeLogs(ctx context.Context, batch plog.Logs) error {
	if err := p.lock(ctx); err != nil {
		return err
	}
	defer p.unlock()
	if p.shutDown {
		return errShutDown
	}
	if refusal, _ := p.outbox.send(ctx); refusal != nil {
		p.streams.await(batch)
		// Not %w: a consumer's error can carry data, which the caller would then
		// retry in place of its batch.
		return fmt.Errorf("earlier records are still refused downstream: %v", refusal)
	}
	p.streams.push(batch)
	_, rejection := p.outbox.send(ctx)
	return rejection
}

// tick sends what was refused and then what has gone idle.
func (p *logsProcessor) tick(ctx context.Context) {
	if p.lock(ctx) != nil {
		return
	}
	defer p.unlock()
	// While input is being turned away, a quiet stream is not an idle one.
	if refusal, _ := p.outbox.send(ctx); refusal == nil {
		p.streams.flushIdle()
		_, _ = p.outbox.send(ctx) // the outbox logs both
	}
}

func (p *logsProcessor) Shutdown(ctx context.Context) error {
	p.stopTimer()
	p.timer.Wait()

	ctx, cancel := context.WithTimeout(ctx, shutdownPatience)
	defer cancel()
	if err := p.lock(ctx); err != nil {
		return fmt.Errorf("open records are lost, as the next consumer has not returned: %w", err)
	}
	defer p.unlock()
	p.shutDown = true
	p.streams.flush()
	var rejections error
	for {
		refusal, rejection := p.outbox.send(ctx)
		rejections = errors.Join(rejections, rejection)
		if refusal == nil {
			return rejections
		}
		if !pause(ctx, shutdownPause) {
			return errors.Join(rejections, fmt.Errorf("%d records are lost at shutdown: %w", p.outbox.discard(), refusal))
		}
	}
}

// lock fails only if it has to wait and ctx ends.
func (p *logsProcessor) lock(ctx context.Context) error {
	select {
	case p.turn <- struct{}{}:
		return nil
	default:
	}
	select {
	case p.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *logsProcessor) unlock() { <-p.turn }

// pause waits for d, and reports whether ctx lasted. A ticker would not do: after
// a slow send it fires twice in a row, and every stream would look idle.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
