package klog

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/simd"
)

var headerSamples = []string{
	"I0307 23:59:48.765432       1 a.go:7] m",
	"W0307 10:06:07.000431 4194304 configmap_cafile_content_and_more.go:98765] a [b] c",
	"E0307 00:00:00.999999      12 server.go:2048] m",
}

// checkHeaderKernel holds the kernel against the Go that defines it.
func checkHeaderKernel(t *testing.T, record []byte) (compared bool) {
	t.Helper()
	if len(record) <= usualCaller || !simd.CanReadKlogHeader(record) {
		return false
	}
	type header struct{ sec, micros, colon, bracket, line int }
	var want, got header
	want.sec, want.micros, want.colon, want.bracket, want.line = readUsualHeader(record)
	got.sec, got.micros, got.colon, got.bracket, got.line = simd.KlogHeader(&record[0])
	if want.bracket == 0 || want.sec >= stamp.Day || want.bracket >= usualCaller+64 || record[afterTime] != ' ' {
		require.True(t, got.bracket == 0 || got.bracket >= len(record) || got.sec >= stamp.Day, "%q gives %+v", record, got)
	} else {
		require.Equal(t, want, got, "%q", record)
	}
	return true
}

func TestHeaderKernelWithEveryByteInEveryPlace(t *testing.T) {
	compared := false
	for _, sample := range headerSamples {
		for i := range sample {
			for c := range 256 {
				record := []byte(sample)
				record[i] = byte(c)
				compared = checkHeaderKernel(t, record) || compared
			}
		}
	}
	if !compared {
		t.Skip("there is no kernel here")
	}
}

func FuzzHeaderKernel(f *testing.F) {
	for _, sample := range headerSamples {
		f.Add([]byte(sample))
	}
	f.Fuzz(func(t *testing.T, record []byte) { checkHeaderKernel(t, record) })
}
