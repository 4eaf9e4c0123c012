package kubelogprocessor

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/consumer/consumertest"
	"go.uber.org/zap"
)

// BenchmarkProcessor leaves out the receiver and the exporter.
func BenchmarkProcessor(b *testing.B) {
	for _, name := range []string{"kube-apiserver.log", "etcd.log"} {
		b.Run(name, func(b *testing.B) {
			log, err := os.ReadFile("../../../testdata/" + name)
			require.NoError(b, err)
			lines := strings.Split(strings.TrimSuffix(string(log), "\n"), "\n")
			p, err := newProcessor(defaultConfig(), zap.NewNop(), consumertest.NewNop())
			require.NoError(b, err)
			b.ReportAllocs()
			for b.Loop() {
				b.StopTimer()
				batch := batchOf(name, lines...)
				b.StartTimer()
				require.NoError(b, p.ConsumeLogs(b.Context(), batch))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(lines)), "ns/line")
		})
	}
}
