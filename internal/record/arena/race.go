//go:build race

package arena

// Overwrites is set under the race detector. Text is then overwritten as soon as it expires, so that
// a test which keeps some fails however short its log is.
const Overwrites = true
