package kubelogprocessor

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/client"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/featuregate"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/xpdata/pref"
)

var errFull = errors.New("sending queue is full")

// simulate runs test on a fake clock, on which a sleep takes no time.
func simulate(t *testing.T, test func(*testing.T, *rig), changes ...func(*Config)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t, changes...)) })
}

func TestRefusedOutputIsSentFirstAndOnce(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(errFull)
		r.feed("a", zapLine("one"), header)

		second := batchOf("a", step, end, zapLine("two"))
		for range 3 {
			err := r.send(second)
			require.ErrorContains(t, err, errFull.Error())
			require.False(t, consumererror.IsPermanent(err))
			require.Equal(t, batchOf("a", step, end, zapLine("two")), second)
		}
		assert.Len(t, r.processor.outbox.batches, 1)

		r.failWith(nil)
		require.NoError(t, r.send(second))
		assert.Equal(t, []string{"one", block, "two"}, r.bodies())
	})
}

func TestTimerSendsRefusedOutput(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(errFull)
		r.feed("a", zapLine("one"))
		time.Sleep(time.Hour)
		r.failWith(nil)
		time.Sleep(2 * time.Second)
		assert.Equal(t, []string{"one"}, r.bodies())
	})
}

func TestBlockStaysOpenThroughAnOutage(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(errFull)
		r.feed("a", zapLine("one"), header)
		time.Sleep(time.Hour)
		rest := batchOf("a", step, end)
		require.Error(t, r.send(rest))

		r.failWith(nil)
		time.Sleep(45 * time.Second) // the receiver backs off
		require.NoError(t, r.send(rest))
		assert.Equal(t, []string{"one", block}, r.bodies())
	})
}

func TestBlockIsSentIfTheRetryNeverComes(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(errFull)
		r.feed("a", zapLine("one"), header)
		require.Error(t, r.send(batchOf("a", step, end)))
		r.failWith(nil)
		time.Sleep(retryPatience + 3*time.Second)
		assert.Equal(t, []string{"one", blockHeader}, r.bodies())
	})
}

func TestSlowConsumerDoesNotMakeStreamsIdle(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.answerWith(func(context.Context, plog.Logs) error { time.Sleep(time.Minute); return nil })
		r.feed("a", zapLine("one"), header)
		time.Sleep(time.Millisecond)
		r.feed("a", step, end)
		assert.Equal(t, []string{"one", block}, r.bodies())
	})
}

func TestCallerCanGiveUpWaiting(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.answerWith(func(ctx context.Context, _ plog.Logs) error { <-ctx.Done(); return ctx.Err() })
		r.feed("a", klogLine("one"))
		time.Sleep(time.Minute) // the timer is now stuck in the consumer

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, r.processor.ConsumeLogs(ctx, batchOf("a", zapLine("two"))), context.DeadlineExceeded)
		r.failWith(nil)
		r.stop()
		assert.Equal(t, []string{"one"}, r.bodies())
	})
}

func TestPermanentErrorDropsOnlyItsBatch(t *testing.T) {
	rejected := consumererror.NewPermanent(errors.New("400 Bad Request"))
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(rejected)
		err := r.send(batchOf("a", zapLine("dropped"), header))
		require.True(t, consumererror.IsPermanent(err), "a retry would push the header twice")

		r.failWith(errFull)
		r.feed("b", zapLine("kept, then dropped"))
		r.answerWith(func(context.Context, plog.Logs) error { r.failWith(nil); return rejected })
		r.feed("a", step, end)
		assert.Equal(t, []string{block}, r.bodies())
	})
}

func TestPartlyRefusedOutput(t *testing.T) {
	part := consumererror.NewLogs(errFull, batchOf("a", "two"))
	for name, c := range map[string]struct {
		err  error
		want []string
	}{
		"one consumer":  {part, []string{"two", "three"}},
		"two consumers": {errors.Join(part, errFull), []string{"one", "two", "three"}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, r *rig) {
				r.failWith(c.err)
				r.feed("a", zapLine("one"), zapLine("two"))

				err := r.send(batchOf("a", zapLine("three")))
				require.Error(t, err)
				require.NotErrorAs(t, err, new(consumererror.Logs), "the caller would retry that data and not its own")

				r.failWith(nil)
				r.feed("a", zapLine("three"))
				assert.Equal(t, c.want, r.bodies())
			})
		})
	}
}

