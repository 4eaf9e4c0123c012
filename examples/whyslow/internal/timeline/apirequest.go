package timeline

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/trace"
)

// apiRequest takes a trace. Before Kubernetes 1.26, a handler, its storage call
// and its webhooks each print their own.
func (s *scanner) apiRequest(e *kubelog.Event, t *trace.Trace) {
	root := &t.Spans[0]
	if len(root.Name) == 0 || startsWith(root.Name, "Reflector ", "DeltaFIFO ", "RealFIFO ", "iptables ", "Scheduling", "WatchList", "cacher.Watch") {
		return // not a request, or one that is meant to last
	}
	s.process(e.Origin).IsAPIServer = true
	client, _, _ := bytes.Cut(root.Fields.Get("user-agent").Text(), []byte(" "))
	f := Fact{
		Kind: APIRequest, Took: root.Duration, Op: s.word(root.Name), Client: s.word(client),
		Webhook: s.word(slowestWebhook(t)), Bulk: readsInBulk(t), Retried: wasRetried(t),
	}
	s.nameObject(&f, t)

	var spent [numberOfWaits]time.Duration
	for i := range t.Spans {
		span := &t.Spans[i]
		spent[apiWait(t, span)] += span.Own
		s.api.Steps.add(s.word(stepName(span)), span.Own)
	}
	for wait, d := range spent {
		if d > spent[f.Wait] {
			f.Wait = Wait(wait)
		}
	}
	s.note(e, f)
}

// nameObject prefers the storage key, which is the same for every way to an object.
func (s *scanner) nameObject(f *Fact, t *trace.Trace) {
	root := &t.Spans[0]
	if !isWebhook(root) {
		f.Resource = s.word(root.Fields.Get("resource").Text())
	}
	for i := range t.Spans {
		if s.key.ParseSpan(t.Spans[i].Name, t.Spans[i].Fields) == nil {
			if f.Object = clip(s.key.Raw, maxText); s.key.Resource != "" {
				f.Resource = s.key.Resource
			}
			return
		}
	}
	f.Object = clip(root.Fields.Get("url").Text(), maxText)
}

// slowestWebhook returns the name of the webhook that t waited for longest, if any.
func slowestWebhook(t *trace.Trace) (name []byte) {
	var longest time.Duration
	for i := range t.Spans {
		// Not its Duration, which runs on through the webhooks after it.
		if span := &t.Spans[i]; isWebhook(span) && span.End.Sub(span.Start) >= longest {
			name, longest = span.Fields.Get("webhook").Text(), span.End.Sub(span.Start)
		}
	}
	return name
}

func isWebhook(span *trace.Span) bool {
	return startsWith(span.Name, "Call validating webhook", "Call mutating webhook")
}

// apiWait tells what the apiserver did in a span's own time. A step is named for
// the point that it reached, so "About to write a response" is a read.
func apiWait(t *trace.Trace, span *trace.Span) Wait {
	switch {
	case isWebhook(span), span.Kind == trace.KindStep && isWebhook(&t.Spans[span.Parent]):
		return WaitWebhook
	case bytes.Contains(span.Name, []byte(" etcd3")), startsWith(span.Name,
		"Txn call", "Transaction committed", "initial value restored", "Retry value restored",
		"Object stored in database", "Object deleted from database", "Write to database call",
		"Listing from storage done", "About to write a response", "cacher.Get", "watchCache fresh enough"):
		return WaitEtcd
	case span.Kind == trace.KindRoot && !startsWith(span.Name, "List", "SerializeObject"):
		return WaitUnknown // only a list is much work, and a failed call leaves no step
	}
	return WaitOwnWork
}

// stepName gives one name to a step however it ended.
func stepName(span *trace.Span) []byte {
	if startsWith(span.Name, "Txn call") {
		return span.Name[:len("Txn call")]
	}
	return span.Name
}

// wasRetried reports whether an update went to etcd more than once.
func wasRetried(t *trace.Trace) bool {
	txns := 0
	for i := range t.Spans {
		if name := t.Spans[i].Name; startsWith(name, "Retry value restored") {
			return true
		} else if startsWith(name, "Txn call", "Transaction committed") {
			txns++
		}
	}
	return txns > 1
}

// readsInBulk reports whether t is a list that may be large. One that waited for
// the watch cache to catch up with etcd was not slow for its size.
func readsInBulk(t *trace.Trace) bool {
	const smallPage = 100
	if !startsWith(t.Spans[0].Name, "List", "cacher list", "cacher.GetList") {
		return false
	}
	for i := range t.Spans {
		span := &t.Spans[i]
		limit, _ := span.Fields.Get("limit").Int64()
		if 0 < limit && limit < smallPage || startsWith(span.Name, "List(recursive=false)") ||
			startsWith(span.Name, "watchCache fresh enough") && span.Own > t.Spans[0].Duration/2 {
			return false
		}
	}
	return true
}
