package logfile

import (
	"context"
	"iter"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/logfile/internal/follow"
)

// ErrLost is wrapped by the error that says that lines of a followed log are gone for good.
var ErrLost = follow.ErrLost

// Follow yields the events of the logs at paths from their starts, and then as they are
// written, until ctx ends or the loop is left. They come in order of arrival, not merged by
// time. An event is valid until the next is yielded.
//
// It takes up the files that appear in a folder. It knows a log by its content, so through any
// renaming, copying, linking, truncating or compressing it neither loses nor repeats a line,
// however slow the loop is. Two files with the same bytes are one log for as long as that lasts.
// If lines are destroyed before it could read them, it yields an error that wraps [ErrLost].
// An error comes with a nil event, and most concern one log only.
//
// The loop ends without an error when ctx does; Options.Until does not end it. It ends with
// one if Options.Flush fails, if the StateFile cannot be used, or if none of the paths exists
// at the start. If all paths are pipes, it ends when they have.
//
// With a StateFile, Follow goes on after the last event that the previous run yielded. The
// event at which the loop was left counts as undelivered, and comes again. If the run was
// killed, so may those of its last second. Pipes have no state. Only one run at a time can
// use a StateFile, and that must not be one of the logs.
func Follow(ctx context.Context, paths []string, opts *Options) iter.Seq2[*kubelog.Event, error] {
	return func(yield func(*kubelog.Event, error) bool) {
		set := newSet(opts)
		pipes := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !isPipe(path) })
		files := slices.DeleteFunc(slices.Clone(paths), isPipe)
		if len(files) == 0 && len(pipes) == 1 {
			readPipe(ctx, pipes[0], set.opts, yield)
			return
		}
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		follow.Run(ctx, follow.Config{
			Paths: files, StateFile: set.opts.StateFile, Exclude: set.opts.Exclude, Flush: set.opts.Flush, Tick: set.opts.Tick,
			Logs: &followedLogs{set: set}, Timing: set.opts.timing, Piped: readPipes(ctx, pipes, set.opts),
		}, yield)
	}
}
