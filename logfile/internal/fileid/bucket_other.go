//go:build !unix

package fileid

import "io/fs"

// bucketOf puts all files together, as a FileInfo has no number of its file here.
func bucketOf(fs.FileInfo) uint64 { return 0 }
