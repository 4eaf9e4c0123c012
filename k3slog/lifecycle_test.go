package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

var lifecycleCases = []recordtest.Case[k3slog.Lifecycle]{
	{Log: "I0307 09:15:02.120000 1 a.go:1] Version: v1.32.4", Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Version: text("v1.32.4")}},
	{
		Log:  "I0307 09:15:02.120000 1 controllermanager.go:1] Version: v1.32.4",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "kube-controller-manager", Version: text("v1.32.4")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 controllermanager.go:1] "Starting" version="v1.32.4"`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "kube-controller-manager", Version: text("v1.32.4")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Starting Kubernetes Scheduler" version="v1.32.4"`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "kube-scheduler", Version: text("v1.32.4")},
	},
	{
		Log:  "I0307 09:15:02.120000 1 a.go:1] Starting Kubernetes Scheduler version v1.32.4",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "kube-scheduler", Version: text("v1.32.4")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Kubelet version" kubeletVersion="v1.32.4"`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "kubelet", Version: text("v1.32.4")},
	},
	{
		Log:  logrusLine("Starting k3s agent v1.32.4 (0a1b)", ""),
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "k3s", Version: text("v1.32.4")},
	},
	{
		Log:  logrusLine("Starting rke2 v1.32.4 (0a1b)", ""),
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleStarted, Program: "rke2", Version: text("v1.32.4")},
	},
	{
		Log:  recordtest.Zap("received signal; shutting down", `"signal":"interrupt"`),
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleSignal, Program: "etcd", Signal: text("interrupt")},
	},
	{
		Log:  recordtest.Capnslog("received terminated signal, shutting down..."),
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleSignal, Program: "etcd", Signal: text("terminated")},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "Requested to terminate, exiting"`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleSignal, Program: "kube-scheduler"},
	},
	{
		Log:  `I0307 09:15:02.120000 1 a.go:1] "[graceful-termination] shutdown event" name="ShutdownInitiated"`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleSignal},
	},
	{Log: recordtest.Klog(`"command failed" err="EOF"`), Want: k3slog.Lifecycle{Action: k3slog.LifecycleFatal, Error: text("EOF")}},
	{
		Log:  "F0307 09:15:02.120000 1 a.go:1] Starting failed: Get \"https://a/api/v1\": EOF\ngoroutine 1 [running]:",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleFatal, Error: text(`Starting failed: Get "https://a/api/v1": EOF`)},
	},
	{
		Log:  `{"level":"panic","ts":"2025-03-07T09:15:02Z","msg":"no member","error":"EOF"}`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecyclePanic, Error: text("EOF")},
	},
	{Log: "panic: boom\n\ngoroutine 1 [running]:", Want: k3slog.Lifecycle{Action: k3slog.LifecyclePanic, Error: text("boom")}},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: k3s.service: Main process exited, code=killed, status=9/KILL",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleEnded, Program: "k3s", Signal: text("KILL")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: snap.etcd.daemon.service: main process exited, code=exited, status=2/INVALIDARGUMENT",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleEnded, Program: "snap.etcd.daemon", Status: 2},
	},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: k3s.service: A process of this unit has been killed by the OOM killer.",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleOOMKill, Program: "k3s", Error: text("A process of this unit has been killed by the OOM killer.")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: k3s.service: Failed with result 'oom-kill'.",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleOOMKill, Program: "k3s", Error: text("Failed with result 'oom-kill'.")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: k3s.service: start operation timed out. Terminating.",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleTimedOut, Program: "k3s", Error: text("start operation timed out. Terminating.")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: k3s.service watchdog timeout (limit 3min)!",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleTimedOut, Program: "k3s", Error: text("watchdog timeout (limit 3min)!")},
	},
	{
		Log:  `level=error msg="Shutdown request received: \"kubelet exited: no \\\"a\\\"\""`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleFatal, Error: text(`kubelet exited: no "a"`)},
	},
	{
		Log:  `level=error msg="Shutdown request received: \"Managed etcd cluster membership has been reset, restart without --cluster-reset flag now.\""`,
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleFinished},
	},
	{
		Log:  "Mar  7 09:15:02 node-a systemd[1]: k3s.service: Main process exited, code=kil",
		Want: k3slog.Lifecycle{Action: k3slog.LifecycleEnded, Program: "k3s"}, Bad: "status",
	},
}

func TestLifecycle(t *testing.T) {
	recordtest.Run(t, lifecycleCases,
		`I0307 09:15:02.120000 1 a.go:1] "Starting" version="v1.32.4"`,
		"I0307 09:15:02.120000 1 controllermanager.go:1] Starting controllers",
		"I0307 09:15:02.120000 1 a.go:1] Version: 3.5",
		"Mar  7 09:15:02 node-a systemd[1]: Starting k3s.service - Lightweight Kubernetes...",
		`I0307 09:15:02.120000 1 a.go:1] "[graceful-termination] shutdown event" name="InFlightRequestsDrained"`,
		recordtest.Klog(`"Observed a panic" panic="boom"`),
		recordtest.Klog("received a signal, ignoring it"),
		`level=info msg="Shutdown request received"`,
		"kern:    crit: [2025-03-07T09:15:02Z]: CPU0: Core temperature above threshold",
		"Mar  7 09:15:02 node-a systemd[1]: kubepods.slice: A process of this unit has been killed by the OOM killer.",
	)
}
