// Package fastpath holds the one switch that turns off every fast path of this
// module, so that a test can hold each against its slow path.
//
// A fast path takes the usual input and otherwise gives up, without reporting
// anything. It asks [Disabled] before it starts, and lives in a file whose name
// starts with "fastpath".
package fastpath

// Disabled makes every fast path give up at once. Only tests set it, through
// [Without].
var Disabled bool

// Without calls f with the fast paths turned off. The switch is shared by the whole
// process, so no other goroutine may be reading logs: the test must not be parallel.
func Without(f func()) {
	before := Disabled
	Disabled = true
	defer func() { Disabled = before }()
	f()
}
