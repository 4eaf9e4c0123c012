//go:build !race

package arena

// Overwrites is set only under the race detector.
const Overwrites = false
