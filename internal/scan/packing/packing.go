// Package packing tells compressed data and archives by their first bytes.
package packing

import "bytes"

// A Kind is a kind of compression or archive.
type Kind string

// The kinds.
const (
	None  Kind = ""
	Gzip  Kind = "gzip"
	Zstd  Kind = "zstd"
	Bzip2 Kind = "bzip2"
	Xz    Kind = "xz"
	Zip   Kind = "zip"
	Tar   Kind = "tar"
)

// HeadSize is how many bytes Of looks at.
const HeadSize = tarMagic + len("ustar  \x00")

const tarMagic = 257 // its offset

// Of returns the Kind of a stream that starts with head. Nothing after the first newline
// counts, so a live log's first line is enough.
func Of(head []byte) Kind {
	head, _, _ = bytes.Cut(head[:min(len(head), HeadSize)], []byte{'\n'})
	has := func(at int, magic string) bool {
		return len(head) >= at && bytes.HasPrefix(head[at:], []byte(magic))
	}
	switch {
	case has(0, "\x1f\x8b\x08"):
		return Gzip
	case has(0, "\x28\xb5\x2f\xfd"), has(1, "\x2a\x4d\x18") && head[0]&0xf0 == 0x50: // or a frame to skip
		return Zstd
	case has(0, "BZh") && has(4, "1AY&SY"):
		return Bzip2
	case has(0, "\xfd7zXZ\x00"):
		return Xz
	case has(0, "PK\x03\x04"), has(0, "PK\x05\x06"):
		return Zip
	case has(tarMagic, "ustar\x00"), has(tarMagic, "ustar  \x00"):
		return Tar
	}
	return None
}
