package diagnose

import "slices"

// coverage notes which programs have logged about pods, and whether they did at verbosity 2.
type coverage struct {
	kubelet, verboseKubelet, startups bool
	verboseScheduler                  bool
	runtime                           bool
}

// unseen returns what the logs cannot show.
func (c *coverage) unseen(pods []*Pod) (sentences []string) {
	addIf := func(applies bool, sentence string) {
		if applies {
			sentences = append(sentences, sentence)
		}
	}
	lacksExitCode := slices.ContainsFunc(pods, func(p *Pod) bool {
		return slices.ContainsFunc(p.Problems, func(p Problem) bool { return p.Kind == Crash && p.ExitCode == nil })
	})
	addIf(!c.kubelet, "No kubelet says anything of a pod here. Most problems are only in its log: journalctl -u kubelet.")
	addIf(c.kubelet && !c.verboseKubelet, "Failed probes are not shown: run the kubelet with -v=2.")
	addIf(lacksExitCode, "Some exit codes are not shown: run the kubelet with -v=2, or give the log of containerd 2.")
	addIf(c.kubelet && !c.startups, "The times of starts are not shown: the kubelet logs them from 1.26.")
	addIf(!c.runtime, "Restarts, slow stops and slow pulls may be missed: add the log of containerd or CRI-O.")
	addIf(!c.verboseScheduler, "Pods that fit no node, or were preempted, are not shown: add the scheduler's log, at -v=2.")
	return sentences
}
