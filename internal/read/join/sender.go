package join

import (
	"cmp"

	"github.com/kubelog/kubelog/internal/read/envelope"
)

// A Sender is a kubelog.Origin, with an empty Source for the usual one.
type Sender struct {
	Source string
	envelope.Names
}

// With returns s with the names that an inner envelope gave, if any.
func (s Sender) With(inner envelope.Names) Sender {
	s.File = cmp.Or(inner.File, s.File)
	s.Host = cmp.Or(inner.Host, s.Host)
	s.Program = cmp.Or(inner.Program, s.Program)
	s.Stream = cmp.Or(inner.Stream, s.Stream)
	s.Namespace = cmp.Or(inner.Namespace, s.Namespace)
	s.Pod = cmp.Or(inner.Pod, s.Pod)
	s.Container = cmp.Or(inner.Container, s.Container)
	if inner.Program != "" || inner.PID != 0 {
		s.PID = inner.PID
	}
	return s
}

// Without returns s without the names that inner gives.
func (s Sender) Without(inner envelope.Names) Sender {
	unless := func(given, name string) string {
		if given != "" {
			return ""
		}
		return name
	}
	s.File = unless(inner.File, s.File)
	s.Host = unless(inner.Host, s.Host)
	s.Program = unless(inner.Program, s.Program)
	s.Stream = unless(inner.Stream, s.Stream)
	s.Namespace = unless(inner.Namespace, s.Namespace)
	s.Pod = unless(inner.Pod, s.Pod)
	s.Container = unless(inner.Container, s.Container)
	if inner.Program != "" || inner.PID != 0 {
		s.PID = 0
	}
	return s
}
