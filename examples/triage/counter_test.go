package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile"
)

func TestShortcutsChangeNoKind(t *testing.T) {
	const warn, fail, syslog = "W0307 09:15:02.000000 1 a.go:1] ", "E0307 09:15:03.000000 1 a.go:1] ", "Mar  7 09:15:02 node-a "
	for name, c := range map[string]struct{ lines, want []string }{
		"a later sample is redacted": {
			[]string{warn + `"No login" user="ann"`, fail + `"No login" password="hunter2"`},
			[]string{"2 No login (password=[redacted]) map[]"},
		},
		"a cause is not taken from a secret": {
			[]string{fail + `"No exec" err="EOF"`, fail + `"No exec" err="command \"curl --max timeout 5\" exited with 1"`},
			[]string{"2 No exec () map[closed:1]"},
		},
		"a later line can change the pattern": {
			[]string{fail + "bad key -----BEGIN PRIVATE KEY-----", fail + "bad key -----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC"},
			[]string{"1 bad key -----BEGIN PRIVATE KEY----- () map[]", "1 bad key -----BEGIN PRIVATE KEY-----[redacted] () map[]"},
		},
		"a repeated line counts for its own program": {
			[]string{syslog + "kernel: demo: link error", syslog + "kernel: demo: link error", syslog + "cron: demo: link error"},
			[]string{"2 demo: link error () map[]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			counted := counter{tally: newTally(), log: &logfile.Log{}}
			for e, err := range k3slog.NewReader(strings.NewReader(strings.Join(c.lines, "\n")), nil).All() {
				require.NoError(t, err)
				counted.add(e, kubelog.LevelWarn)
			}
			var got []string
			for _, k := range counted.ranked() {
				got = append(got, fmt.Sprintf("%d %s (%s) %v", k.Count, k.Sample.Message, k.Sample.Fields, k.Errors))
			}
			assert.ElementsMatch(t, c.want, got)
		})
	}
}
