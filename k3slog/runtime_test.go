package k3slog_test

import (
	"testing"
	"time"

	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

const longID = "9f3e9f3e9f3e9f3e"

var (
	web        = klog.Pod{Namespace: text("shop"), Name: text("web-0")}
	webWithUID = klog.Pod{Namespace: text("shop"), Name: text("web-0"), UID: text("1b-2c")}
)

func TestSandbox(t *testing.T) {
	const run = "RunPodSandbox for &PodSandboxMetadata{Name:web-0,Uid:1b-2c,Namespace:shop,Attempt:1,}"
	started := k3slog.Sandbox{Action: k3slog.SandboxStarted, Pod: webWithUID, ID: text("7a1d"), Attempt: 1}
	recordtest.Run(t, []recordtest.Case[k3slog.Sandbox]{
		{Log: logrusLine(run, ""), Want: k3slog.Sandbox{Action: k3slog.SandboxStarting, Pod: webWithUID, Attempt: 1}},
		{Log: logrusLine(run+` returns sandbox id "7a1d"`, ""), Want: started},
		{Log: logrusLine(`RunPodSandbox for name:"web-0"  uid:"1b-2c"  namespace:"shop"  attempt:1 returns sandbox id "7a1d"`, ""), Want: started},
		{Log: logrusLine(run+" failed, error", ` error=EOF`), Want: k3slog.Sandbox{Action: k3slog.SandboxFailed, Pod: webWithUID, Attempt: 1, Error: text("EOF")}},
		{Log: logrusLine(`StopPodSandbox for "7a1d"`, ""), Want: k3slog.Sandbox{Action: k3slog.SandboxStopping, ID: text("7a1d")}},
		{Log: logrusLine(`StopPodSandbox for "7a1d" returns successfully`, ""), Want: k3slog.Sandbox{Action: k3slog.SandboxStopped, ID: text("7a1d")}},
		{Log: logrusLine(`StopPodSandbox for "7a1d" failed`, ` error=EOF`), Want: k3slog.Sandbox{Action: k3slog.SandboxStopFailed, ID: text("7a1d"), Error: text("EOF")}},
		{Log: logrusLine("Running pod sandbox: shop/web-0/POD", ""), Want: k3slog.Sandbox{Action: k3slog.SandboxStarting, Pod: web}},
		{Log: logrusLine("Ran pod sandbox 7a1d with infra container: shop/web-0/POD", ""), Want: k3slog.Sandbox{Action: k3slog.SandboxStarted, Pod: web, ID: text("7a1d")}},
		{Log: logrusLine("Stopped pod sandbox: 7a1d", ""), Want: k3slog.Sandbox{Action: k3slog.SandboxStopped, ID: text("7a1d")}},
	})
}

func TestContainer(t *testing.T) {
	type container = k3slog.Container
	var cases []recordtest.Case[container]
	add := func(want container, logs ...string) {
		for _, log := range logs {
			cases = append(cases, recordtest.Case[container]{Log: log, Want: want})
		}
	}
	line := func(message string) string { return logrusLine(message, "") }
	const create, quotedID = `CreateContainer within sandbox "7a1d" for `, `"` + longID + `"`
	id := text(longID)
	add(container{Action: k3slog.ContainerCreating, Name: text("web"), SandboxID: text("7a1d")}, line(create+"container &ContainerMetadata{Name:web,Attempt:0,}"), line(create+`container name:"web"`))
	add(container{Action: k3slog.ContainerCreated, Name: text("web"), ID: id, SandboxID: text("7a1d"), Attempt: 2},
		line(create+"&ContainerMetadata{Name:web,Attempt:2,} returns container id "+quotedID), line(create+`name:"web"  attempt:2 returns container id `+quotedID))
	add(container{Action: k3slog.ContainerFailed, Name: text("web"), SandboxID: text("7a1d"), Error: text("EOF")}, logrusLine(create+`name:"web" failed`, " error=EOF"))
	add(container{Action: k3slog.ContainerFailed, ID: id, Error: text("EOF")}, logrusLine("StartContainer for "+quotedID+" failed", " error=EOF"))
	add(container{Action: k3slog.ContainerFailed, Error: text("EOF")}, line("Container creation error: EOF"))
	add(container{Action: k3slog.ContainerStarting, ID: id}, line("StartContainer for "+quotedID), line("Starting container: "+longID))
	add(container{Action: k3slog.ContainerStarted, ID: id}, line("StartContainer for "+quotedID+" returns successfully"))
	add(container{Action: k3slog.ContainerStopping, ID: id, GracePeriod: 30 * time.Second}, line("StopContainer for "+quotedID+" with timeout 30 (s)"), line("Stopping container: "+longID+" (timeout: 30s)"))
	add(container{Action: k3slog.ContainerKilled, ID: id}, line("Kill container "+quotedID), line("Stopping container "+longID+" with stop signal timed out: EOF"))
	add(container{Action: k3slog.ContainerExited, ID: id, ExitCode: 137},
		line("received exit event container_id:"+quotedID+" id:"+quotedID+" pid:7 exit_status:137 exited_at:{seconds:1}"),
		line("TaskExit event &TaskExit{ContainerID:"+longID+",ID:"+longID+",Pid:7,ExitStatus:137,ExitedAt:2025-03-07 09:15:02 +0000 UTC,}"))
	add(container{Action: k3slog.ContainerExited, ID: id}, line("received container exit event container_id:"+quotedID+"  id:"+quotedID+"  pid:7"))
	add(container{Action: k3slog.ContainerOOM, ID: id}, line("TaskOOM event container_id:"+quotedID), line("TaskOOM event &TaskOOM{ContainerID:"+longID+",}"))
	add(container{Action: k3slog.ContainerCreating, Pod: web, Name: text("web")}, line("Creating container: shop/web-0/web"))
	add(container{Action: k3slog.ContainerCreated, Pod: web, Name: text("web"), ID: id}, line("Created container "+longID+": shop/web-0/web"))
	add(container{Action: k3slog.ContainerStarted, Pod: web, Name: text("web"), ID: id}, line("Started container "+longID+": shop/web-0/web"),
		logrusLine("Started container", " PID=7 containerID="+longID+" description=shop/web-0/web"))
	const kernel = "Mar  7 09:15:02 node-a kernel: "
	add(container{Action: k3slog.ContainerOOM, Pod: klog.Pod{UID: text("1b-2c")}, ID: id},
		kernel+"oom-kill:constraint=CONSTRAINT_MEMCG,cpuset=abcdabcdabcdabcd,oom_memcg=/kubepods,task_memcg=/kubepods/burstable/pod1b-2c/"+longID+",task=java,pid=7,uid=0",
		"[ 8120.400100] oom-kill:constraint=CONSTRAINT_NONE,global_oom,task_memcg=/kubepods.slice/kubepods-pod1b_2c.slice/cri-containerd-"+longID+".scope,task=java",
		kernel+"Task in /kubepods/pod1b-2c/"+longID+" killed as a result of limit of /kubepods/pod1b-2c")
	recordtest.Run(t, cases,
		line("TaskExit event in podsandbox handler container_id:"+quotedID+` id:"7add" pid:7`), line("Created container web"), line("Stopping container manager"),
		kernel+"oom-kill:constraint=CONSTRAINT_NONE,global_oom,task_memcg=/system.slice/cron.service,task=cron",
	)
}

func TestImagePull(t *testing.T) {
	image := text("web:1")
	recordtest.Run(t, []recordtest.Case[k3slog.ImagePull]{
		{Log: logrusLine(`PullImage "web:1"`, ""), Want: k3slog.ImagePull{Action: k3slog.PullStarted, Image: image}},
		{Log: logrusLine(`PullImage "web:1" returns image reference "sha256:5e8c"`, ""), Want: k3slog.ImagePull{Action: k3slog.PullFinished, Image: image}},
		{Log: logrusLine(`PullImage "web:1" failed`, " error=EOF"), Want: k3slog.ImagePull{Action: k3slog.PullFailed, Image: image, Error: text("EOF")}},
		{
			Log:  logrusLine(`Pulled image "web:1" with image id "sha256:5e8c", repo tag "web:1", repo digest "web@sha256:67f9", size "700" in 1m2s`, ""),
			Want: k3slog.ImagePull{Action: k3slog.PullMeasured, Image: image, Size: 700, Took: 62 * time.Second},
		},
		{Log: logrusLine("Pulling image: web:1", " id=9fd4"), Want: k3slog.ImagePull{Action: k3slog.PullStarted, Image: image, Request: text("9fd4")}},
		{Log: logrusLine("Pulled image: web@sha256:67f9", " id=9fd4"), Want: k3slog.ImagePull{Action: k3slog.PullFinished, Image: text("web@sha256:67f9"), Request: text("9fd4")}},
	})
}

func TestJoinAttempt(t *testing.T) {
	type attempt = k3slog.JoinAttempt
	const url = "wss://192.0.2.1:6443/v1-k3s/connect"
	recordtest.Run(t, []recordtest.Case[attempt]{
		{
			Log:  logrusLine("Failed to validate connection to cluster at https://192.0.2.1:6443: failed to get CA certs: EOF", ""),
			Want: attempt{Action: k3slog.JoinFailed, Step: k3slog.JoinToken, Server: text("https://192.0.2.1:6443"), Error: text("failed to get CA certs: EOF")},
		},
		{
			Log:  logrusLine("Waiting to retrieve agent configuration; server is not ready: Node password rejected", ""),
			Want: attempt{Action: k3slog.JoinFailed, Step: k3slog.JoinConfig, Error: text("Node password rejected")},
		},
		{Log: logrusLine("Connecting to proxy", ` url="`+url+`"`), Want: attempt{Action: k3slog.JoinTrying, Step: k3slog.JoinTunnel, Server: text(url)}},
		{Log: logrusLine("Failed to connect to proxy. Empty dialer response", " error=EOF"), Want: attempt{Action: k3slog.JoinFailed, Step: k3slog.JoinTunnel, Error: text("EOF")}},
		{Log: logrusLine("Remotedialer connected to proxy", ` url="`+url+`"`), Want: attempt{Action: k3slog.JoinDone, Step: k3slog.JoinTunnel, Server: text(url)}},
		{Log: logrusLine("Adding member b=https://192.0.2.2:2380 to etcd cluster [a=https://192.0.2.1:2380]", ""), Want: attempt{Action: k3slog.JoinTrying, Step: k3slog.JoinEtcd}},
		{Log: logrusLine("Waiting to retrieve etcd cluster member list: EOF", ""), Want: attempt{Action: k3slog.JoinFailed, Step: k3slog.JoinEtcd, Error: text("EOF")}},
	}, logrusLine("Adding member ann to the team", ""))
}
