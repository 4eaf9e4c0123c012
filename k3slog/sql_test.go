package k3slog_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

type text = kubelog.Text

func logrusLine(msg, fields string) string {
	return fmt.Sprintf(`time="2025-03-07T09:15:06Z" level=info msg=%q %s`, msg, fields)
}

const (
	slowSQL   = "Slow SQL (started: 2025-03-07 10:15:01.25 +0100 CET m=+4.300000001) (total time: 4.7s): "
	selectSQL = "SELECT ( SELECT MAX(id) FROM kine ), name FROM kine WHERE name LIKE ?"
	insertSQL = "INSERT INTO kine(name, value) values($1, $2)"
)

func statement(sql, name, args string, key etcdlog.Key) k3slog.SlowSQL {
	return k3slog.SlowSQL{
		Start: recordtest.Time("2025-03-07T09:15:01.25Z"), Took: 4700 * time.Millisecond,
		Statement: text(sql), Name: text(name), Args: text(args), Key: key,
	}
}

// inlined returns the case of a statement with its arguments filled in.
func inlined(sql string, key etcdlog.Key) recordtest.Case[k3slog.SlowSQL] {
	return recordtest.Case[k3slog.SlowSQL]{Log: logrusLine("Slow SQL: "+sql, `duration=4.7s started="2025-03-07T09:15:01.25Z"`), Want: statement(sql, "", "", key)}
}

var secret = etcdlog.Key{Raw: text("/registry/secrets/shop/db"), Resource: "secrets", Namespace: text("shop"), Name: text("db")}

var slowSQLCases = []recordtest.Case[k3slog.SlowSQL]{
	{
		Log:  logrusLine(slowSQL+" "+selectSQL+"  : [[/registry/pods/shop/% false]]", ""),
		Want: statement(selectSQL, "", "/registry/pods/shop/% false", etcdlog.Key{Raw: text("/registry/pods/shop/"), Resource: "pods", Namespace: text("shop")}),
	},
	{Log: logrusLine(slowSQL+insertSQL+" : [[/registry/secrets/shop/db [107 56]]]", ""), Want: statement(insertSQL, "", "/registry/secrets/shop/db [107 56]", secret)},
	{
		Log:  `time="2025-03-07T09:15:06Z" level=info msg="` + slowSQL + insertSQL + " : [[/registry/secrets/shop/db [107 5",
		Want: statement(insertSQL, "", "/registry/secrets/shop/db [107 5", secret),
	},
	{Log: logrusLine(slowSQL+selectSQL+" : [[]]", ""), Want: statement(selectSQL, "", "", etcdlog.Key{})},
	{Log: logrusLine(slowSQL+selectSQL, "duration=4.7s"), Want: statement(selectSQL, "", "", etcdlog.Key{})},
	{Log: logrusLine("Slow SQL: "+selectSQL, `duration=4.7s name=ListCurrent started="2025-03-07T09:15:01.25Z"`), Want: statement(selectSQL, "ListCurrent", "", etcdlog.Key{})},
	{
		Log:  `{"duration":4700000000,"level":"info","msg":"Slow SQL: ` + selectSQL + `","name":"ListCurrent","started":"2025-03-07T09:15:01.25Z","time":"2025-03-07T09:15:06Z"}`,
		Want: statement(selectSQL, "ListCurrent", "", etcdlog.Key{}),
	},
	{Log: logrusLine("Slow SQL: VACUUM", ""), Want: k3slog.SlowSQL{Statement: text("VACUUM")}, Bad: "duration"},
	inlined("SELECT id FROM kine WHERE name = '/registry/secrets/shop/db' AND id < 7", secret),
	inlined("SELECT id FROM kine WHERE name LIKE '/registry/pods/%'", etcdlog.Key{Raw: text("/registry/pods/"), Resource: "pods"}),
	inlined("SELECT id FROM kine WHERE name >= '/registry/pods/shop/a' AND name < '/registry/pods0'", etcdlog.Key{Raw: text("/registry/pods/shop/a"), Resource: "pods"}),
}

func TestSlowSQL(t *testing.T) { recordtest.Run(t, slowSQLCases, "Slow SQL is bad") }

func BenchmarkRecords(b *testing.B) {
	recordtest.Benchmark(b, slowSQLCases)
	recordtest.Benchmark(b, syncErrorCases)
}
