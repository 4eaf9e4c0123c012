package k3slog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An SQLError is a request of the apiserver's that kine failed to carry out.
//
//	error while range on /registry/pods/shop/ /registry/pods/shop0: context deadline exceeded
//	error in txn compare:<target:MOD key:"/registry/pods/shop/web-0" mod_revision:7 > success:<...> : database or disk is full
//
// The request in the line can hold a Secret. The record has only its key, but it is
// still in the event's Message and Raw.
type SQLError struct {
	_  struct{}
	Op etcdlog.Op
	// Key is the request's first. Before v0.11, the line of a txn names none.
	Key   etcdlog.Key
	Error kubelog.Text
}

var sqlErrorWordings = phrase.NewTable(map[string]etcdlog.Op{
	"error while range on ": etcdlog.OpRange,
	"error in txn:":         etcdlog.OpTxn,
	"error in txn ":         etcdlog.OpTxn,
	"error in put ":         etcdlog.OpPut,
	"error in compact ":     etcdlog.OpCompaction,
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SQLError) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	op, n := sqlErrorWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	s.Op = op
	c := cursor.At(e, message[n:])
	var key, rangeEnd []byte
	if op == etcdlog.OpRange {
		key = c.Until(" ")
		rangeEnd = c.Until(": ")
		s.Error = c.Tail()
	} else {
		c.Rest, s.Error, _ = cursor.CutCause(message[n-1:])
		if c.Past("key:") && word.HasPrefix(c.Rest, `"`) {
			key, _, _ = quote.Read(c.Rest, c.Arena().Text()) // a FieldError would quote the request
		}
	}
	s.Key.Parse(key, rangeEnd)
	c.Need("error", s.Error)
	return c.Err
}
