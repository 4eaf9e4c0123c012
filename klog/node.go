package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A NodeStatus is news of a node's registration, heartbeat or readiness, from its kubelet or from
// the controller manager.
//
//	"Successfully registered node" node="node-a"
//	"Node became not ready" node="node-a" condition={"type":"Ready","status":"False","message":"container runtime is down"}
//	Node node-a is unresponsive as of TIME. Adding it to the Taint queue.
//
// [Records] prefers a type that goes by the error, so a lease that could not be renewed for
// "connection refused" is a [RequestFailure] there. Parse takes that line too.
type NodeStatus struct {
	_      struct{}
	Action NodeAction
	// Node is empty in the kubelet's lines that do not name their own node.
	Node kubelog.Text
	// Error is also the message of the condition, for NodeNotReady.
	Error kubelog.Text
}

// A NodeAction is what happened in a [NodeStatus] record.
type NodeAction string

// The actions of a [NodeStatus] record.
const (
	NodeRegistering    NodeAction = "registering"
	NodeRegistered     NodeAction = "registered" // now, or before the kubelet started again
	NodeRegisterFailed NodeAction = "register_failed"
	NodeLeaseFailed    NodeAction = "lease_failed" // an apiserver logs the same of its own lease
	NodeUpdateFailed   NodeAction = "update_failed"

	NodeReady           NodeAction = "ready"
	NodeNotReady        NodeAction = "not_ready"
	NodeNetworkNotReady NodeAction = "network_not_ready" // which is normal before the CNI is installed
	NodeRuntimeDown     NodeAction = "runtime_down"
	NodeUnresponsive    NodeAction = "unresponsive" // the controller manager has not heard from it
)

// A nodeWording is the start of a message. In printf text, the name of the node follows it.
type nodeWording struct {
	action    NodeAction
	afterNode string
}

var (
	nodeWordings = phrase.NewTable(map[string]nodeWording{
		"Attempting to register node":             {action: NodeRegistering},
		"Attempting to register node ":            {NodeRegistering, "\n"},
		"Successfully registered node":            {action: NodeRegistered},
		"Successfully registered node ":           {NodeRegistered, "\n"},
		"Node was previously registered":          {action: NodeRegistered},
		"Unable to register node with API server": {action: NodeRegisterFailed},
		`Unable to register node "`:               {NodeRegisterFailed, `" with API server`},

		"Failed to ensure lease exists":      {action: NodeLeaseFailed},
		"failed to ensure lease exists":      {action: NodeLeaseFailed},
		"failed to ensure node lease exists": {action: NodeLeaseFailed},
		"Failed to update lease":             {action: NodeLeaseFailed},
		"failed to update lease, ":           {action: NodeLeaseFailed},
		"failed to update node lease, ":      {action: NodeLeaseFailed},
		"Error updating node status":         {action: NodeUpdateFailed},
		"Unable to update node status":       {action: NodeUpdateFailed},

		"Fast updating node status as it just became ready": {action: NodeReady},
		"Node is healthy again":                             {action: NodeReady},
		"Node became not ready":                             {action: NodeNotReady},
		"Node is NotReady":                                  {action: NodeNotReady},
		"Node not becoming ready in time after startup":     {action: NodeNotReady},
		"Container runtime network not ready":               {action: NodeNetworkNotReady},
		"Skipping pod synchronization":                      {action: NodeRuntimeDown}, // if its error says so
		"skipping pod synchronization":                      {action: NodeRuntimeDown},
		"Node is unresponsive":                              {action: NodeUnresponsive},
		"Node hasn't been updated":                          {action: NodeUnresponsive},
	})
	// These follow "Node NAME " in printf text.
	afterNodeWordings = phrase.NewTable(map[string]NodeAction{
		"was previously registered": NodeRegistered,
		"is healthy again":          NodeReady,
		"is NotReady as of ":        NodeNotReady,
		"is unresponsive as of ":    NodeUnresponsive,
		"hasn't been updated for ":  NodeUnresponsive,
	})
	nodeCues = catalog.Cues{Start: append(nodeWordings.Phrases(), "Node ", "node "), Search: catalog.AfterSearches}
)

// Parse fills in s from e, or returns [kubelog.ErrFormat] for another kind of event.
func (s *NodeStatus) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	w, n := nodeWordings.Match(message)
	c := cursor.At(e, message[n:])
	if n == 0 {
		return s.parseNamedFirst(&c)
	}
	found := NodeStatus{Action: w.action, Error: c.ErrorField()}
	_, found.Node = cursor.Reference(e.Fields.Get("node"))
	if w.afterNode != "" {
		found.Node = c.Until(w.afterNode)
	}
	if c.Skip(" - ") || c.Past(": ") {
		found.Error = c.Tail()
	}
	switch w.action {
	case NodeNotReady:
		found.readCondition(e)
	case NodeNetworkNotReady:
		if state := c.Text("networkReady"); len(state) > 0 {
			found.Error = state
		}
	case NodeRuntimeDown:
		if cursor.Index(found.Error, "container runtime is down") < 0 {
			return kubelog.ErrFormat
		}
	case NodeLeaseFailed:
		if len(c.Text("lock")) > 0 { // a leader's
			return kubelog.ErrFormat
		}
	}
	*s = found
	return nil
}

func (s *NodeStatus) parseNamedFirst(c *cursor.Cursor) error {
	if !c.Skip("Node ") && !c.Skip("node ") {
		return kubelog.ErrFormat
	}
	node := c.Until(" ")
	action, n := afterNodeWordings.Match(c.Rest)
	if n == 0 {
		return kubelog.ErrFormat
	}
	*s = NodeStatus{Action: action, Node: node}
	return nil
}

// readCondition finds the message of a condition in JSON, or in {Type:Ready ... Message:TEXT}.
func (s *NodeStatus) readCondition(e *kubelog.Event) {
	condition := e.Fields.Get("condition")
	for key, member := range condition.Members() {
		if string(key) == "message" {
			s.Error = member.Text()
			return
		}
	}
	text := condition.Text()
	if !word.HasPrefix(text, "{") {
		text = s.Error
	}
	if _, message, found := bytes.Cut(text, []byte(" Message:")); found {
		s.Error = decode.Clip(bytes.TrimSuffix(message, []byte("}")))
	}
}
