package k3slog_test

import (
	"strings"
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

var healthCheckCases = []recordtest.Case[k3slog.HealthCheck]{
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] etcd,log check failed: readyz\n[-]etcd failed: get: EOF\n[-]log failed: late",
		Want: k3slog.HealthCheck{Endpoint: text("readyz"), Checks: []text{text("etcd"), text("log")}, Error: text("get: EOF")},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] etcd,log check failed: livez",
		Want: k3slog.HealthCheck{Endpoint: text("livez"), Checks: []text{text("etcd"), text("log")}},
	},
	{
		Log:  recordtest.Klog(strings.Repeat("x", 2000) + " check failed: readyz"),
		Want: k3slog.HealthCheck{Endpoint: text("readyz"), Checks: []text{text(strings.Repeat("x", 2000))}},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] healthz check failed: etcd,log\n[-]etcd failed: EOF\n[-]log failed: late",
		Want: k3slog.HealthCheck{Endpoint: text("healthz"), Checks: []text{text("etcd"), text("log")}, Error: text("EOF")},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] [+]ping ok\n[-]etcd failed: reason withheld\n[-]log failed: reason withheld\nhealthz check failed",
		Want: k3slog.HealthCheck{Endpoint: text("healthz"), Checks: []text{text("etcd"), text("log")}},
	},
	{
		Log:  recordtest.Zap("Health check error", `"path":"/readyz","reason":"[+]a ok\n[-]etcd failed: EOF\n[-]log failed: late\n"`),
		Want: k3slog.HealthCheck{Endpoint: text("readyz"), Checks: []text{text("etcd"), text("log")}, Error: text("EOF")},
	},
	{Log: recordtest.Zap("serving /health false; no leader", ""), Want: k3slog.HealthCheck{Endpoint: text("health"), Error: text("no leader")}},
	{Log: recordtest.Zap("serving /health false; Range fails", `"error":"EOF"`), Want: k3slog.HealthCheck{Endpoint: text("health"), Error: text("EOF")}},
	{
		Log:  recordtest.Capnslog("/health error; no leader (status code 503)"),
		Want: k3slog.HealthCheck{Endpoint: text("health"), Error: text("no leader")},
	},
	{
		Log:  recordtest.Capnslog("/health error; QGET failed etcdserver: stopped (status code 503)"),
		Want: k3slog.HealthCheck{Endpoint: text("health"), Error: text("etcdserver: stopped")},
	},
}

func TestHealthCheck(t *testing.T) {
	recordtest.Run(t, healthCheckCases,
		recordtest.Zap("/health error", `"status-code":503`),
		recordtest.Klog("version check failed: too old"),
		recordtest.Klog("healthz check failed: no such host"),
		recordtest.Klog("[+]ping ok"),
		recordtest.Klog("Health check error: EOF"),
	)
}
