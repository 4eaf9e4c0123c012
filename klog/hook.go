package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A HookFailure is a container's lifecycle hook that failed. After a postStart hook, the kubelet
// stops the container.
//
//	"PreStop hook failed" err="command 'drain' exited with 127: not found" pod="shop/web-0" podUID="1b2c" containerName="web"
//	preStop hook for container "web" failed: command 'drain' exited with 127: not found
type HookFailure struct {
	_    struct{}
	Hook HookKind
	// Pod is empty up to 1.20.
	Pod              Pod
	Container, Error kubelog.Text
}

// A HookKind says when a hook runs.
type HookKind string

// The hooks that a container can have.
const (
	HookPostStart HookKind = "post_start"
	HookPreStop   HookKind = "pre_stop"
)

var hookWordings = phrase.NewTable(map[string]HookKind{
	"Failed to execute PostStartHook": HookPostStart,
	"PreStop hook failed":             HookPreStop,
	`preStop hook for container "`:    HookPreStop,
})

// Parse fills in h from e, or returns [kubelog.ErrFormat] for another kind of event.
func (h *HookFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	hook, n := hookWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*h = HookFailure{Hook: hook, Pod: podInFields(e), Container: c.Text("containerName")}
	if message[n-1] == '"' {
		h.Container = c.Until(`" failed`)
	}
	h.Error = decode.Clip(bytes.TrimSpace(c.Cause()))
	c.Need("containerName", h.Container)
	return c.Err
}
