// Package trace reads the traces that Kubernetes and etcd log for slow operations
// into one tree of spans.
//
// It knows klog's Trace blocks in the flat, dashed and nested layouts, as text or
// inside JSON, and the traces of etcd 3.4 to 3.7. A [Trace] is a typed record like
// any other: call its Parse on every event, or find it with k3slog.Records.
//
// # Where the time went
//
// The durations that a block prints overlap, so their sum is too large:
//
//	Trace[42]: "Patch" verb:PATCH (07-Mar-2025 09:15:02.000) (total time: 2003ms):
//	Trace[42]: ["GuaranteedUpdate etcd3" key:/secrets/shop/db 2003ms (09:15:02.000)
//	Trace[42]:  ---"About to Encode" 2002ms (09:15:04.002)]
//	Trace[42]: ["Call validating webhook" webhook:policy.example.com 2002ms (09:15:02.001)]
//	Trace[42]: [2.003s] [2.003s] END
//
// Three spans claim the same two seconds, which storage spent waiting for the
// webhook. Span.Own gives each instant to one span, here the webhook's, and so adds
// up to the total. [Trace.SlowestStep] goes by it.
package trace
