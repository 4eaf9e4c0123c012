package envelope

import (
	"github.com/kubelog/kubelog/internal/stamp"
	"github.com/kubelog/kubelog/internal/word"
)

// stern follows pods in one namespace:
//
//	etcd-0 etcd MSG
func stern(l *Line) (habit []byte, ok bool) { return l.podAndContainer(nil, l.Text) }

// sternNamespaces follows pods in several:
//
//	kube-system etcd-0 etcd MSG
func sternNamespaces(l *Line) (habit []byte, ok bool) {
	namespace, rest := token(l.Text)
	if !isObjectName(namespace) {
		return nil, false
	}
	return l.podAndContainer(namespace, rest)
}

func (l *Line) podAndContainer(namespace, b []byte) (habit []byte, ok bool) {
	pod, rest := token(b)
	container, rest := token(rest)
	if !isObjectName(pod) || !isObjectName(container) {
		return nil, false
	}
	habit = l.Text[:len(l.Text)-len(b)+len(pod)+1+len(container)]
	names := l.names()
	names.Namespace = l.name(namespace)
	names.Pod = l.name(pod)
	names.Container = l.name(container)
	l.sentBy(&names)
	if t, n := stamp.MonthFirst(rest); n > 0 && word.HasPrefix(rest[n:], " ") { // --timestamps=short
		l.received(t, stamp.NoYear|stamp.NoZone)
		rest = rest[n+1:]
	}
	l.Text = rest
	return habit, true
}
