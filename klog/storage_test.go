package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var storageErrorCases = []recordtest.Case[klog.StorageError]{
	{
		Log:  unhandled(notStatus + `rpctypes.EtcdError{code:0xe, desc:"etcdserver: no leader"}: etcdserver: no leader`),
		Want: klog.StorageError{Action: klog.StorageReturned, Error: text("etcdserver: no leader")},
	},
	{
		Log:  klogLine(notStatus + `rpctypes.EtcdError{code:0xe, desc:"etcdserver: no leader"}`),
		Want: klog.StorageError{Action: klog.StorageReturned, Error: text("etcdserver: no leader")},
	},
	{
		Log:  klogLine("apiserver received an error that is not an metav1.Status: &status.Error{s:(*status.Status)(0xc0)}: rpc error: code = Unknown desc = locked"),
		Want: klog.StorageError{Action: klog.StorageReturned, Error: text("rpc error: code = Unknown desc = locked")},
	},
	{
		Log:  klogLine("unable to sync kubernetes service: etcdserver: leader changed"),
		Want: klog.StorageError{Action: klog.StorageReceived, Error: text("etcdserver: leader changed")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Retrying" err="update: etcdserver: request timed out"`,
		Want: klog.StorageError{Action: klog.StorageReceived, Error: text("etcdserver: request timed out")},
	},
}

func TestStorageError(t *testing.T) {
	recordtest.Run(t, storageErrorCases,
		klogLine(notStatus+`&errors.errorString{s:"boom"}: boom`),
		"I0307 09:15:02.120000 1 a.go:1] an info line about etcdserver: no leader",
		klogLine(`"Pull failed" err="rpc error: code = Unknown"`),
		klogLine(`failed calling webhook "w": etcdserver: no leader`),
	)
}
