package main

import (
	"bytes"
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
	"github.com/kubelog/kubelog/logfile"
)

// This file finds what tells kinds apart besides their patterns, and the levels of the kernel's lines.

// reasonOf returns what tells apart the faults that share a record's message, or "".
func reasonOf(record kubelog.Record) string {
	switch r := record.(type) {
	case *klog.PodSyncError:
		return r.Reason
	case *klog.PodRejection:
		return r.Reason
	case *klog.ObjectEvent:
		return r.Reason
	case *k3slog.Container:
		if r.Action == k3slog.ContainerOOM { // whose pattern has no word left
			return "OOMKilled"
		}
	case *klog.VolumeFailure:
		return string(r.ErrorKind())
	case *klog.DialFailure:
		if bytes.HasSuffix(r.Remote, []byte(".sock")) { // a runtime's or a plugin's, and not etcd
			return "socket"
		}
		if kind := r.ErrorKind(); kind != kubelog.ErrorCanceled {
			return string(kind)
		}
	}
	return ""
}

// causeOf returns the innermost error of an event.
func causeOf(e *kubelog.Event, record kubelog.Record) kubelog.Text {
	switch r := record.(type) {
	case *klog.PodSyncError:
		return r.Cause
	case *klog.VolumeFailure:
		return kubelog.InnermostError(r.Error)
	}
	return kubelog.InnermostError(errorOf(e))
}

// errorKindOf looks at the error among e's fields, or else at a message whose pattern masks its end.
func errorKindOf(e *kubelog.Event, pattern []byte) kubelog.ErrorKind {
	text := errorOf(e)
	if text == nil && bytes.HasSuffix(pattern, []byte("<*>")) {
		text = e.Message
	}
	return kubelog.ErrorKindOf(text)
}

// knownPrograms matches the programs after which people name their files.
var knownPrograms = regexp.MustCompile(`apiserver|controller-manager|scheduler|kube-proxy|kubelet|containerd|crio|etcd|k3s|rke2`)

// programOfFile returns the program that a log is named after, or "". The rest of the name mostly says which node
// it is from, and must not split a kind.
func programOfFile(log *logfile.Log) string {
	name := knownPrograms.FindString(path.Base(log.Series))
	if slices.Contains([]string{"apiserver", "controller-manager", "scheduler"}, name) {
		return "kube-" + name
	}
	return name
}

func programOf(e *kubelog.Event, ofFile string) string {
	return cmp.Or(e.Origin.Program, e.Origin.Container, ofFile)
}

// lacksKernelsLevel reports whether e is a line of the kernel's whose level syslog or dmesg has left out.
func lacksKernelsLevel(e *kubelog.Event) bool {
	return e.Level == kubelog.LevelUnknown && (e.Origin.Program == "kernel" || e.Format == k3slog.FormatDmesg)
}

var (
	kernelWords = map[string]kubelog.Level{
		"error": kubelog.LevelError, "failure": kubelog.LevelError, "oops": kubelog.LevelError,
		"segfault": kubelog.LevelError,
		"warning":  kubelog.LevelWarn, "failed": kubelog.LevelWarn, "timeout": kubelog.LevelWarn, "timed": kubelog.LevelWarn,
		"dropping": kubelog.LevelWarn, "overflow": kubelog.LevelWarn,
	}
	// kernelPhrases count before the words. Those without a level are from every boot.
	kernelPhrases = []struct {
		phrase string
		level  kubelog.Level
	}{
		{"Kernel panic - ", kubelog.LevelFatal},
		{"BUG: ", kubelog.LevelError}, {"general protection fault", kubelog.LevelError}, {" blocked for more than ", kubelog.LevelError},
		{"hard LOCKUP", kubelog.LevelError}, {" not responding", kubelog.LevelWarn}, {" detected stall", kubelog.LevelWarn},
		{"ERST: ", kubelog.LevelUnknown}, {"timeout set to ", kubelog.LevelUnknown}, {"Fast TSC calibration", kubelog.LevelUnknown},
	}
)

// guessLevel returns the level of a kernel's line: error for one that has a record, and otherwise
// that of a telling phrase, or of the first telling word.
func guessLevel(e *kubelog.Event, record kubelog.Record) kubelog.Level {
	if record != nil {
		return kubelog.LevelError
	}
	for _, p := range kernelPhrases {
		if bytes.Contains(e.Message, []byte(p.phrase)) {
			return p.level
		}
	}
	for word := range bytes.FieldsFuncSeq(e.Message, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' && c != '=' }) {
		if level, tells := kernelWords[strings.ToLower(string(word))]; tells {
			return level
		}
	}
	return kubelog.LevelUnknown
}
