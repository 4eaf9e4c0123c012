package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A PodRejection is a pod that the kubelet of its node did not admit. It never runs.
//
//	"Pod admission denied" podUID="1b2c" pod="shop/web-0" reason="Evicted" message="The node had condition: [DiskPressure]. "
//	Failed to admit pod web-0_shop(1b2c) - node has conditions: [DiskPressure]
type PodRejection struct {
	_   struct{}
	Pod Pod
	// Reason is that of the pod's status, such as "OutOfcpu". Only new versions log it.
	Reason string
	Error  kubelog.Text
}

// rejectionWordings has the field that says why, or for printf text what follows the pod.
var rejectionWordings = phrase.NewTable(map[string]string{
	"Pod admission denied":        "message",
	"Failed to admit pod to node": "nodeCondition",
	"Failed to admit pod, ":       "err",
	"Predicate failed on Pod":     "err",
	"Failed to admit pod ":        " - ",
	"Predicate failed on Pod: ":   ", for reason: ",
})

// Parse fills in p from e, or returns [kubelog.ErrFormat] for another kind of event.
func (p *PodRejection) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	why, n := rejectionWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	if len(e.Fields) > 0 {
		*p = PodRejection{Pod: podInFields(e), Reason: intern.String(c.Text("reason")), Error: decode.Clip(bytes.TrimSpace(c.Text(why)))}
	} else {
		*p = PodRejection{Pod: podInText(c.Until(why)), Error: c.Tail()}
	}
	c.Need("pod", p.Pod.Name)
	return c.Err
}
