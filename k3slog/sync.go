package k3slog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/attrs"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A SyncError is an object that one of k3s's or Rancher's controllers failed to
// handle, and will try again. Many a second for one object are a loop.
//
//	error syncing 'kube-system/traefik': handler svccontroller: CAUSE, requeuing
type SyncError struct {
	_ struct{}

	// Namespace is empty for a cluster-scoped object.
	Namespace, Name kubelog.Text
	// Handler is the first that failed, and Error its cause.
	Handler, Error kubelog.Text
	// Others holds the handlers that failed as well.
	Others []HandlerFailure `attr:",list=handlerFailures"`
}

// A HandlerFailure is one handler's part in a [SyncError].
type HandlerFailure struct {
	_              struct{}
	Handler, Error kubelog.Text
}

// AppendAttrs implements [kubelog.Attrs].
func (f *HandlerFailure) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	list := attrs.List(dst)
	list.Text("handler", f.Handler)
	list.Error(f.Error)
	return list
}

// ErrorKind returns the kind of f.Error.
func (f *HandlerFailure) ErrorKind() kubelog.ErrorKind { return kubelog.ErrorKindOf(f.Error) }

// handlerFailures is a list of failures as [kubelog.Attrs].
type handlerFailures []HandlerFailure

func (all *handlerFailures) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	for i := range *all {
		dst = append(dst, kubelog.GroupAttr("", &(*all)[i]))
	}
	return dst
}

// maxOthers bounds SyncError.Others. The last Error holds any that are left.
const maxOthers = 64

const syncWording = "error syncing '"

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SyncError) Parse(e *kubelog.Event) error {
	c := cursor.At(e, cursor.Message(e))
	if !c.Skip(syncWording) {
		return kubelog.ErrFormat
	}
	c.TrimFrom(", requeuing")
	*s = SyncError{}
	s.Namespace, s.Name = cursor.SplitName(c.Until("': "))
	if !startsHandler(c.Rest) {
		s.Error = c.Need("error", c.Tail())
		return c.Err
	}
	s.Handler, s.Error = nextFailure(&c, false)
	for len(c.Rest) > 0 {
		handler, cause := nextFailure(&c, len(s.Others) == maxOthers-1)
		s.Others = arena.Append(c.Arena(), s.Others, HandlerFailure{Handler: handler, Error: cause})
	}
	return nil
}

// nextFailure reads "handler NAME: CAUSE". A cause can hold anything, so it ends
// only where another handler's name follows.
func nextFailure(c *cursor.Cursor, last bool) (handler, cause kubelog.Text) {
	c.Skip("handler ")
	handler, cause = c.Until(": "), c.Tail()
	for !last && c.Past(", ") {
		if startsHandler(c.Rest) {
			return handler, decode.Clip(cause[:len(cause)-len(c.Rest)-len(", ")])
		}
	}
	c.Rest = nil
	return handler, cause
}

// startsHandler reports whether b starts with "handler NAME: ".
func startsHandler(b []byte) bool {
	if !word.HasPrefix(b, "handler ") {
		return false
	}
	space := word.Index(b, len("handler "), ' ')
	return space < len(b) && b[space-1] == ':'
}
