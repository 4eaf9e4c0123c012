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

// A crashLoop is the exits of a program that keeps ending, and what each of its episodes says of them.
type crashLoop struct {
	exits       fact.Facts
	period      fact.Period
	evidence    []Evidence // of each way in which the program ended, but for the OOM killer
	anyExit     []Evidence
	mayBeMemory bool // it was killed, or ended without a word
}

// crashLoops returns the loops among exits. An exit for a lost lease is an effect, and never
// part of a loop.
func crashLoops(exits fact.Facts) (loops []*crashLoop) {
	exits = exits.Where(func(f *fact.Fact) bool { return f.Kind != fact.LeaseLost && f.Subject != "" })
	for _, own := range fact.GroupBy(exits, instanceOf) {
		for _, run := range own.Runs(loopGap) {
			// An upgrade may restart a program twice, but does not crash it. A server says
			// when it is told to stop, while a controller may not.
			crashes := run.Where(func(f *fact.Fact) bool { return f.Kind.Traits().Symptom || (f.Kind == fact.Restarted && isOfServer(f)) })
			if len(run) >= 3 || len(crashes) >= 2 {
				loops = append(loops, &crashLoop{
					exits: run, period: run.Period(), anyExit: cite(run),
					evidence:    cite(run.Of(fact.Fatal, fact.Panic, fact.Killed), run.Of(fact.Stopped), run.Of(fact.Restarted)),
					mayBeMemory: len(run.Of(fact.Restarted, fact.Killed)) > 0,
				})
			}
		}
	}
	return loops
}

func (l *crashLoop) program() string { return l.exits[0].Subject }

func instanceOf(exit *fact.Fact) string {
	return exit.Subject + " " + cmp.Or(exit.Process.Member, exit.Process.Place)
}

// keepsEnding: the episode has an exit of a loop, or is of clients that find nobody there
// while a server loops. Of several programs that loop, the others need the lowest.
func keepsEnding(s situation) *Finding {
	loop := s.loop()
	if loop == nil {
		return nil
	}
	program := loop.program()
	f := &Finding{
		Confidence: Likely, Culprit: program,
		Summary:  fmt.Sprintf("%s kept ending: %d times.", program, len(loop.exits)),
		Evidence: slices.Concat(loop.evidence, cite(s.failures)),
	}
	if program == fact.Etcd.Program() { // what else it brings on is no cause
		f.Confidence = Certain
	}
	if loop.mayBeMemory {
		f.Also = []Cause{Memory}
	}
	if len(f.Evidence) == 0 {
		f.Evidence = loop.anyExit
	}
	return f
}

// loop returns the crash loop that the episode belongs to, if any.
func (s situation) loop() *crashLoop {
	nobodyThere := len(s.failures.For(fact.Refused, fact.Closed))+len(s.symptoms.Of(fact.LeaderLost, fact.LeaseLost)) > 0
	loops := slices.DeleteFunc(s.loopsByPeriod.meeting(s.Widened(backOff)), func(l *crashLoop) bool {
		if !isOfServer(l.exits[0]) { // which hurts no request
			return len(l.exits.Within(s.Period)) == 0 || len(s.requests)+s.EtcdRequests > 0
		}
		return len(l.exits.Within(s.Widened(aftermath))) == 0 && !nobodyThere
	})
	if len(loops) == 0 {
		return nil
	}
	layers := []string{fact.Scheduler.Program(), fact.ControllerManager.Program(), fact.APIServer.Program(), fact.Etcd.Program()}
	return slices.MaxFunc(loops, func(a, b *crashLoop) int {
		return cmp.Or(slices.Index(layers, a.program())-slices.Index(layers, b.program()), cmp.Compare(instanceOf(b.exits[0]), instanceOf(a.exits[0])))
	})
}

func (s situation) etcdKeepsEnding() bool {
	loop := s.loop()
	return loop != nil && loop.program() == fact.Etcd.Program()
}
