package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
	"github.com/kubelog/kubelog/examples/whyslow/internal/page"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

// describe says in a few words what a fact is.
func describe(f *fact.Fact) string {
	if !strings.Contains(f.Kind.Traits().Says, "{request}") {
		return say(f, "")
	}
	return say(f, describeRequest(f))
}

// say fills in the sentence for f's kind.
func say(f *fact.Fact, request string) string {
	var text strings.Builder
	for rest := f.Kind.Traits().Says; rest != ""; {
		literal, placeholder, _ := strings.Cut(rest, "{")
		placeholder, rest, _ = strings.Cut(placeholder, "}")
		text.WriteString(literal)
		switch placeholder {
		case "request":
			text.WriteString(request)
		case "took":
			text.WriteString(page.Duration(f.Took))
		case "member":
			text.WriteString(f.Process.Member)
		case "subject":
			text.WriteString(cmp.Or(f.Subject, "a program"))
		case "webhook":
			text.WriteString(f.Webhook)
		case "error":
			text.WriteString(f.Error)
		}
	}
	return text.String()
}

var waits = [fact.Waits]string{
	fact.WaitRaft:    ", waiting for raft",
	fact.WaitStore:   ", much of it in etcd's own store",
	fact.WaitNowhere: ", between its steps",
	fact.WaitEtcd:    ", waiting for etcd",
	fact.WaitWebhook: ", waiting for a webhook",
	fact.WaitQueue:   ", waiting in a queue",
	fact.WaitOwnWork: " in the apiserver itself",
}

func describeRequest(f *fact.Fact) string {
	what := cmp.Or(strings.TrimSuffix(f.Op, " etcd3"), "a request")
	if of := cmp.Or(f.Resource, f.Object); of != "" {
		what += " of " + of
	}
	if f.Bulk && f.Bytes >= 1e6 {
		what += fmt.Sprintf(" (%d MB)", f.Bytes/1e6)
	}
	switch {
	case f.Kind.Traits().Class != fact.Request && f.Took < timeline.SlowRequest:
		return what
	case f.Kind.Traits().Class != fact.Request:
		return fmt.Sprintf("%s, after %s,", what, page.Duration(f.Took))
	case f.Retried:
		return fmt.Sprintf("%s took %s, with retries after conflicts", what, page.Duration(f.Took))
	}
	return what + " took " + page.Duration(f.Took) + waits[f.Wait]
}

func plural[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return page.Thousands(n) + " " + noun
}

// period writes from when to when, with the day and the zone once if they are the same.
func period(start, end time.Time) string {
	const day, clock = "2 Jan 2006 ", "15:04:05"
	text := start.Format(day + clock)
	switch {
	case end.Format(day) != start.Format(day):
		text += " to " + end.Format(day+clock)
	case end.Format(clock) != start.Format(clock):
		text += " to " + end.Format(clock)
	}
	return text + " " + zoneName(end)
}

func zoneName(t time.Time) string { return strings.TrimSuffix(t.Format("UTC-07:00"), "+00:00") }

// certainty says how sure a finding is, and what else it could be.
func (f *finding) certainty() string {
	text := f.Confidence
	if f.Cause == diagnosis.Unknown {
		text = "the logs do not say"
	}
	for i, cause := range f.Also {
		text += [...]string{"; could be ", " or "}[min(i, 1)] + string(cause)
	}
	return text
}

// extent says what was read.
func (r *Report) extent() string {
	parts := []string{plural(r.Events, "event") + " in " + plural(r.Logs, "log")}
	if r.Duplicates > 0 {
		parts = append(parts, plural(r.Duplicates, "duplicate")+" left out")
	}
	if r.Damaged > 0 {
		parts = append(parts, page.Thousands(r.Damaged)+" damaged")
	}
	if r.Skipped > 0 {
		parts = append(parts, plural(r.Skipped, "other file")+" skipped")
	}
	return strings.Join(parts, ", ")
}

// guesses says which parts of the times no log states, or returns "".
func (r *Report) guesses() string {
	logs := slices.DeleteFunc(slices.Clone(r.timeline.Logs), func(l *timeline.Log) bool { return l.Assumed == 0 })
	if len(logs) == 0 {
		return ""
	}
	where := plural(len(logs), "log")
	if len(logs) == 1 {
		where = page.ShortPath(r.timeline.Short(logs[0].Source))
	}
	parts := strings.Split(r.Assumed.String(), ",")
	return fmt.Sprintf("the %s of times in %s (see -%s)", strings.Join(parts, " and "), where, strings.Join(parts, " and -"))
}

// toll says who was hit in an episode or, if nobody is known to be, what happened.
func toll(e *diagnosis.Episode) string {
	var slow, parts []string
	for _, layer := range []struct {
		name string
		n    int
	}{{"etcd", e.EtcdRequests}, {"API", e.APIRequests}, {"SQL", e.Statements}} {
		if layer.n > 0 {
			slow = append(slow, page.Thousands(layer.n)+" "+layer.name)
		}
	}
	if len(slow) > 0 {
		requests := "requests"
		if e.EtcdRequests+e.APIRequests+e.Statements == 1 {
			requests = "request"
		}
		parts = append(parts, fmt.Sprintf("%s %s, up to %s", strings.Join(slow, " and "), requests, page.Duration(e.Worst.Took)))
	}
	if e.Failures > 0 {
		parts = append(parts, page.Thousands(e.Failures)+" failed")
	}
	if len(parts) == 0 {
		return describe(e.Worst)
	}
	return strings.Join(parts, "; ")
}
