package klog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

func watchFailure(action klog.WatchAction, reflector, kind, err string, lines ...string) (cases []recordtest.Case[klog.WatchFailure]) {
	want := klog.WatchFailure{Action: action, Reflector: text(reflector), Type: text(kind), Error: text(err)}
	for _, line := range lines {
		cases = append(cases, recordtest.Case[klog.WatchFailure]{Log: line, Want: want})
	}
	return cases
}

var watchFailureCases = slices.Concat(
	watchFailure(klog.WatchFailed, "informers/factory.go:150", "*v1.Pod", "failed to list *v1.Pod: EOF",
		klogLine("informers/factory.go:150: Failed to watch *v1.Pod: failed to list *v1.Pod: EOF"),
		unhandled("informers/factory.go:150: Failed to watch *v1.Pod: failed to list *v1.Pod: EOF"),
		klogLine(`"Failed to watch" err="failed to list *v1.Pod: EOF" logger="UnhandledError" reflector="informers/factory.go:150" type="*v1.Pod"`)),
	watchFailure(klog.WatchListFailed, `object-"ns"/"cm"`, "apps/v1, Kind=Deployment", "EOF",
		klogLine(`object-"ns"/"cm": failed to list apps/v1, Kind=Deployment: EOF`), klogLine(`object-"ns"/"cm": Failed to list apps/v1, Kind=Deployment: EOF`)),
	watchFailure(klog.WatchEnded, "a.go:1", "*v1.Pod", "too old: 1 (2)",
		klogLine("a.go:1: watch of *v1.Pod ended with: too old: 1 (2)"),
		klogLine("a.go:1: retrying watch of *v1.Pod internal error: too old: 1 (2)"),
		jsonLine("Warning: watch ended with error", `"v":0,"reflector":"a.go:1","type":"*v1.Pod","err":"too old: 1 (2)"`)),
	watchFailure(klog.WatchEnded, "", "", "etcdserver: no leader", klogLine("watch chan error: etcdserver: no leader")),
	watchFailure(klog.WatchCacheFailed, "", "pods", "EOF", klogLine("cacher (pods): unexpected ListAndWatch error: EOF; reinitializing...")),
	watchFailure(klog.WatchCacheFailed, "", "*core.Pod", "", klogLine("Terminating all watchers from cacher *core.Pod")),
	watchFailure(klog.WatchCacheFailed, "", "", "EOF", klogLine("unexpected ListAndWatch error: EOF")),
)

func TestWatchFailure(t *testing.T) {
	recordtest.Run(t, watchFailureCases, klogLine("Failed to watch directory /etc"), klogLine("cacher (pods): initialized"),
		klogLine("FLAG: --watch-cache=true"), klogLine("a.go:1: watch of pods is fine"))
}
