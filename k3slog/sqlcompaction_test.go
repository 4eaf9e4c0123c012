package k3slog_test

import (
	"testing"
	"time"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

var sqlCompactionCases = []recordtest.Case[k3slog.SQLCompaction]{
	{
		Log:  logrusLine("COMPACT compactRev=1 targetCompactRev=2 currentRev=3", ""),
		Want: k3slog.SQLCompaction{Action: k3slog.SQLCompactionStarted, Revision: 2, CurrentRevision: 3},
	},
	{
		Log:  logrusLine("COMPACT deleted 9 rows from 8 revisions in 1s - compacted to 2/3", ""),
		Want: k3slog.SQLCompaction{Action: k3slog.SQLCompactionBatch, Rows: 9, Took: time.Second, Revision: 2, CurrentRevision: 3},
	},
	{
		Log:  logrusLine("COMPACT compacted from 1 to 2 in 5 transactions over 1s", ""),
		Want: k3slog.SQLCompaction{Action: k3slog.SQLCompactionFinished, Revision: 2, Took: time.Second},
	},
	{
		Log:  logrusLine("Compact failed: database is locked", ""),
		Want: k3slog.SQLCompaction{Action: k3slog.SQLCompactionFailed, Error: text("database is locked")},
	},
	{Log: logrusLine("COMPACT deleted 9 rows from", ""), Want: k3slog.SQLCompaction{Action: k3slog.SQLCompactionBatch, Rows: 9}, Bad: "duration"},
}

func TestSQLCompaction(t *testing.T) {
	recordtest.Run(t, sqlCompactionCases,
		logrusLine("COMPACT revision 2 has already been compacted", ""),
	)
}
