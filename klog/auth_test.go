package klog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

var authFailureCases = []recordtest.Case[klog.AuthFailure]{
	{Log: klogLine(`"Unable to authenticate the request" err="[a, b]"`), Want: klog.AuthFailure{Error: text("[a, b]")}},
	{Log: klogLine(`"Unable to authenticate the request due to an error" err="x509: bad"`), Want: klog.AuthFailure{Error: text("x509: bad")}},
	{Log: klogLine("Unable to authenticate the request due to an error: x509: bad"), Want: klog.AuthFailure{Error: text("x509: bad")}},
	{Log: klogLine("Unable to authenticate the request"), Want: klog.AuthFailure{}, Bad: "err"},
}

func TestAuthFailure(t *testing.T) {
	recordtest.Run(t, authFailureCases,
		klogLine("Unable to authenticate"),
	)
}
