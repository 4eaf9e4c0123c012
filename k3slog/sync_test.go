package k3slog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

const syncing = `error syncing 'ns1/web': handler svccontroller: Operation cannot be fulfilled on  "svccontroller": delaying object set, requeuing`

var delayed = k3slog.SyncError{
	Namespace: text("ns1"), Name: text("web"), Handler: text("svccontroller"),
	Error: text(`Operation cannot be fulfilled on  "svccontroller": delaying object set`),
}

var syncErrorCases = []recordtest.Case[k3slog.SyncError]{
	{Log: logrusLine(syncing, ""), Want: delayed},
	{Log: recordtest.Klog(syncing), Want: delayed},
	{Log: recordtest.Klog(fmt.Sprintf(`"Unhandled Error" err=%q`, syncing)), Want: delayed},
	{Log: "2025/03/07 09:15:02 ERROR: " + syncing, Want: delayed},
	{
		Log: logrusLine("error syncing 'node-a': handler one: a, b: c, handler is gone, handler two: d, requeuing, handler three: e, requeuing", ""),
		Want: k3slog.SyncError{Name: text("node-a"), Handler: text("one"), Error: text("a, b: c, handler is gone"), Others: []k3slog.HandlerFailure{
			{Handler: text("two"), Error: text("d, requeuing")}, {Handler: text("three"), Error: text("e")},
		}},
	},
	{Log: logrusLine("error syncing 'node-a': not found, requeuing", ""), Want: k3slog.SyncError{Name: text("node-a"), Error: text("not found")}},
	{Log: logrusLine("error syncing 'node-a", ""), Want: k3slog.SyncError{Name: text("node-a")}, Bad: "error"},
}

func TestSyncError(t *testing.T) {
	recordtest.Run(t, syncErrorCases, recordtest.Klog("error syncing pod"))
}

func TestSyncErrorBoundsOthers(t *testing.T) {
	var s k3slog.SyncError
	require.NoError(t, s.Parse(recordtest.Event(t, "error syncing 'a': "+strings.Repeat("handler h: e, ", 66)+"requeuing")))
	require.Len(t, s.Others, 64)
	require.Equal(t, "e, handler h: e", s.Others[63].Error.String())
}
