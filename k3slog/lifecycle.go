package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// Lifecycle is the start of a program, or a step to its end.
//
//	"Starting Kubernetes Scheduler" version="v1.32.4"
//	"msg":"received signal; shutting down","signal":"terminated"
//	k3s.service: Main process exited, code=killed, status=9/KILL
//
// Its Parse takes every event of the level fatal or panic but the kernel's, which goes on after
// those. [Records] gives some of them to a type that says more, such as [etcdlog.DataFault]. So
// to find all exits, go by the level too. One exit can log several: Go's own panic follows zap's, and
// systemd's line both. etcd's start is an [etcdlog.Startup].
type Lifecycle struct {
	_      struct{}
	Action LifecycleAction
	// Program is set only where the line tells: "etcd", "kube-controller-manager",
	// "kube-scheduler", "kubelet", "k3s" or "rke2". In systemd's lines it is the unit,
	// without ".service".
	Program string
	// Version is set for LifecycleStarted.
	Version kubelog.Text
	// Signal is as printed, if it is: "terminated" by etcd, "KILL" by systemd.
	Signal kubelog.Text
	// Status is the exit status, for a LifecycleEnded without a Signal.
	Status int `attr:"exit_status"`
	Error  kubelog.Text
}

// A LifecycleAction is what happened in a [Lifecycle] record.
type LifecycleAction string

// The actions of a [Lifecycle] record.
const (
	LifecycleStarted LifecycleAction = "started"
	LifecycleSignal  LifecycleAction = "signal" // it was asked to end
	LifecycleFatal   LifecycleAction = "fatal"  // it gives up
	LifecyclePanic   LifecycleAction = "panic"
	LifecycleEnded   LifecycleAction = "ended" // as systemd saw it

	LifecycleOOMKill  LifecycleAction = "oom_kill"  // systemd saw a process of the unit killed for lack of memory
	LifecycleTimedOut LifecycleAction = "timed_out" // systemd ends it, as it did not start in time or missed its watchdog
	LifecycleFinished LifecycleAction = "finished"  // it has done a job, such as a cluster reset, and ends
)

const (
	controllerManager = "kube-controller-manager"
	// shutdownWording is how k3s and RKE2 say why they end. Their exit status can then be 0.
	shutdownWording = "Shutdown request received: "
)

type lifecycleWording struct {
	action  LifecycleAction
	program string
}

var (
	lifecycleWordings = phrase.NewTable(map[string]lifecycleWording{
		"Version: ":                              {LifecycleStarted, ""},
		"Starting":                               {LifecycleStarted, controllerManager},
		"Starting Kubernetes Scheduler":          {LifecycleStarted, "kube-scheduler"},
		"Starting Kubernetes Scheduler version ": {LifecycleStarted, "kube-scheduler"},
		"Kubelet version":                        {LifecycleStarted, "kubelet"},
		"Starting k3s ":                          {LifecycleStarted, "k3s"},
		"Starting k3s agent ":                    {LifecycleStarted, "k3s"},
		"Starting rke2 ":                         {LifecycleStarted, "rke2"},
		"Starting rke2 agent ":                   {LifecycleStarted, "rke2"},

		"received ":                             {LifecycleSignal, "etcd"},
		"Requested to terminate, exiting":       {LifecycleSignal, "kube-scheduler"},
		"[graceful-termination] shutdown event": {LifecycleSignal, ""},

		"command failed": {LifecycleFatal, ""}, // at the level error
		shutdownWording:  {LifecycleFatal, ""},
	})
	// These follow the name of a unit, and in all but old versions a colon.
	unitWordings = phrase.NewTable(map[string]LifecycleAction{
		"Main process exited, code=": LifecycleEnded,
		"main process exited, code=": LifecycleEnded,

		"A process of this unit has been killed by the OOM killer": LifecycleOOMKill,
		"The kernel OOM killer killed ":                            LifecycleOOMKill,
		"systemd-oomd killed ":                                     LifecycleOOMKill,
		"Failed with result 'oom-kill'":                            LifecycleOOMKill,

		"start operation timed out":      LifecycleTimedOut,
		"start-pre operation timed out":  LifecycleTimedOut,
		"start-post operation timed out": LifecycleTimedOut,
		"Start operation timed out":      LifecycleTimedOut,
		"Watchdog timeout (limit ":       LifecycleTimedOut,
		"watchdog timeout (limit ":       LifecycleTimedOut,
	})

	lifecycleCues = catalog.Cues{Start: lifecycleWordings.Phrases(), AfterFirstWord: unitWordings.Phrases(), Search: catalog.SearchExit}
)

