package kubelog

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubelog/kubelog/internal/envelope"
)

// An Origin says where a record came from, as far as its envelopes tell. Lines
// are joined into records only within one Origin.
//
// It is comparable and its strings last, so it is a ready map key.
type Origin struct {
	_ struct{}

	Source    string // Options.Source
	Host      string
	Program   string // the syslog tag, or the systemd unit
	Stream    string // "stdout" or "stderr"
	Namespace string
	Pod       string
	Container string
	PID       int
}

// String returns the parts that are known, for people to read:
//
//	syslog node-a k3s[812]
//	kube-system/etcd-node-a/etcd stderr
func (o Origin) String() string {
	join := func(separator string, parts ...string) string {
		return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
	}
	if o.PID != 0 {
		o.Program += "[" + strconv.Itoa(o.PID) + "]"
	}
	return join(" ", o.Source, o.Host, o.Program, join("/", o.Namespace, o.Pod, o.Container), o.Stream)
}

// with returns o with the names that an envelope gave.
func (o Origin) with(s *envelope.Sender) Origin {
	if s == nil {
		return o
	}
	o.Host, o.Program, o.Stream = cmp.Or(s.Host, o.Host), cmp.Or(s.Program, o.Program), cmp.Or(s.Stream, o.Stream)
	o.Namespace, o.Pod = cmp.Or(s.Namespace, o.Namespace), cmp.Or(s.Pod, o.Pod)
	o.Container = cmp.Or(s.Container, o.Container)
	if s.Program != "" || s.PID != 0 {
		o.PID = s.PID
	}
	return o
}
