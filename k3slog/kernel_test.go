package k3slog_test

import (
	"testing"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
)

var oomKillCases = []recordtest.Case[k3slog.OOMKill]{
	{
		Log:  "Mar  7 09:15:02 node-a kernel: Out of memory: Killed process 7 (etcd) total-vm:9kB, anon-rss:2kB, file-rss:0kB",
		Want: k3slog.OOMKill{Scope: k3slog.OOMNode, Program: text("etcd"), PID: 7, RSS: 2048},
	},
	{
		Log:  "[   61.120000] Memory cgroup out of memory: Killed process 7 ((sd-pam)) total-vm:9kB, anon-rss:2kB",
		Want: k3slog.OOMKill{Scope: k3slog.OOMCgroup, Program: text("(sd-pam)"), PID: 7, RSS: 2048},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: Killed process 7 (etcd), UID 0, total-vm:9kB, anon-rss:2kB, file-rss:0kB",
		Want: k3slog.OOMKill{Program: text("etcd"), PID: 7, RSS: 2048},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: Out of memory: Killed process 7 (etcd).",
		Want: k3slog.OOMKill{Scope: k3slog.OOMNode, Program: text("etcd"), PID: 7},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: Out of memory: Killed process 7 (etcd) total-vm:9kB, anon-rss:",
		Want: k3slog.OOMKill{Scope: k3slog.OOMNode, Program: text("etcd"), PID: 7}, Bad: "anon-rss",
	},
}

func TestOOMKill(t *testing.T) {
	recordtest.Run(t, oomKillCases,
		"Mar  7 09:15:02 node-a kernel: Out of memory: Kill process 7 (etcd) score 9 or sacrifice child",
		"Mar  7 09:15:02 node-a kernel: etcd invoked oom-killer: order=0",
		"Killed process 7 on request",
	)
}

var diskErrorCases = []recordtest.Case[k3slog.DiskError]{
	{Log: "Mar  7 09:15:02 node-a kernel: XFS (dm-3): Corruption of in-memory data (0x8) detected at f (a.c:1).  Shutting down filesystem.", Want: k3slog.DiskError{Action: k3slog.DiskFilesystem, Device: text("dm-3")}},
	{Log: "Mar  7 09:15:02 node-a kernel: XFS (sdb1): Metadata CRC error detected at f, xfs_agi block 0x2", Want: k3slog.DiskError{Action: k3slog.DiskFilesystem, Device: text("sdb1")}},
	{Log: "Mar  7 09:15:02 node-a kernel: XFS (sdb1): Please umount the filesystem and rectify the problem(s)", Want: k3slog.DiskError{Action: k3slog.DiskFilesystem, Device: text("sdb1")}},
	{Log: "Mar  7 09:15:02 node-a kernel: sdb1: writeback error on inode 7, offset 0, sector 8", Want: k3slog.DiskError{Action: k3slog.DiskIO, Device: text("sdb1")}},
	{Log: "Mar  7 09:15:02 node-a kernel: BTRFS: error (device sda2: state A) in f:1: errno=-5 IO failure", Want: k3slog.DiskError{Action: k3slog.DiskFilesystem, Device: text("sda2")}},
	{Log: "Mar  7 09:15:02 node-a kernel: BTRFS info (device sda2: state EA): forced readonly", Want: k3slog.DiskError{Action: k3slog.DiskReadOnly, Device: text("sda2")}},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: [ 61.1] blk_update_request: I/O error, dev sda, sector 8",
		Want: k3slog.DiskError{Action: k3slog.DiskIO, Device: text("sda")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: critical medium error, dev nvme0n1, sector 8 op 0x0:(READ)",
		Want: k3slog.DiskError{Action: k3slog.DiskIO, Device: text("nvme0n1")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: Buffer I/O error on dev dm-3, logical block 8",
		Want: k3slog.DiskError{Action: k3slog.DiskIO, Device: text("dm-3")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: Buffer I/O error on device dm-3, logical block 8",
		Want: k3slog.DiskError{Action: k3slog.DiskIO, Device: text("dm-3")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: EXT4-fs error (device sda1) in ext4_write:9: Journal has aborted",
		Want: k3slog.DiskError{Action: k3slog.DiskFilesystem, Device: text("sda1")},
	},
	{
		Log:  `Mar  7 09:15:02 node-a kernel: XFS (sda1): metadata I/O error in "f" at daddr 0x1`,
		Want: k3slog.DiskError{Action: k3slog.DiskFilesystem, Device: text("sda1")},
	},
	{
		Log:  "Mar  7 09:15:02 node-a kernel: EXT4-fs (sda1): Remounting filesystem read-only",
		Want: k3slog.DiskError{Action: k3slog.DiskReadOnly, Device: text("sda1")},
	},
}

func TestDiskError(t *testing.T) {
	recordtest.Run(t, diskErrorCases,
		"Mar  7 09:15:02 node-a kernel: XFS (sdb1): Ending clean mount",
		"Mar  7 09:15:02 node-a kernel: XFS (sdb1): User initiated shutdown received.",
		"Mar  7 09:15:02 node-a kernel: XFS (sda1): Mounting V5 Filesystem",
		"Mar  7 09:15:02 node-a kernel: EXT4-fs (sda1): re-mounted.",
	)
}