// Parse fills in l from e, or returns [kubelog.ErrFormat] for another kind of event.
func (l *Lifecycle) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	if w, n := lifecycleWordings.Match(message); n > 0 {
		c := cursor.At(e, message[n:])
		found := Lifecycle{Action: w.action, Program: w.program}
		if string(message[:n]) == shutdownWording {
			l.readShutdown(&c)
			return c.Err
		}
		if found.readWording(e, &c) {
			*l = found
			return nil
		}
	}
	unit, rest := cursor.SplitFirstWord(message)
	unit, isService := bytes.CutSuffix(bytes.TrimSuffix(unit, []byte(":")), []byte(".service"))
	if action, n := unitWordings.Match(rest); n > 0 && isService {
		*l = Lifecycle{Action: action, Program: intern.String(unit)}
		c := cursor.At(e, rest)
		if action == LifecycleEnded {
			c.Rest = rest[n:]
			l.readEnd(&c)
		} else {
			l.Error = c.Tail()
		}
		return c.Err
	}
	if e.Level < kubelog.LevelFatal || e.Format == FormatDmesg {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, cursor.ErrorText(e))
	*l = Lifecycle{Action: LifecycleFatal}
	if e.Level == kubelog.LevelPanic {
		l.Action = LifecyclePanic
		c.Skip("panic: ")
	}
	l.Error = c.Tail()
	return nil
}

// readWording reads what follows the first words, and reports whether that belongs to them.
func (l *Lifecycle) readWording(e *kubelog.Event, c *cursor.Cursor) bool {
	switch {
	case l.Action == LifecycleStarted:
		return l.readStart(e, c)
	case l.Action == LifecycleFatal:
		l.Error = c.ErrorField()
		return len(c.Rest) == 0 && len(l.Error) > 0
	case l.Program == "":
		return string(c.Text("name")) == "ShutdownInitiated"
	case l.Program != "etcd":
		return true
	case c.Skip("signal; shutting down"):
		l.Signal = c.Text("signal")
		return true
	default: // capnslog: "received terminated signal, shutting down..."
		l.Signal = c.Until(" signal, ")
		return c.Skip("shutting down...")
	}
}

func (l *Lifecycle) readStart(e *kubelog.Event, c *cursor.Cursor) bool {
	switch {
	case len(c.Rest) > 0:
		l.Version = c.Until(" ")
	case l.Program == "kubelet":
		l.Version = c.Text("kubeletVersion")
	default:
		l.Version = c.Text("version")
	}
	// Several programs log these words, and only the caller tells which one did.
	fromManager := word.HasSuffix(e.Caller.File, "controllermanager.go")
	switch l.Program {
	case controllerManager:
		return fromManager && word.HasShape(l.Version, "v0")
	case "":
		if fromManager {
			l.Program = controllerManager
		}
		return word.HasPrefix(l.Version, "v1.")
	default:
		return word.HasShape(l.Version, "v0")
	}
}

// readShutdown reads the reason for a shutdown, which some versions quote.
func (l *Lifecycle) readShutdown(c *cursor.Cursor) {
	*l = Lifecycle{Action: LifecycleFatal, Error: c.Tail()}
	if word.HasPrefix(c.Rest, `"`) {
		if reason := c.Next("reason").Quoted(); len(c.Rest) == 0 {
			l.Error = reason
		}
	}
	if cursor.Index(l.Error, "restart without --cluster-reset flag") >= 0 {
		*l = Lifecycle{Action: LifecycleFinished}
	}
}

// readEnd reads "killed, status=9/KILL" or "exited, status=1/FAILURE".
func (l *Lifecycle) readEnd(c *cursor.Cursor) {
	if c.Skip("exited") {
		l.Status = c.After("status=", "status").Small()
		return
	}
	c.Until("/")
	l.Signal = c.Need("status", c.Until(" "))
}
