//go:build !purego

package simd

// CanReadKlogHeader reports whether KlogHeader may be called on a record of over 30 bytes.
func CanReadKlogHeader(record []byte) bool { return vector && mayReadPast(record, block) }

// KlogHeader stands in for readUsualHeader of package klog, which defines it. It reads the 94
// bytes from src on, so the bracket may lie past the record's end. The bracket is 0 if those have
// none, or if the clock lacks its usual shape or a space after it. The other results then mean nothing.
//
//go:noescape
func KlogHeader(src *byte) (sec, micros, colon, bracket, line int)
