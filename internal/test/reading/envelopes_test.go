package reading

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/eventjson"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func TestWhatIsNoEnvelope(t *testing.T) {
	for _, line := range []string{
		"Mar  7 09:15:02 was when it began", "Mar 32 09:15:02 a k3s[812]: m", "Mar  7 09:15:02 a k3s[x]: m", "Thursday was bad",
		"2024-03-07T09:15:02Zulu", "2024-03-07 09:15:02 it began", "[pod/Not Valid] m", "[pod/a", "[12] a k3s[812]: m",
		"<192>Mar  7 09:15:02 a k3s[812]: m", "<30>1 - a", "<30>1 never a k3s 812 - - m", `<30>1 - a k3s 812 - [a="b] m`,
		"<30>1 - a k3s 812 - [a m", `{"log":"m","mine":1}`, `{"MESSAGE":"no time"}`, `{"stream":"stderr"}`,
		"etcd-0 etcd no record", "node-a: no record", "etcd-1 | no record", "k3s[812]: no record", "> no record",
		"recovered from panic: no record", "\x1b[2J",
	} {
		var l kubelog.Line
		assert.False(t, l.Parse([]byte(line)), line)
		want := result{Event: logtest.Event{Line: 1, Message: line}, Raw: line}
		logtest.Equal(t, []result{want}, read(t, line, nil))
	}
}

func TestOwnOutputIsPlain(t *testing.T) {
	var output strings.Builder
	var printer eventjson.Printer
	for _, c := range []envelope{envelopes[0], syslogFile, cri} {
		for r := k3slog.NewReader(strings.NewReader(c.carry(everyRecord(), "node-a")), nil); r.Scan(); {
			require.NoError(t, printer.Print(&output, r.Event()))
		}
	}
	var want []result
	for line := range strings.Lines(output.String()) {
		line = strings.TrimSuffix(line, "\n")
		assert.True(t, sniff.IsEventJSON([]byte(line)), line)
		want = append(want, result{Event: logtest.Event{Line: int64(len(want) + 1), Message: line}, Raw: line})
	}
	logtest.Equal(t, want, withoutOffsets(read(t, output.String(), nil)))
}

func TestDamagedEnvelopes(t *testing.T) {
	const null = `{"MESSAGE":null,"__REALTIME_TIMESTAMP":"1709802902000000"}`
	const second = `{"log":"second\n","stream":"stderr"}`
	for line, want := range map[string]string{
		`{"log":"` + header + "cut":                    "1 klog: cut [envelope: JSON is cut off at byte 41]",
		`{"_PID":"1","MESSAGE":"cut`:                   "1 plain: cut [envelope: JSON is cut off at byte 3]",
		`{"log":"first\n","stream":"stderr"}` + second: "1 plain: first\n" + second + " [envelope: text follows the JSON at byte 42]",
		`{"log":"fir` + second:                         "1 plain: fir{" + second[2:] + " [envelope: JSON lacks a comma or a closing bracket at byte 38]",
		null:                                           "1 plain: " + null + " [envelope: journalctl left out a message of 4096 bytes or more; run it with --all at byte 58]",
	} {
		var l kubelog.Line
		assert.False(t, l.Parse([]byte(line)), "it is left to the Assembler, which can report it")
		logtest.Equal(t, []string{want}, outline(read(t, line, nil)))
	}
}

func TestClusterInfoDumpNamesItsSections(t *testing.T) {
	const section = " logs for container etcd of pod kube-system/etcd-a ===="
	events := read(t, join("==== START"+section, header+"inside", "==== END"+section, header+"outside"), nil)
	require.Len(t, events, 4)
	assert.Equal(t, kubelog.Origin{Namespace: "kube-system", Pod: "etcd-a", Container: "etcd"}, events[1].Origin)
	assert.Zero(t, events[3].Origin)
}

func TestPastes(t *testing.T) {
	for log, want := range map[string][]string{
		join("> "+header+"a", ">", "> prose"):                                  {"1 klog: a", "3 plain: prose"},
		join("- "+header+"a", "\u00a0\u00a0"+header+"b"):                       {"1 klog: a", "2 klog: b"},
		join("> "+header+"a", header+"b", "> quoted"):                          {"1 klog: a", "2 klog: b\n> quoted"},
		join("        "+header+"a", "        "+header+"b"):                     {"1 klog: a", "2 klog: b"},
		strings.ReplaceAll(join(header+"a b", "", "no record"), " ", "\u00a0"): {"1 klog: a b", "3 plain: no\u00a0record"},
		"Mar \u00a07 09:15:02 a k3s[1]: " + header + "a":                       {"1 klog: a"},
		"etcd-0 etcd " + header + "a\u00a0b":                                   {"1 klog: a\u00a0b"},
		strings.Repeat("\x00", 500) + header + "after a truncation":            {"1 klog: after a truncation"},
		join("\x1b[32m"+header+"green\x1b[0m", "\x1b[0m"+header+"reset"):       {"1 klog: green", "2 klog: reset"},
	} {
		logtest.Equal(t, want, outline(read(t, log, nil)))
	}
}

func TestAStrayTimeThatBreaksJSON(t *testing.T) {
	const first, stray = "2024-03-07T09:15:03.000000000Z ", "2024-03-07T09:15:04.000000000Z "
	events := read(t, join(first+zapStart+`"a",`+stray+`"took":"1s"}`, first+zapStart+`"until `+stray+`at least"}`), nil)
	logtest.Equal(t, []string{"1 zap: a", "2 zap: until " + stray + "at least"}, outline(events))
}
