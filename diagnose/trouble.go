package diagnose

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kubelog/kubelog"
)

// A sign is one line's report of a problem.
type sign struct {
	kind      ProblemKind
	container []byte
	detail    []byte
	rank      rank
	needs     threshold

	// endsContainer is set for what is followed by a restart, and so explains a CrashLoopBackOff.
	endsContainer bool
	// lastsUntilPlaced is set for the scheduler's, which it does not repeat while nothing changes.
	lastsUntilPlaced bool
}

// A rank says how much the detail of a sign tells. A problem keeps the latest of the best.
type rank int8

const (
	guess rank = iota - 2 // even the kind is one
	vague
	specific
)

// A threshold is how often and how long a sign must come before it is a problem. The zero value is met by one.
type threshold struct {
	count int
	span  time.Duration
}

// never is the threshold of a sign that only lends its detail to others.
var never = threshold{count: math.MaxInt}

// A trouble is a Problem that may not have met its threshold, which is the lowest of its signs'.
type trouble struct {
	Problem
	rank                            rank
	needs                           threshold
	endsContainer, lastsUntilPlaced bool
}

func (t *trouble) isMet() bool {
	isUntimed := t.Start.IsZero() && t.Count >= 3
	return t.Count >= t.needs.count && (t.End.Sub(t.Start) >= t.needs.span || isUntimed)
}

const (
	// longestRetry is over the longest pause between two tries, which is that of a container's back-off.
	longestRetry = 6 * time.Minute
	// sameOccasion is within how long two lines are taken for reports of one failure, or for copies of one line.
	sameOccasion = 50 * time.Millisecond
	maxDetail    = 500
)

func (p *pod) trouble(kind ProblemKind, container string) *trouble {
	if i := slices.IndexFunc(p.troubles, func(t *trouble) bool { return t.Kind == kind && t.Container == container }); i >= 0 {
		return p.troubles[i]
	}
	return nil
}

// note adds a sign that e gives.
func (p *pod) note(e *kubelog.Event, s sign) {
	var name string
	if len(s.container) > 0 {
		name = p.container(s.container).name
	}
	t := p.trouble(s.kind, name)
	if t == nil {
		t = new(trouble)
		p.troubles = append(p.troubles, t)
	}
	hasPassed := !t.isMet() && !t.lastsUntilPlaced && e.Time.Sub(t.End) > longestRetry
	if t.Count == 0 || hasPassed {
		*t = trouble{Problem: Problem{Kind: s.kind, Container: name}, rank: s.rank, needs: s.needs, lastsUntilPlaced: s.lastsUntilPlaced}
	}
	t.countAt(e.Time)
	t.needs = threshold{min(t.needs.count, s.needs.count), min(t.needs.span, s.needs.span)}
	t.lastsUntilPlaced = t.lastsUntilPlaced && s.lastsUntilPlaced
	t.endsContainer = t.endsContainer || s.endsContainer
	if s.rank < t.rank || (t.Line != 0 && s.rank == t.rank && t.Detail == string(s.detail)) {
		return
	}
	t.rank = s.rank
	t.Guessed = s.rank == guess
	t.Detail = shorten(s.detail, maxDetail)
	t.Source, t.Line = e.Origin.Source, e.Line
}

func (t *trouble) countAt(at time.Time) {
	if at.IsZero() {
		t.Count++
		return
	}
	apart := sameOccasion
	if t.Kind == SlowStop { // of which the kubelet learns a second after the runtime
		apart = 2 * time.Second
	}
	if t.Count == 0 || at.Sub(t.End).Abs() > apart {
		t.Count++
	}
	if t.Start.IsZero() || at.Before(t.Start) {
		t.Start = at.UTC()
	}
	if at.After(t.End) {
		t.End = at.UTC()
	}
}

// shorten returns text on one line, and without its middle if it has more than limit bytes.
func shorten(text []byte, limit int) string {
	if len(text) > limit {
		head := limit / 3
		text = slices.Concat(text[:head], []byte("…"), text[len(text)-(limit-head-len("…")):])
	}
	return strings.ToValidUTF8(string(bytes.Join(bytes.Fields(text), []byte(" "))), "")
}

func containsAny(text []byte, phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return bytes.Contains(text, []byte(phrase)) })
}
