package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// kubectlPrefix is kubectl logs --prefix:
//
//	[pod/etcd-node-a/etcd] MSG
func kubectlPrefix(l *Line) bool {
	if !word.HasPrefix(l.Text, "[pod/") {
		return false
	}
	n := l.recallPrefix(l.Text, ']')
	if n == 0 {
		head := l.Text[:min(len(l.Text), 2*maxName)]
		path, _, closed := bytes.Cut(head[len("[pod/"):], []byte{']'})
		pod, container, _ := bytes.Cut(path, []byte{'/'})
		if !closed || !isObjectName(pod) || !isObjectName(container) {
			return false
		}
		n = len("[pod/]") + len(path)
		names := l.Names()
		names.Pod = l.name(pod)
		names.Container = l.name(container)
		l.rememberPrefix(&names, l.Text[:n])
	}
	l.Text = bytes.TrimPrefix(l.Text[n:], []byte{' '})
	return true
}

var objectNameBytes = word.NewClass(word.Lower + word.Digits + "-.")

// isObjectName reports whether b could name a namespace, a pod or a container.
func isObjectName(b []byte) bool {
	return len(b) > 0 && objectNameBytes.Span(b) == len(b) && b[0] > '.' && b[len(b)-1] > '.'
}
