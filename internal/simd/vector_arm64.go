//go:build !purego

package simd

// Every arm64 processor has NEON.
const vector = true
