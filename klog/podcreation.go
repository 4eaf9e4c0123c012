package klog

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A PodCreationFailure is a pod that the API refused to a controller: for a quota, PodSecurity,
// a webhook, a missing service account or an invalid template.
//
//	sync "shop/web-5d8f7c9b6" failed with pods "web-5d8f7c9b6-x2x7k" is forbidden: exceeded quota: compute
//	error syncing StatefulSet shop/db, requeuing: pods "db-0" is forbidden: violates PodSecurity "restricted:latest"
//
// The controllers' other failures, such as conflicts, are no such record.
type PodCreationFailure struct {
	_ struct{}
	// Kind is that of the owner: "ReplicaSet", "DaemonSet", "StatefulSet" or "Job". A
	// ReplicationController passes for a ReplicaSet.
	Kind string
	// Namespace and Name are the owner's. The line of a Job has no Namespace, and its Name is
	// taken from that of the pod, if the error has one.
	Namespace, Name kubelog.Text
	Error           kubelog.Text
}

type creationWording struct{ kind, afterOwner string }

const daemonSetWording = "failed with : " // after the owner

var (
	creationWordings = phrase.NewTable(map[string]creationWording{
		`sync "`:                               {"ReplicaSet", `" failed with `},
		`Sync "`:                               {"ReplicaSet", `" failed with `},
		"error syncing StatefulSet ":           {"StatefulSet", ", requeuing: "},
		"Error syncing StatefulSet ":           {"StatefulSet", ", requeuing: "},
		"Error syncing StatefulSet, requeuing": {"StatefulSet", ""},
		"syncing job: ":                        {"Job", ""},
		"Error syncing job: ":                  {"Job", ""},
	})
	creationCues = catalog.Cues{Start: creationWordings.Phrases(), AfterFirstWord: []string{daemonSetWording}}

	// refusals start the errors with which the API turns a new pod down.
	refusals = []string{`pods "`, `Pod "`, `admission webhook "`, "Internal error occurred: failed calling webhook"}
)

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *PodCreationFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	w, n := creationWordings.Match(message)
	if _, rest := cursor.SplitFirstWord(message); n == 0 && word.HasPrefix(rest, daemonSetWording) {
		w = creationWording{"DaemonSet", " " + daemonSetWording}
	}
	if w.kind == "" {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	owner := c.Text("key")
	if w.afterOwner != "" {
		owner = c.Until(w.afterOwner)
	} else if len(owner) > 0 {
		c.Rest = c.ErrorField()
	}
	if !isRefusal(c.Rest) || (w.kind == "DaemonSet" && !mayBeDaemonSets(e, c.Rest)) {
		return kubelog.ErrFormat
	}
	*p = PodCreationFailure{Kind: w.kind, Error: c.Tail()}
	p.Namespace, p.Name = cursor.SplitName(owner)
	if w.kind == "Job" && (c.Skip(`pods "`) || c.Skip(`Pod "`)) {
		pod := c.Until(`"`)
		p.Name = decode.Clip(pod[:max(bytes.LastIndexByte(pod, '-'), 0)])
	}
	return nil
}

func isRefusal(err []byte) bool {
	err = bytes.TrimPrefix(err, []byte("["))
	if !slices.ContainsFunc(refusals, func(start string) bool { return word.HasPrefix(err, start) }) {
		return false
	}
	if word.HasPrefix(err, `pods "`) { // which may also exist already, or the controller may lack a permission
		return cursor.Index(err, `" is forbidden: `) >= 0 && cursor.Index(err, `is forbidden: User "`) < 0
	}
	return true
}

// mayBeDaemonSets tells that controller's line from those of others, which have the same wording.
func mayBeDaemonSets(e *kubelog.Event, err []byte) bool {
	return word.HasSuffix(e.Caller.File, "daemon_controller.go") || cursor.Index(err, `pods "`) >= 0
}
