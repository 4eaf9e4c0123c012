package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A WatchFailure is a failure to keep a cache of objects current: an informer's,
// or the apiserver's own watch cache.
//
//	"Failed to watch" err="failed to list *v1.Pod: ..." reflector="informers/factory.go:160" type="*v1.Pod"
//	informers/factory.go:150: Failed to watch *v1.Pod: failed to list *v1.Pod: ...
//	cacher (pods): unexpected ListAndWatch error: ...; reinitializing...
//
// Many versions log a failed list twice: as WatchListFailed, and then as
// WatchFailed.
type WatchFailure struct {
	_      struct{}
	Action WatchAction
	// Reflector names the watcher, usually by the place in the source that made it.
	Reflector kubelog.Text
	// Type is what it watches: a Go type such as "*v1.Pod", or a kind or resource.
	Type  kubelog.Text `attr:"watched"`
	Error kubelog.Text
}

// A WatchAction is what happened in a [WatchFailure] record.
type WatchAction string

// The actions of a [WatchFailure] record.
const (
	WatchFailed      WatchAction = "failed" // the watcher starts over with a list
	WatchListFailed  WatchAction = "list_failed"
	WatchEnded       WatchAction = "ended"        // a running watch broke
	WatchCacheFailed WatchAction = "cache_failed" // the apiserver rebuilds its cache, or ends its clients' watches
)

type watchWording uint8

const (
	watchFields watchWording = iota
	watchEndedFields
	watchChannel
	watchCacher
	watchUnnamedCacher
	watchTerminating
)

type reflectorWording struct {
	action    WatchAction
	afterType string
}

var (
	watchWordings = phrase.NewTable(map[string]watchWording{
		"Failed to watch":                      watchFields,
		"Warning: watch ended with error":      watchEndedFields,
		"Retrying watch after internal error":  watchEndedFields,
		"watch chan error: ":                   watchChannel,
		"cacher (":                             watchCacher,
		"unexpected ListAndWatch error: ":      watchUnnamedCacher,
		"Terminating all watchers from cacher": watchTerminating,
	})
	// These follow the reflector's name and a colon.
	reflectorWordings = phrase.NewTable(map[string]reflectorWording{
		"Failed to watch ":   {WatchFailed, ": "},
		"failed to list ":    {WatchListFailed, ": "},
		"Failed to list ":    {WatchListFailed, ": "},
		"watch of ":          {WatchEnded, " ended with: "},
		"retrying watch of ": {WatchEnded, " internal error: "},
	})
	watchCues = catalog.Cues{Start: watchWordings.Phrases(), AfterFirstWord: reflectorWordings.Phrases()}
)

// Parse fills in w from e, or returns [kubelog.ErrFormat] for another kind of event.
func (w *WatchFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	if wording, n := watchWordings.Match(message); n > 0 {
		return w.parseFixed(e, wording, message[n:])
	}
	first, rest := cursor.SplitFirstWord(message)
	wording, n := reflectorWordings.Match(rest)
	if n == 0 || len(first) < 2 || !word.HasSuffix(first, ":") {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, rest[n:])
	kind := c.Until(wording.afterType)
	if len(c.Rest) == 0 {
		return kubelog.ErrFormat
	}
	*w = WatchFailure{Action: wording.action, Reflector: decode.Clip(first[:len(first)-1]), Type: kind, Error: c.Tail()}
	return nil
}

// parseFixed reads the wordings that do not start with the reflector's name.
func (w *WatchFailure) parseFixed(e *kubelog.Event, wording watchWording, rest []byte) error {
	c := cursor.At(e, rest)
	switch wording {
	case watchChannel:
		*w = WatchFailure{Action: WatchEnded, Error: c.Tail()}
	case watchTerminating:
		*w = WatchFailure{Action: WatchCacheFailed, Type: c.Text("resource")}
		if c.Skip(" ") {
			w.Type = c.Until("\n")
		}
	case watchUnnamedCacher:
		*w = WatchFailure{Action: WatchCacheFailed, Error: c.Tail()}
	case watchCacher:
		kind := c.Until("): ")
		if !c.Skip("unexpected ListAndWatch error: ") {
			return kubelog.ErrFormat
		}
		c.TrimFrom("; reinitializing...")
		*w = WatchFailure{Action: WatchCacheFailed, Type: kind, Error: c.Tail()}
	default:
		if len(rest) > 0 && rest[0] != '\n' { // "Failed to watch directory"
			return kubelog.ErrFormat
		}
		*w = WatchFailure{Action: WatchFailed, Reflector: c.Text("reflector"), Type: c.Text("type"), Error: c.Need("err", c.ErrorField())}
		if wording == watchEndedFields {
			w.Action = WatchEnded
		}
	}
	return c.Err
}
