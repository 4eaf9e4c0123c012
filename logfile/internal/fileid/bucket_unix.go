//go:build unix

package fileid

import (
	"io/fs"
	"syscall"
)

// bucketOf returns a number that a file keeps for life, and few others have.
func bucketOf(info fs.FileInfo) uint64 {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return stat.Ino
	}
	return 0
}
