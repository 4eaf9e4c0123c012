package diagnose_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/diagnose"
	"github.com/kubelog/kubelog/logfile"
)

// A story is the logs of a cluster, which a test writes line by line. Its lines are about
// shop/web-0, with the container web, unless they say otherwise.
type story struct {
	now  time.Time
	logs map[string]string
	node string
	uid  string
	// The ids of the latest sandbox and container are made from these.
	sandboxes, attempts int
}

var opening = time.Date(2025, 3, 7, 9, 0, 0, 0, time.UTC)

func newStory() *story {
	return &story{now: opening, logs: map[string]string{}, node: "a", uid: "1b2c"}
}

func (s *story) wait(seconds float64) {
	s.now = s.now.Add(time.Duration(seconds * float64(time.Second)))
}

// repeat tells a part some times, with seconds after each.
func (s *story) repeat(times int, seconds float64, part func()) {
	for range times {
		part()
		s.wait(seconds)
	}
}

func (s *story) klog(file, level, message string) {
	s.logs[file] += fmt.Sprintf("%s%s       1 a.go:1] %s\n", level, s.now.Format("0102 15:04:05.000000"), message)
}

func (s *story) kubelet(message string) { s.klog(s.node+"/kubelet.log", "I", message) }
func (s *story) scheduler(message string) {
	s.klog("kube-scheduler.log", "I", message+` pod="shop/web-0"`)
}
func (s *story) controller(message string) { s.klog("kube-controller-manager.log", "I", message) }

// ofPod adds the pod's fields to a line of the kubelet's.
func (s *story) ofPod(message string) {
	s.kubelet(fmt.Sprintf(`%s pod="shop/web-0" podUID=%q`, message, s.uid))
}

func (s *story) runtime(format string, args ...any) {
	s.logs[s.node+"/runtime.log"] += fmt.Sprintf("time=%q level=info msg=%q\n", s.now.Format(time.RFC3339Nano), fmt.Sprintf(format, args...))
}

func (s *story) sandboxID() string { return fmt.Sprintf("%saaaa%08d", s.uid, s.sandboxes) }
func (s *story) id() string        { return fmt.Sprintf("%scccc%08d", s.uid, s.attempts) }

func (s *story) bind() { s.scheduler(fmt.Sprintf(`"Successfully bound pod to node" node=%q`, s.node)) }

func (s *story) noFit(why string) {
	s.scheduler(`"Unable to schedule pod; no fit; waiting" err="0/1 nodes are available: ` + why + ` preemption: no."`)
}

func (s *story) arrive() {
	s.kubelet(`"SyncLoop ADD" source="api" pods=["shop/web-0"]`)
	s.ofPod(`"Topology Admit Handler" podNamespace="shop" podName="web-0"`)
}

func (s *story) sandbox() {
	s.sandboxes++
	s.runtime(`RunPodSandbox for &PodSandboxMetadata{Name:web-0,Uid:%s,Namespace:shop,Attempt:0,} returns sandbox id %q`, s.uid, s.sandboxID())
}

func (s *story) create(name string, attempt int) {
	s.attempts++
	s.runtime(`CreateContainer within sandbox %q for &ContainerMetadata{Name:%s,Attempt:%d,} returns container id %q`, s.sandboxID(), name, attempt, s.id())
}

// start runs the next attempt of web.
func (s *story) start() {
	s.create("web", s.attempts)
	s.runtime(`StartContainer for %q returns successfully`, s.id())
}

func (s *story) exit(code int) {
	s.runtime(`received exit event container_id:%q id:%[1]q pid:7 exit_status:%d`, s.id(), code)
}

func (s *story) stop(grace int) { s.runtime(`StopContainer for %q with timeout %d (s)`, s.id(), grace) }

func (s *story) pull(image string, seconds float64) {
	s.runtime(`PullImage %q`, image)
	s.wait(seconds)
	s.runtime(`PullImage %q returns image reference "sha256:5e8c"`, image)
}

func (s *story) sync(err string) { s.ofPod(`"Error syncing pod, skipping" err=` + strconv.Quote(err)) }

func (s *story) waiting(reason, err string) {
	s.sync(fmt.Sprintf(`failed to "StartContainer" for "web" with %s: %q`, reason, err))
}

func (s *story) backOff() {
	s.waiting("CrashLoopBackOff", "back-off 20s restarting failed container=web")
}

func (s *story) sandboxError(err string) {
	s.sync(fmt.Sprintf(`failed to "CreatePodSandbox" for "web-0_shop(%s)" with CreatePodSandboxError: %q`, s.uid, err))
}

func (s *story) mountError(err string) {
	s.kubelet(`Operation for "k" failed. No retries permitted until 09:00 (durationBeforeRetry 1s). Error: MountVolume.SetUp failed for volume "config" ` +
		fmt.Sprintf(`(UniqueName: "u") pod "web-0" (UID: %q) : %s`, s.uid, err))
}

func (s *story) probe(kind string) {
	s.ofPod(`"Probe failed" probeType="` + kind + `" containerName="web" output="status 500"`)
}

// started reports a start, with the seconds before now at which the pod was made, and its pulls began and ended.
func (s *story) started(created, pullStart, pullEnd float64) {
	at := func(ago float64) string { return s.now.Add(-time.Duration(ago * float64(time.Second))).String() }
	s.kubelet(fmt.Sprintf(`"Observed pod startup duration" pod="shop/web-0" podCreationTimestamp=%q firstStartedPulling=%q lastFinishedPulling=%q observedRunningTime=%q`,
		at(created), at(pullStart), at(pullEnd), at(0)))
}

// report returns what Pods makes of the logs, among so many others.
func (s *story) report(tb testing.TB, others int, opts *diagnose.PodOptions) *diagnose.PodReport {
	tb.Helper()
	files := fstest.MapFS{}
	for name, text := range s.logs {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	for i := range others {
		files[fmt.Sprintf("other%d.log", i)] = &fstest.MapFile{Data: []byte("I0307 09:00:00.000000 1 a.go:1] other\n")}
	}
	logs, err := logfile.FindFS(tb.Context(), files, &logfile.Options{Year: 2025, Location: time.UTC})
	require.NoError(tb, err)
	defer logs.Close()
	report, err := diagnose.Pods(tb.Context(), logs, opts)
	require.NoError(tb, err)
	return report
}

// summary has the problems of each pod, and "ok" for one that has none. A guess has a question mark.
func summary(report *diagnose.PodReport) string {
	var pods []string
	for _, p := range report.Pods {
		var problems []string
		for _, problem := range p.Problems {
			text := string(problem.Kind)
			if problem.Guessed {
				text += "?"
			}
			if problem.ExitCode != nil {
				text += fmt.Sprint(" ", *problem.ExitCode)
			}
			problems = append(problems, text)
		}
		if len(problems) == 0 {
			problems = []string{"ok"}
		}
		pods = append(pods, strings.Join(problems, ", "))
	}
	return strings.Join(pods, "; ")
}
