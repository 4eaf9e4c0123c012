//go:build !amd64 || purego

package simd

// CanReadKlogHeader reports whether KlogHeader may be called. Only amd64 has that kernel.
func CanReadKlogHeader([]byte) bool { return false }

// KlogHeader lets its caller compile.
var KlogHeader func(src *byte) (sec, micros, colon, bracket, line int)
