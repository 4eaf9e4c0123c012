// Package conformance tests kubelog against the programs and libraries that write
// the logs. Each test logs generated values through the real producer, reads the
// output back, and wants the same values. Where a format cannot carry a value, the
// test says so and leaves out no more than that.
//
// It is a module of its own, so that the library does not depend on them.
//
// The tests run with a fixed seed. For other values, and more of them:
//
//	go test -rapid.seed=0 -rapid.checks=100000
package conformance
