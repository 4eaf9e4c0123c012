package klog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog/internal/logtest"
	"github.com/kubelog/kubelog/klog"
)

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
