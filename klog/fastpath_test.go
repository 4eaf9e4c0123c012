package klog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

const auditAsOther = auditKind + auditList + `,"user":{"username":"ann"},"impersonatedUser":{"username":"bob","groups":["dev"]}` + auditTimes +
	`,"annotations":{"authorization.k8s.io/decision":"allow","authorization.k8s.io/reason":"RBAC: \"a\"","k8s.io/deprecated":"true"}}`

// A fuzzer seldom keeps a long line usual but for one byte, which is where a fast path
// goes wrong.
func TestFastPathsWithOneWrongByte(t *testing.T) {
	const syntax = "\"\\ =,:}]0a\n"
	stride := 1
	if testing.Short() {
		stride = 23
	}
	var d klog.Decoder
	for _, line := range []string{
		auditFull,
		auditKind + auditList + `,"user":{}` + auditTimes + "}",
		auditAsOther,
		`E0307 09:15:02.000431       1 a.go:7] "m" logger="gc" aKeyOfManyLetters.x="a \"b\"\n\x00" n=1 pod={"name":"a b"} logger=again ok=true last=""`,
	} {
		for i := 0; i < len(line); i += stride {
			logtest.CheckFastPaths(t, &d, slices.Delete([]byte(line), i, i+1))
			for _, c := range []byte(syntax) {
				logtest.CheckFastPaths(t, &d, slices.Replace([]byte(line), i, i+1, c))
				logtest.CheckFastPaths(t, &d, slices.Insert([]byte(line), i, c))
			}
		}
	}
}

// A caller may drop, move, add or change fields before Parse.
func TestAuditOfChangedFields(t *testing.T) {
	var a klog.Audit
	for _, line := range []string{auditFull, auditAsOther} {
		e := recordtest.Event(t, line)
		whole := e.Fields
		check := func(fields kubelog.Fields) {
			e.Fields = whole
			recordtest.Check(t, &a, e) // leaves values that the next Parse must not keep
			e.Fields = fields
			recordtest.Check(t, &a, e)
		}
		for i, f := range whole {
			without := slices.Delete(slices.Clone(whole), i, i+1)
			check(whole[:i])
			check(without)
			check(append(slices.Clone(without), f))
			check(slices.Insert(slices.Clone(without), i, kubelog.Field{Key: append(f.Key, 's'), Value: f.Value}))
			for _, text := range []string{"", "other", "RequestReceived", "watch"} {
				changed := kubelog.Field{Key: f.Key, Value: kubelog.StringValue([]byte(text))}
				check(append(slices.Clone(whole), changed))
				check(slices.Insert(slices.Clone(without), i, changed))
			}
		}
	}
}
