package etcdlog

import (
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A DataFault is a failure to write or read a member's files. Most end the member:
// those have the level fatal or panic.
//
//	"msg":"failed to commit tx","error":"write /data/member/snap/db: input/output error"
//	cannot open database at /data/member/snap/db (invalid database)
//	panic: freepages: failed to get all reachable pages
//
// Any other line of etcd's whose error is a full disk is one too.
type DataFault struct {
	_      struct{}
	Action DataAction
	// Path is that of the file, if the line has it apart from its Error.
	Path  kubelog.Text
	Error kubelog.Text
}

// A DataAction is what went wrong in a [DataFault].
type DataAction string

// The actions of a [DataFault].
const (
	DataWriteFailed DataAction = "write_failed"
	DataOpenFailed  DataAction = "open_failed"
	DataDamaged     DataAction = "damaged" // a file is corrupt or missing
)

type dataWording struct {
	action DataAction
	// afterPath is what follows the path, if that comes next. closer follows the error.
	afterPath, closer string
}

var (
	zapDataWordings = phrase.NewTable(map[string]DataAction{
		"failed to save Raft hard state and entries": DataWriteFailed,
		"failed to save Raft snapshot":               DataWriteFailed,
		"failed to save snapshot":                    DataWriteFailed,
		"failed to commit tx":                        DataWriteFailed,
		"failed to create WAL":                       DataWriteFailed,
		"failed to preallocate ":                     DataWriteFailed,
		"failed to purge ":                           DataWriteFailed,
		"failed to open WAL":                         DataOpenFailed,
		"failed to open database":                    DataOpenFailed,
		"failed to recover v3 backend from snapshot": DataDamaged,
		"failed to find [SNAPSHOT-INDEX].snap.db":    DataDamaged,
		"failed to read WAL, cannot be repaired":     DataDamaged,
		"failed to repair WAL":                       DataDamaged,
		"failed to read a snap file":                 DataDamaged,
	})
	capnslogDataWordings = phrase.NewTable(map[string]dataWording{
		"failed to raft save state and entries ":                {action: DataWriteFailed},
		"raft save state and entries error: ":                   {action: DataWriteFailed},
		"failed to save state and entries error: ":              {action: DataWriteFailed},
		"failed to save Raft snapshot ":                         {action: DataWriteFailed},
		"failed to sync Raft snapshot ":                         {action: DataWriteFailed},
		"failed to release Raft wal ":                           {action: DataWriteFailed},
		"raft save snapshot error: ":                            {action: DataWriteFailed},
		"save snapshot error: ":                                 {action: DataWriteFailed},
		"create snapshot directory error: ":                     {action: DataWriteFailed},
		"create wal error: ":                                    {action: DataWriteFailed},
		"failed to purge snap db file ":                         {action: DataWriteFailed},
		"failed to purge snap file ":                            {action: DataWriteFailed},
		"failed to purge wal file ":                             {action: DataWriteFailed},
		"cannot put key into bucket (":                          {action: DataWriteFailed, closer: ")"},
		"cannot commit tx (":                                    {action: DataWriteFailed, closer: ")"},
		"failed to allocate space when creating new wal file (": {action: DataWriteFailed, closer: ")"},
		"open wal error: ":                                      {action: DataOpenFailed},
		"cannot open database at ":                              {action: DataOpenFailed, afterPath: " (", closer: ")"},
		"recovering backend from snapshot error: ":              {action: DataDamaged},
		"recovered store from snapshot error: ":                 {action: DataDamaged},
		"WAL error (":                                           {action: DataDamaged, closer: ") cannot be repaired"},
		"read wal error (":                                      {action: DataDamaged, closer: ") and cannot be repaired"},
		"corrupted snapshot file ":                              {action: DataDamaged, afterPath: ": "},
	})
	// damagePanics are in the panics of raft and of bbolt.
	damagePanics = []string{") is out of range [lastIndex(", "freepages: failed to get all", "Page expected to be", "invalid freelist page"}

	dataFaultCues = catalog.Cues{
		Start:  slices.Concat(zapDataWordings.Phrases(), capnslogDataWordings.Phrases(), []string{"panic: ", "tocommit("}),
		Search: catalog.SearchExit,
	}
)

// Parse fills in d from e, or returns [kubelog.ErrFormat] for another kind of event.
func (d *DataFault) Parse(e *kubelog.Event) error {
	c := textAfter(e, 0)
	zap := e.Format == FormatZap || e.Format == FormatZapConsole
	if action, n := zapDataWordings.Match(c.Rest); n > 0 && zap { // in other formats, anybody's words
		*d = DataFault{Action: action, Path: dataPath(&c), Error: c.Text("error")}
		return nil
	}
	if w, n := capnslogDataWordings.Match(c.Rest); n > 0 {
		c.Rest = c.Rest[n:]
		*d = DataFault{Action: w.action}
		if w.afterPath != "" {
			d.Path = c.Until(w.afterPath)
		}
		c.TrimSuffix(w.closer)
		d.Error = c.Tail()
		return nil
	}
	panicked := c.Skip("panic: ") || word.HasPrefix(c.Rest, "tocommit(") || e.Level == kubelog.LevelPanic
	if panicked && showsDamage(c.Rest) {
		*d = DataFault{Action: DataDamaged, Error: c.Tail()}
		return nil
	}
	if zap || e.Format == FormatCapnslog {
		if text := cursor.ErrorText(e); cursor.Find(text, "no space left on device") >= 0 {
			*d = DataFault{Action: DataWriteFailed, Path: dataPath(&c), Error: text}
			return nil
		}
	}
	return kubelog.ErrFormat
}

func dataPath(c *cursor.Cursor) kubelog.Text {
	if path := c.Text("path"); len(path) > 0 {
		return path
	}
	return c.Text("snapshot-file-path")
}

func showsDamage(panicValue []byte) bool {
	return slices.ContainsFunc(damagePanics, func(words string) bool { return cursor.Index(panicValue, words) >= 0 })
}
