package klog_test

import (
	"slices"
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/klog"
)

func election(action klog.ElectionAction, lock, err string, lines ...string) (cases []recordtest.Case[klog.LeaderElection]) {
	for _, line := range lines {
		cases = append(cases, recordtest.Case[klog.LeaderElection]{Log: line, Want: klog.LeaderElection{Action: action, Lock: text(lock), Error: text(err)}})
	}
	return cases
}

var leaderElectionCases = slices.Concat(
	election(klog.ElectionRenewFailed, "ns/l", "Put: EOF",
		klogLine("failed to renew lease ns/l: Put: EOF"), klogLine(`"Failed to renew lease" lock="ns/l" err="Put: EOF"`),
		jsonLine("Failed to renew lease", `"v":0,"lock":"ns/l","err":"Put: EOF"`)),
	election(klog.ElectionAcquiring, "ns/l", "",
		klogLine("attempting to acquire leader lease ns/l..."), klogLine("attempting to acquire leader lease  ns/l...\nFlag --x is deprecated"),
		klogLine(`"Attempting to acquire leader lease..." lock="ns/l"`)),
	election(klog.ElectionAcquired, "ns/l", "", klogLine("successfully acquired lease ns/l"), klogLine(`"Successfully acquired lease" lock="ns/l"`)),
	election(klog.ElectionReadFailed, "ns/l", "Get: EOF",
		klogLine("error retrieving resource lock ns/l: Get: EOF"), unhandled("error retrieving resource lock ns/l: Get: EOF"),
		klogLine(`"Error retrieving lease lock" err="Get: EOF" lock="ns/l"`), klogLine(`"error retrieving resource lock" err="Get: EOF" lock="ns/l"`)),
	election(klog.ElectionWriteFailed, "", "EOF",
		klogLine("Failed to release lock: EOF"),
		klogLine("Failed to update lock: EOF"), klogLine("Failed to update lock optimitically: EOF, falling back to slow path"),
		klogLine("Failed to update lock optimistically: EOF, falling back to slow path")),
	election(klog.ElectionWriteFailed, "ns/l", "EOF",
		klogLine(`"Failed to release lease" err="EOF" lock="ns/l"`), klogLine(`"Error initially creating lease lock" err="EOF" lock="ns/l"`),
		klogLine(`"Failed to update lease" err="EOF" lock="ns/l"`), klogLine(`"Failed to update lease optimistically, falling back to slow path" err="EOF" lock="ns/l"`)),
	election(klog.ElectionLost, "", "", klogLine("leaderelection lost"), klogLine("leader election lost"), klogLine(`"Leaderelection lost"`)),
)

func TestLeaderElection(t *testing.T) {
	recordtest.Run(t, leaderElectionCases, klogLine(`"Failed to update lease" err="the kubelet's own"`))
}
