package envelope

import "github.com/kubelog/kubelog/internal/word"

var serviceBytes = word.NewClass(word.Lower + word.Upper + word.Digits + ".-_")

// compose is docker compose, which pads the container's name:
//
//	etcd-1  | MSG
func compose(l *Line) (habit []byte, ok bool) {
	name, rest := token(l.Text)
	rest = word.SkipSpaces(rest)
	if len(name) == 0 || !word.HasPrefix(rest, "|") || serviceBytes.Span(name) < len(name) {
		return nil, false
	}
	rest, ok = afterSpace(rest[1:])
	if !ok {
		return nil, false
	}
	names := l.names()
	names.Container = l.name(name)
	l.sentBy(&names)
	l.Text = rest
	return name, true
}
