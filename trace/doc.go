// Package trace reads the traces that Kubernetes and etcd log for slow operations
// into one tree of spans.
//
// It knows klog's Trace blocks in the flat, dashed and nested layouts, as text or
// inside JSON, and the traces of etcd 3.4 to 3.7. Declare one [Trace] and call
// its Parse on every event.
//
// The durations that a block prints overlap, so their sum is too large. To say
// where the time went, add up Span.Own.
package trace
