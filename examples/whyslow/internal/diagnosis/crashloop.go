package diagnosis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/kubelog/kubelog/examples/whyslow/internal/fact"
)

var crashLoopChecks = []string{
	"the last lines of the run before (kubectl logs --previous), and its exit status",
	"the kubelet's log for failed probes, and the kernel's for the OOM killer",
}

// loopGap is how far apart the exits of a loop can be. The kubelet backs off for up to
// five minutes, and a probe that never passes ends a run after four.
const loopGap = 10 * time.Minute

// crashLoops returns the exits of each program that keeps ending. An exit for a lost
// lease is an effect, and never part of a loop.
func crashLoops(exits fact.Facts) (loops []fact.Facts) {
	exits = exits.Where(func(f *fact.Fact) bool { return f.Kind != fact.LeaseLost && f.Subject != "" })
	for _, instance := range exits.Values(instanceOf) {
		for _, run := range exits.Having(instanceOf, instance).Runs(loopGap) {
			// An upgrade may restart a program twice, but does not crash it. A server says
			// when it is told to stop, while a controller may not.
			crashes := run.Where(func(f *fact.Fact) bool { return f.Kind.Traits().Symptom || f.Kind == fact.Restarted && isOfServer(f) })
			if len(run) >= 3 || len(crashes) >= 2 {
				loops = append(loops, run)
			}
		}
	}
	return loops
}

func instanceOf(exit *fact.Fact) string {
	return exit.Subject + " " + cmp.Or(exit.Process.Member, exit.Process.Place)
}

// keepsEnding: the episode has an exit of a loop, or is of clients that find nobody there
// while a server loops. Of several programs that loop, the others need the lowest.
func keepsEnding(s scene) *Finding {
	loop := s.loop()
	if loop == nil {
		return nil
	}
	program := loop[0].Subject
	f := &Finding{
		Confidence: Likely, Culprit: program,
		Summary:  fmt.Sprintf("%s kept ending: %d times.", program, len(loop)),
		Evidence: cite(loop.Of(fact.Fatal, fact.Panic, fact.Killed), loop.Of(fact.Stopped), loop.Of(fact.Restarted), s.failures),
	}
	if program == fact.Etcd.Program() { // what else it brings on is no cause
		f.Confidence = Certain
	}
	if len(loop.Of(fact.Restarted, fact.Killed)) > 0 {
		f.Also = []Cause{Memory}
	}
	if len(f.Evidence) == 0 {
		f.Evidence = cite(loop)
	}
	return f
}

// loop returns the crash loop that the episode belongs to, if any.
func (s scene) loop() fact.Facts {
	nobodyThere := len(s.failures.For(fact.Refused, fact.Closed))+len(s.symptoms.Of(fact.LeaderLost, fact.LeaseLost)) > 0
	layers := []string{fact.Scheduler.Program(), fact.ControllerManager.Program(), fact.APIServer.Program(), fact.Etcd.Program()}
	var lowest fact.Facts
	for _, loop := range s.loops {
		within := len(loop.Within(s.Widened(aftermath))) > 0
		if !isOfServer(loop[0]) { // which hurts no request
			within = len(loop.Within(s.Period)) > 0 && len(s.requests)+s.EtcdRequests == 0
		}
		meanwhile := nobodyThere && isOfServer(loop[0]) && loop.Period().Widened(backOff).Meets(s.Period)
		if (within || meanwhile) && (lowest == nil || slices.Index(layers, loop[0].Subject) > slices.Index(layers, lowest[0].Subject)) {
			lowest = loop
		}
	}
	return lowest
}

func (s scene) etcdKeepsEnding() bool {
	loop := s.loop()
	return loop != nil && loop[0].Subject == fact.Etcd.Program()
}
