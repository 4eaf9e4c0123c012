package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// statusWording starts the line about an error that a handler passed to the client as
// an internal one. That error decides which record it is.
const statusWording = "apiserver received an error that is not an metav1.Status: "

// The errors of a context, for lines that only allude to them.
var (
	contextCanceled  = decode.Clip([]byte("context canceled"))
	deadlineExceeded = decode.Clip([]byte("context deadline exceeded"))
)

// statusError returns the error in what follows statusWording. Up to 1.20 that is
// only the Go value:
//
//	rpctypes.EtcdError{code:0xe, desc:"etcdserver: no leader"}: etcdserver: no leader
//	rpctypes.EtcdError{code:0xe, desc:"etcdserver: no leader"}
func statusError(rest []byte) kubelog.Text {
	value, cause, found := cursor.CutCause(rest)
	if found {
		return cause
	}
	if word.HasPrefix(value, "context.deadlineExceededError") {
		return deadlineExceeded
	}
	quoted := value[word.Index(value, 0, '"'):]
	if n := quote.Skip(quoted); n > 0 {
		return decode.Clip(quoted[1 : n-1])
	}
	return nil
}
