//go:build !purego

package simd

// CanReadKlogHeader reports whether KlogHeader may be called on a record of over 30 bytes.
func CanReadKlogHeader(record []byte) bool { return vector && mayReadPast(record, block) }

// KlogHeader stands in for readUsualHeader of package klog, which defines it. It takes the
// record's first byte and reads 94, so the bracket may be one that lies past the record's end.
// The bracket is 0 unless the clock has its usual shape and a space after it.
//
//go:noescape
func KlogHeader(src *byte) (sec, micros, colon, bracket, line int)