func TestOutputSurvivesAConsumerThatChangesIt(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.mutates = true
		r.answerWith(func(_ context.Context, batch plog.Logs) error { batch.MoveTo(plog.NewLogs()); return errFull })
		r.feed("a", zapLine("one"))
		r.failWith(nil)
		r.stop()
		assert.Equal(t, []string{"one"}, r.bodies())
	})
}

func TestOutputSurvivesPooling(t *testing.T) {
	const gate = "pdata.useProtoPooling"
	require.NoError(t, featuregate.GlobalRegistry().Set(gate, true))
	defer func() { require.NoError(t, featuregate.GlobalRegistry().Set(gate, false)) }()
	simulate(t, func(t *testing.T, r *rig) {
		r.answerWith(func(_ context.Context, batch plog.Logs) error {
			if pref.MarkPipelineOwnedLogs(batch) { // as the Collector does around each component
				pref.UnrefLogs(batch)
			}
			return errFull
		})
		r.feed("a", zapLine("one"))
		r.failWith(nil)
		r.stop()
		assert.Equal(t, []string{"one"}, r.bodies())
	})
}

func TestOutputHasNoCallersMetadata(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.answerWith(func(ctx context.Context, _ plog.Logs) error {
			assert.Empty(t, client.FromContext(ctx).Metadata.Get("tenant"))
			return nil
		})
		info := client.Info{Metadata: client.NewMetadata(map[string][]string{"tenant": {"b"}})}
		require.NoError(t, r.processor.ConsumeLogs(client.NewContext(t.Context(), info), batchOf("a", zapLine("one"))))
		assert.Equal(t, []string{"one"}, r.bodies())
	})
}

func TestShutdownOutlastsABriefRefusal(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(errFull)
		r.feed("a", zapLine("one"), header, step)
		time.AfterFunc(3*time.Second, func() { r.failWith(nil) })
		r.stop()
		assert.Equal(t, []string{"one", blockSoFar}, r.bodies())
	})
}

func TestShutdownSaysWhatItLost(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		r.failWith(errFull)
		r.feed("a", zapLine("one"), header, step)
		start := time.Now()
		require.EqualError(t, r.processor.Shutdown(t.Context()), "2 records are lost at shutdown: sending queue is full")
		assert.Equal(t, shutdownPatience, time.Since(start))
	})
}

func TestLargeOutputIsSplit(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		for i := range 10 {
			r.feed(fmt.Sprint(i), klogLine(strings.Repeat("x", batchBytes/3)))
		}
		r.stop()
		assert.Len(t, r.records(), 10)
		assert.Len(t, r.taken, 5)
	})
}

func TestConcurrentSendersAndAFlakyConsumer(t *testing.T) {
	simulate(t, func(t *testing.T, r *rig) {
		flaky := rand.New(rand.NewPCG(1, 2))
		r.answerWith(func(context.Context, plog.Logs) error {
			if flaky.IntN(2) == 0 {
				return errFull
			}
			return nil
		})
		var lines, want []string
		for i := range 100 {
			lines = append(lines, klogLine(fmt.Sprint(i)), "\tmore", header, step, end)
			want = append(want, fmt.Sprint(i, "\n\tmore"), block)
		}
		const files = 8
		var senders sync.WaitGroup
		for file := range files {
			senders.Go(func() {
				for rest := lines; len(rest) > 0; {
					n := min(1+file, len(rest))
					for batch := batchOf(fmt.Sprint(file), rest[:n]...); r.send(batch) != nil; {
						time.Sleep(5 * time.Second)
					}
					rest = rest[n:]
				}
			})
		}
		senders.Wait()
		r.stop()

		got := map[string][]string{}
		for _, record := range r.records() {
			path, _ := record.Attributes().Get("log.file.path")
			got[path.Str()] = append(got[path.Str()], record.Body().Str())
		}
		for file := range files {
			assert.Equal(t, want, got[fmt.Sprint(file)])
		}
	})
}
