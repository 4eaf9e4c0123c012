package kubelog

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kubelog/kubelog/internal/read/envelope"
)

// An Origin says where a record came from, as far as its envelopes tell. Lines
// are joined into records only within one Origin.
//
// It is comparable and its strings last, so it is a ready map key.
type Origin struct {
	_ struct{}

	Source    string // Options.Source, or the file that grep or tail says the line is from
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

// Equal reports whether *o == *other, or both are nil.
func (o *Origin) Equal(other *Origin) bool {
	if o == nil || other == nil {
		return o == other
	}
	return *o == *other
}

// set makes o the Origin of a sender, which is in source unless it names another.
func (o *Origin) set(source string, s *envelope.Names) {
	if s.Source != "" {
		source = s.Source
	}
	o.Source = source
	o.Host = s.Host
	o.Program = s.Program
	o.Stream = s.Stream
	o.Namespace = s.Namespace
	o.Pod = s.Pod
	o.Container = s.Container
	o.PID = s.PID
}

func (o *Origin) names() envelope.Names {
	return envelope.Names{
		Source: o.Source, Host: o.Host, Program: o.Program, Stream: o.Stream,
		Namespace: o.Namespace, Pod: o.Pod, Container: o.Container, PID: o.PID,
	}
}
