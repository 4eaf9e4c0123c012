package envelope

import "github.com/kubelog/kubelog/internal/word"

var nodeBytes = word.NewClass(word.Lower + word.Digits + ".-:")

// talos is talosctl logs, which names the node or gives its address:
//
//	192.0.2.10: MSG
func talos(l *Line) (habit []byte, ok bool) {
	node, rest := token(l.Text)
	if len(node) < 2 || !word.HasSuffix(node, ":") || nodeBytes.Span(node) < len(node) {
		return nil, false
	}
	names := l.names()
	names.Host = l.name(node[:len(node)-1])
	l.sentBy(&names)
	l.Text = rest
	return node, true
}
