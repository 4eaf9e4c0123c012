package k3slog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// An SQLCompaction is a step in kine's removal of old revisions. A gap between Revision
// and CurrentRevision that grows from run to run means that the database bloats.
//
//	COMPACT compactRev=52000 targetCompactRev=53000 currentRev=91250
//	COMPACT deleted 987 rows from 1000 revisions in 1.25s - compacted to 53000/91250
//	COMPACT compacted from 52000 to 90250 in 39 transactions over 41.5s
//	Compact failed: database is locked
type SQLCompaction struct {
	_      struct{}
	Action SQLCompactionAction
	// Revision is the target, or the one that was reached. CurrentRevision is the
	// store's, if the line says.
	Revision, CurrentRevision int64
	// Rows is how many a batch deleted.
	Rows  int64
	Took  time.Duration
	Error kubelog.Text
}

// An SQLCompactionAction is what happened in an [SQLCompaction] record.
type SQLCompactionAction string

// The actions of an [SQLCompaction] record.
const (
	SQLCompactionStarted  SQLCompactionAction = "started"  // a batch
	SQLCompactionBatch    SQLCompactionAction = "batch"    // ended
	SQLCompactionFinished SQLCompactionAction = "finished" // a run of batches, from v0.13.9
	SQLCompactionFailed   SQLCompactionAction = "failed"
)

var sqlCompactionWordings = phrase.NewTable(map[string]SQLCompactionAction{
	"COMPACT compactRev=":     SQLCompactionStarted,
	"COMPACT deleted ":        SQLCompactionBatch,
	"COMPACT compacted from ": SQLCompactionFinished,
	"Compact failed: ":        SQLCompactionFailed,
})

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *SQLCompaction) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	action, n := sqlCompactionWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*s = SQLCompaction{Action: action}
	switch action {
	case SQLCompactionStarted:
		s.Revision = c.After("targetCompactRev=", "targetCompactRev").Int()
		s.CurrentRevision = c.After("currentRev=", "currentRev").Int()
	case SQLCompactionBatch:
		s.Rows = c.Next("rows").Int()
		s.Took = c.After(" in ", "duration").Duration()
		s.Revision = c.After("compacted to ", "revision").Int()
		s.CurrentRevision = c.After("/", "current revision").Int()
	case SQLCompactionFinished:
		s.Revision = c.After(" to ", "revision").Int()
		s.Took = c.After(" over ", "duration").Duration()
	default:
		s.Error = c.Tail()
	}
	return c.Err
}
