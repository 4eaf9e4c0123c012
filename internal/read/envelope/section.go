package envelope

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// readHeading reports whether Text starts or ends a section, and notes who the lines
// below it are from.
func (g *Guesser) readHeading() bool {
	b := bytes.TrimLeft(g.Text, "* \t") // older releases of minikube print bullets
	switch {
	case word.HasPrefix(b, "==== START logs for container "):
		g.startSection(g.dumpNames(b[len("==== START logs for container "):]))
	case word.HasPrefix(b, "==== END logs for container "):
		g.startSection(Names{})
	case word.HasPrefix(b, "==> ") && word.HasSuffix(b[len("==> "):], " <=="):
		g.startSection(g.titleNames(b[len("==> ") : len(b)-len(" <==")]))
	default:
		return false
	}
	return true
}

func (g *Guesser) startSection(names Names) {
	g.memory.section = nil
	if names != (Names{}) {
		g.sentBy(&names)
		g.memory.section = g.From
	}
}

// dumpNames reads the rest of a heading of kubectl cluster-info dump:
//
//	etcd of pod kube-system/etcd-cp-1 ====
func (l *labeller) dumpNames(b []byte) Names {
	container, rest := cutWord(b)
	path, _ := cutWord(bytes.TrimPrefix(rest, []byte("of pod ")))
	namespace, pod, _ := bytes.Cut(path, []byte{'/'})
	return Names{Namespace: l.name(namespace), Pod: l.name(pod), Container: l.name(container)}
}

// minikubeClient is the Program of the section "Last Start".
const minikubeClient = "minikube"

// RanElsewhere reports whether n ran on its user's machine, so that the zone of the other sections
// says nothing about its own.
func (n *Names) RanElsewhere() bool { return n.Program == minikubeClient }

// titleNames reads the title between the arrows of tail and of minikube logs:
//
//	/var/log/etcd.log
//	etcd [0a1b2c3d4e5f]
//	Last Start
func (l *labeller) titleNames(title []byte) (names Names) {
	name, id := cutWord(title)
	switch {
	case word.HasPrefix(id, "[") && word.HasSuffix(id, "]") && isHostName(name):
		names.Container = l.name(name)
	case string(title) == "Last Start":
		names.Program = minikubeClient
	case looksLikeLog(title):
		l.nameFile(&names, title)
	}
	return names
}
