package k3slog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A JoinAttempt is a step with which an agent or a server of k3s or RKE2 tries to join its cluster.
// A healthy start has a few that fail, while the server is not ready.
//
//	Waiting to retrieve agent configuration; server is not ready: Node password rejected, duplicate hostname
//	msg="Connecting to proxy" url="wss://192.0.2.1:6443/v1-k3s/connect"
//
// [Records] prefers a type that goes by the error, such as [TLSFailure]. Parse takes those lines too.
type JoinAttempt struct {
	_      struct{}
	Action JoinAction
	Step   JoinStep
	// Server is a URL, where the line has one. 127.0.0.1:6444 is the agent's own load balancer.
	Server kubelog.Text
	Error  kubelog.Text
}

// A JoinAction is how a [JoinAttempt] went.
type JoinAction string

// The actions of a [JoinAttempt].
const (
	JoinTrying JoinAction = "trying"
	JoinFailed JoinAction = "failed" // it is tried again
	JoinDone   JoinAction = "done"
)

// A JoinStep is a part of joining.
type JoinStep string

// The steps of joining.
const (
	JoinToken  JoinStep = "token"  // the server's certificate and the token are checked
	JoinConfig JoinStep = "config" // the node gets its configuration and certificates
	JoinTunnel JoinStep = "tunnel" // through which the apiserver reaches the kubelet
	JoinEtcd   JoinStep = "etcd"   // a server becomes a member
)

type joinWording struct {
	action JoinAction
	step   JoinStep
	// beforeError is what stands between the first words and an error in the message.
	beforeError string
}

const (
	validateWording  = "Failed to validate connection to cluster at "
	addMemberWording = "Adding member "
)

var (
	joinWordings = phrase.NewTable(map[string]joinWording{
		validateWording:          {JoinFailed, JoinToken, ": "},
		"failed to get CA certs": {JoinFailed, JoinToken, ": "},
		"token is not valid":     {JoinFailed, JoinToken, ": "},

		"Failed to retrieve agent config":              {JoinFailed, JoinConfig, ": "},
		"Waiting to retrieve agent configuration":      {JoinFailed, JoinConfig, "server is not ready: "},
		"Waiting to retrieve kube-proxy configuration": {JoinFailed, JoinConfig, "server is not ready: "},

		"Connecting to proxy":             {JoinTrying, JoinTunnel, ""},
		"Failed to connect to proxy":      {JoinFailed, JoinTunnel, ""},
		"Remotedialer proxy error":        {JoinFailed, JoinTunnel, ""},
		"Connected to proxy":              {JoinDone, JoinTunnel, ""},
		"Remotedialer connected to proxy": {JoinDone, JoinTunnel, ""},

		addMemberWording: {JoinTrying, JoinEtcd, ""},
		"Waiting to retrieve etcd cluster member list":             {JoinFailed, JoinEtcd, ": "},
		"Waiting for other members to finish joining etcd cluster": {JoinFailed, JoinEtcd, ": "},
		"Starting etcd to join cluster with members":               {JoinDone, JoinEtcd, ""},
	})
	joinCues = catalog.Cues{Start: joinWordings.Phrases(), Search: catalog.AfterSearches}
)

// Parse fills in j from e, or returns [kubelog.ErrFormat] for another kind of event.
func (j *JoinAttempt) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	w, n := joinWordings.Match(message)
	if n == 0 || (string(message[:n]) == addMemberWording && cursor.Index(message, " to etcd cluster ") < 0) {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*j = JoinAttempt{Action: w.action, Step: w.step, Server: c.Text("url"), Error: c.ErrorField()}
	if w.beforeError == "" {
		return nil
	}
	if before := c.Until(w.beforeError); string(message[:n]) == validateWording {
		j.Server = before
	}
	j.Error = c.Tail()
	return nil
}
