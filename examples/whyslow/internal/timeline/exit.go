package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

// findExits leaves one fact for each time that a program ended, and adds those that only
// its next start tells of. The Facts must be indexed, and are not afterwards.
func (t *Timeline) findExits() {
	for _, f := range t.Facts {
		if class := f.Kind.Traits().Class; (class == fact.Start || class == fact.Exit) && f.Op != byOnlooker {
			f.Subject = f.Process.Name
		}
	}
	starts := t.Of(fact.Started).Where(func(f *fact.Fact) bool { return !f.Process.Started.IsZero() })
	var exits fact.Facts
	for _, report := range t.Exits {
		switch i := sameExit(exits, report, starts); {
		case i < 0:
			exits = append(exits, report)
		case report.Kind == fact.OOMKilled || exits[i].Op == byOnlooker && exits[i].Kind != fact.OOMKilled && report.Op != byOnlooker:
			exits[i] = report // it knows better
		}
	}
	slices.SortFunc(exits, (*fact.Fact).Compare)
	restarts := t.restarts(starts, exits)
	t.Facts = slices.DeleteFunc(t.Facts, func(f *fact.Fact) bool {
		return f.Kind.Traits().Class == fact.Exit && f.Subject != fact.Kubelet.Program()
	})
	t.Facts = slices.Concat(t.Facts, exits, restarts)
}

// sameExit returns the index of the exit that report tells of again, or -1.
func sameExit(exits fact.Facts, report *fact.Fact, starts fact.Facts) int {
	const shutdown = 2 * time.Minute // from the signal to the end, with a drain of a minute
	for i, exit := range slices.Backward(exits) {
		apart := report.End.Sub(exit.End)
		switch {
		case apart > shutdown:
			return -1
		case !sameInstance(exit, report):
			continue
		}
		restarted := slices.ContainsFunc(starts.Between(exit.End.Add(time.Nanosecond), report.End), func(start *fact.Fact) bool {
			return sameInstance(start, report) && start.Process != exit.Process
		})
		// Without a start to go by, the same words again are the next exit.
		again := report.Kind == exit.Kind && report.Op == exit.Op && report.Error == exit.Error && report.Error != "" && apart > time.Second
		if restarted || again {
			return -1
		}
		return i
	}
	return -1
}

// sameInstance reports whether two facts are of one program in one place. The kernel and
// systemd know no more of the place than its host.
func sameInstance(f, g *fact.Fact) bool {
	p, q := f.Process, g.Process
	if f.Op == byOnlooker || g.Op == byOnlooker {
		return f.Subject == g.Subject && (p.Host == q.Host || p.Host == "" || q.Host == "")
	}
	return p.Name == q.Name && cmp.Or(p.Member, p.Place) == cmp.Or(q.Member, q.Place)
}

// restarts returns a fact for each start that follows a run with no exit.
func (t *Timeline) restarts(starts, exits fact.Facts) (restarts fact.Facts) {
	type instance struct{ name, place string }
	runs := map[instance][]*fact.Process{}
	instanceOf := func(p *fact.Process) instance { return instance{p.Name, cmp.Or(p.Member, p.Place)} }
	for _, p := range t.Processes {
		runs[instanceOf(p)] = append(runs[instanceOf(p)], p)
	}
	for _, start := range starts {
		var before *fact.Process
		for _, p := range runs[instanceOf(start.Process)] {
			// The lines before the one that tells of a start are counted to the run before.
			ended := p != start.Process && !p.End.IsZero() && !p.End.After(start.End.Add(time.Second))
			if ended && (before == nil || p.End.After(before.End)) {
				before = p
			}
		}
		if before == nil || !start.Process.Is(fact.ControlPlane) {
			continue
		}
		if !slices.ContainsFunc(exits.Between(before.Start, start.End), func(exit *fact.Fact) bool { return sameInstance(exit, start) }) {
			restart := *start
			restart.Kind = fact.Restarted
			restarts = append(restarts, &restart)
		}
	}
	return restarts
}
