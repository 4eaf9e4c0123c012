package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A bound is the value of -since or -until. Most kinds need the logs to become a time.
type bound struct {
	kind boundKind
	time time.Time
	back time.Duration
}

type boundKind int

const (
	unbounded boundKind = iota
	instant             // 2025-03-07T09:15:00Z
	wallClock           // 2025-03-07, or 2025-03-07 09:15
	timeOfDay           // 09:15
	beforeEnd           // -2h
)

var boundLayouts = map[boundKind][]string{
	instant:   {time.RFC3339, "2006-01-02T15:04Z07:00"},
	wallClock: {time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04"},
	timeOfDay: {time.TimeOnly, "15:04"},
}

func (b *bound) set(s string) error {
	for kind, layouts := range boundLayouts {
		for _, layout := range layouts {
			if t, err := time.Parse(layout, strings.Replace(s, " ", "T", 1)); err == nil {
				*b = bound{kind: kind, time: t}
				return nil
			}
		}
	}
	s = strings.TrimPrefix(s, "-")
	if days, ok := strings.CutSuffix(s, "d"); ok {
		if n, err := strconv.ParseUint(days, 10, 16); err == nil {
			s = fmt.Sprint(24*n, "h")
		}
	}
	back, err := time.ParseDuration(s)
	if err != nil || back < 0 || s[0] == '+' {
		return errors.New("want 2025-03-07T09:15:00Z, 2025-03-07, 09:15, or -2h for before the logs' end")
	}
	*b = bound{kind: beforeEnd, back: back}
	return nil
}

// A span is what the logs cover. Its end is in the zone for bounds that have none.
type span struct{ start, end time.Time }

func (b bound) resolve(logs span) time.Time {
	on := func(day time.Time) time.Time {
		t := b.time
		return time.Date(day.Year(), day.Month(), day.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), logs.end.Location())
	}
	switch b.kind {
	case wallClock:
		return on(b.time)
	case beforeEnd:
		return logs.end.Add(-b.back)
	case timeOfDay:
		// The last within the logs, or else the nearest to them.
		before := on(logs.end)
		if before.After(logs.end) {
			before = before.AddDate(0, 0, -1)
		}
		after := before.AddDate(0, 0, 1)
		if after.Sub(logs.end) < logs.start.Sub(before) {
			return after
		}
		return before
	default:
		return b.time
	}
}

// A window is the values of both flags.
type window struct{ since, until bound }

// needsLogs reports whether resolve looks at its argument, beyond a given zone.
func (w window) needsLogs(zoneGiven bool) bool {
	needs := func(b bound) bool {
		return b.kind == timeOfDay || b.kind == beforeEnd || (b.kind == wallClock && !zoneGiven)
	}
	return needs(w.since) || needs(w.until)
}

func (w window) resolve(logs span) (since, until time.Time, err error) {
	since = w.since.resolve(logs)
	until = w.until.resolve(logs)
	if since.IsZero() || until.IsZero() {
		return since, until, nil
	}
	// A time of day is on the day that the other bound suggests.
	zone := logs.end.Location()
	if w.since.kind == timeOfDay {
		since = w.since.resolve(span{end: until.In(zone)})
	} else if w.until.kind == timeOfDay {
		until = w.until.resolve(span{end: since.In(zone).AddDate(0, 0, 1)})
	}
	if w.since.kind == timeOfDay && w.until.kind == timeOfDay && !since.AddDate(0, 0, 1).After(logs.end) {
		// The logs end within the next day's window.
		since = since.AddDate(0, 0, 1)
		until = until.AddDate(0, 0, 1)
	}
	if !since.Before(until) {
		err = fmt.Errorf("-since %s is not before -until %s", since.Format(time.RFC3339), until.Format(time.RFC3339))
	}
	return since, until, err
}
