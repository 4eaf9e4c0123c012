package simd

import "github.com/kubelog/kubelog/internal/scan/word"

// IndexNeedsEscape is word.IndexNeedsEscape with a kernel. For etcd's keys and steps, that takes
// half the instructions.
func IndexNeedsEscape(b []byte, i int) int {
	if i < len(b) && CanOverrun(b) {
		return indexMarkVector(b, i)
	}
	return word.IndexNeedsEscape(b, i)
}
