package kubelog_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

const header = "I0307 09:15:02.000431       1 a.go:7] "

func TestLineParse(t *testing.T) {
	type parsed struct {
		Text, Time string
		Origin     kubelog.Origin
		Partial    bool
	}
	const yearless, exact = "0000-03-07T09:15:02Z", "2024-03-07T09:15:02Z"
	const entry = `{"__REALTIME_TIMESTAMP":"1709802902000000","_HOSTNAME":"a",`
	k3s, stderr := kubelog.Origin{Host: "a", Program: "k3s", PID: 812}, kubelog.Origin{Stream: "stderr"}
	for line, want := range map[string]parsed{
		"Mar  7 09:15:02 a k3s[812]:  two spaces\r\n":                                {" two spaces", yearless, k3s, false},
		"Mar 7 09:15:02 a k3s[812]:":                                                 {"", yearless, k3s, false},
		"Mar 07 09:15:02 k3s[812]: m":                                                {"m", yearless, kubelog.Origin{Program: "k3s", PID: 812}, false},
		"Mar 07 09:15:02 fe80::1 kernel: m":                                          {"m", yearless, kubelog.Origin{Host: "fe80::1", Program: "kernel"}, false},
		"Mar 07 09:15:02 a " + header + "m":                                          {header + "m", yearless, kubelog.Origin{Host: "a"}, false},
		"Mar 07 09:15:02 " + header + "m":                                            {header + "m", yearless, kubelog.Origin{}, false},
		"Mär 07 09:15:02 a k3s[812]: a#011b#012c #101#015":                           {"a\tb\nc #101", yearless, k3s, false},
		`Mar  7 09:15:02 a k3s[812]: {"a":"#011"}`:                                   {`{"a":"#011"}`, yearless, k3s, false},
		"Thu 2024-03-07 09:15:02 +0545 a k3s[812]: m":                                {"m", "2024-03-07T09:15:02+05:45", k3s, false},
		exact + " a k3s[812]: m":                                                     {"m", exact, k3s, false},
		exact + " Error: no tag":                                                     {"Error: no tag", exact, kubelog.Origin{}, false},
		exact + " stderr P:x m ":                                                     {"m ", exact, stderr, true},
		exact + " stderr X m":                                                        {"stderr X m", exact, kubelog.Origin{}, false},
		"<30>" + exact + " a k3s[812]: m":                                            {"m", exact, k3s, false},
		"52 <30>1 " + exact + " a k3s 812 id [a][b] \ufeffm":                         {"m", exact, k3s, false},
		"<30>1 - - - - - -":                                                          {},
		`{"log":"m\r\n","stream":"stderr","attrs":{"a":"b"},"time":"` + exact + `"}`: {"m", exact, stderr, false},
		`{"log":"m","stream":"stderr","time":"` + exact + `"}`:                       {"m", exact, stderr, true},
		entry + `"MESSAGE":[109,255],"_COMM":"k3s","SYSLOG_PID":"812"}`:              {"m\xff", exact, k3s, false},
		entry + `"MESSAGE":["m",[110]],"_SYSTEMD_UNIT":"k3s","_PID":["812","1"]}`:    {"m\nn", exact, k3s, false},
		"\x1e" + entry + `"MESSAGE":"m","_LINE_BREAK":"line-max","_PID":null}`:       {"m", exact, kubelog.Origin{Host: "a"}, true},
		"data: " + entry + `"MESSAGE":"m","CONTAINER_PARTIAL_MESSAGE":"true"}`:       {"m", exact, kubelog.Origin{Host: "a"}, true},
	} {
		t.Run(line, func(t *testing.T) {
			var l kubelog.Line
			for range 2 { // the second time, from the caches
				require.True(t, l.Parse([]byte(line)))
				logtest.Equal(t, want, parsed{l.Text.String(), logtest.Stamp(l.Time), l.Origin, l.Partial})
				assert.Equal(t, want.Time == yearless, l.Assumed == kubelog.AssumedYear|kubelog.AssumedZone)
			}
		})
	}
}
