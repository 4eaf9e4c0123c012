package envelope

import (
	"bytes"
	"iter"

	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A field is a time, a process, or the other tokens of a prefix that lie between
// gaps and column rules.
type field struct {
	text       []byte
	at         int
	kind       token // tokenName if it has one, and otherwise the most telling that it has
	endsColumn bool  // a tab or a rule follows
}

func (f field) end() int { return f.at + len(f.text) }

// fields yields the fields of prefix.
func fields(prefix []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for f := fieldFrom(prefix, 0); len(f.text) > 0 && yield(f); {
			f = fieldFrom(prefix, f.end())
		}
	}
}

// fieldFrom returns the first field at or after prefix[at]. It has no text if there is none.
func fieldFrom(prefix []byte, at int) field {
	at += separatorLen(prefix[at:])
	f := field{at: at, kind: tokenSign}
	for at < len(prefix) && separatorLen(prefix[at:]) == 0 {
		kind, n := tokenAt(prefix, at)
		alone := kind == tokenTime || kind == tokenProcess || string(prefix[at:at+n]) == glogTooEarly
		if alone && at > f.at {
			break
		}
		at += n
		if kind != tokenSign && f.kind != tokenName {
			f.kind = kind
		}
		if alone {
			break
		}
	}
	f.text = prefix[f.at:at]
	f.endsColumn = len(bytes.Trim(prefix[at:at+separatorLen(prefix[at:])], " ")) > 0
	return f
}

// separatorLen returns the length of the gaps and column rules that b starts with.
func separatorLen(b []byte) (n int) {
	for {
		n += gapBytes.Span(b[n:])
		bar := barLen(b[n:])
		if bar == 0 {
			return n
		}
		n += bar
	}
}

// readPrefix notes the time and the sender that a prefix plainly gives. gap is how many
// blanks follow it.
func (l *labeller) readPrefix(prefix []byte, gap int) {
	outer := l.Names()
	names := outer
	if file, n := cutGrep(prefix[:len(prefix)+gap]); n == len(prefix) {
		l.nameFile(&names, file)
	} else {
		l.readFields(&names, prefix)
	}
	if names != outer {
		l.sentBy(&names)
	}
}

// readFields reads the fields that say what they are, and takes the others for labels.
func (l *labeller) readFields(names *Names, prefix []byte) {
	var room [4]field
	labels := room[:0]
	for f := range fields(prefix) {
		switch {
		case f.kind == tokenTime:
			if t, lacks, _ := stamp.Loose(f.text); lacks != stamp.NoTime {
				l.received(t, lacks)
			}
		case f.kind == tokenProcess:
			program, pid, _ := tag(f.text)
			names.Program = l.name(program)
			names.PID = pid
			if last := len(labels) - 1; last >= 0 && isHostName(labels[last].text) {
				names.Host = l.name(labels[last].text)
			}
			labels = labels[:0]
		case isNamed(f.text):
			l.readNamed(names, f.text)
		case isLabel(f):
			labels = append(labels[:min(len(labels), len(room)-1)], f)
		}
	}
	if len(labels) == 0 {
		return
	}
	if known := l.nameKnownLabels(names, labels, prefix); !known {
		last := labels[len(labels)-1]
		l.nameLabel(names, prefix[labels[0].at:last.end()], labels)
	}
}

// aroundName is what may enclose a stream, or a name and its key.
const aroundName = `[](){}",:`

// isNamed reports whether a field is a stream, or a name under its key: pod=etcd-0.
func isNamed(text []byte) bool {
	text = bytes.Trim(text, aroundName)
	return string(text) == "stdout" || string(text) == "stderr" || bytes.IndexByte(text, '=') >= 0
}

func (l *labeller) readNamed(names *Names, text []byte) {
	key, value, keyed := bytes.Cut(bytes.Trim(text, aroundName), []byte("="))
	if !keyed {
		names.Stream = l.name(key)
	} else if name := names.byKey(key); name != nil {
		*name = l.name(bytes.Trim(value, aroundName))
	}
}

func (n *Names) byKey(key []byte) *string {
	switch string(key) {
	case "host", "hostname", "node":
		return &n.Host
	case "program", "unit", "component", "service":
		return &n.Program
	case "namespace", "ns":
		return &n.Namespace
	case "pod":
		return &n.Pod
	case "container":
		return &n.Container
	}
	return nil
}

// isLabel reports whether f may say who wrote the line: it has a name or is an address.
// The file and line that go test prints say where it was written.
func isLabel(f field) bool {
	text := bytes.TrimSuffix(f.text, []byte(":"))
	if f.kind == tokenNumber {
		return bytes.Count(text, []byte(".")) == 3 || isAddress(text)
	}
	return f.kind == tokenName && !sniff.IsCaller(text)
}

// nameKnownLabels reads the labels of the tools that are known, and reports whether
// they were such.
func (l *labeller) nameKnownLabels(names *Names, labels []field, prefix []byte) bool {
	last := labels[len(labels)-1]
	name, colon := bytes.CutSuffix(last.text, []byte(":"))
	switch {
	case len(labels) == 1 && colon && nodeBytes.Span(name) == len(name) && last.at == 0: // Talos: "192.0.2.10:"
		names.Host = l.name(name)
	case len(labels) == 2 && colon && isHostName(labels[0].text) && isHostName(name): // syslog: "node-a etcd:"
		names.Host = l.name(labels[0].text)
		names.Program = l.name(name)
		names.PID = 0
	case len(labels) == 1 && isHostName(last.text) && !last.endsColumn && l.isNode(last.text, names):
		names.Host = l.name(last.text)
	case len(labels) == 1 && isHostName(last.text): // docker compose: "etcd-1  |"
		names.Container = l.name(last.text)
	case (len(labels) == 2 || len(labels) == 3) && areObjectNames(labels, prefix): // stern: "kube-system etcd-0 etcd"
		if len(labels) == 3 {
			names.Namespace = l.name(labels[0].text)
		}
		names.Pod = l.name(labels[len(labels)-2].text)
		names.Container = l.name(last.text)
	default:
		return false
	}
	return true
}

// isNode reports whether a name that stands alone is a node's and not a container's: it has
// a domain, follows nothing but a time as in syslog, or stands before an audit event as in
// oc adm node-logs.
func (l *labeller) isNode(name []byte, outer *Names) bool {
	followsOnlyATime := l.timed() && *outer == Names{}
	return bytes.IndexByte(name, '.') >= 0 || followsOnlyATime || sniff.Of(l.Text) == sniff.Audit
}

// nameLabel makes text, which holds the labels, the program. That keeps the senders
// apart, though we don't know what it names.
func (l *labeller) nameLabel(names *Names, text []byte, labels []field) {
	if bytes.ContainsAny(text, "\t") || hasTimeOrNumberField(text) { // what varies would part a sender's lines
		text = labels[len(labels)-1].text
	}
	text = bytes.TrimSuffix(text, []byte(":"))
	if inner := bytes.Trim(text, "[]()<>"); !bytes.ContainsAny(inner, "[]()<>") {
		text = inner
	}
	if names.Program == "" {
		names.Program = l.name(text)
	} else if names.Container == "" {
		names.Container = l.name(text)
	}
}

func hasTimeOrNumberField(text []byte) bool {
	for f := range fields(text) {
		if !isLabel(f) {
			return true
		}
	}
	return false
}

// nameFile makes the file that a tool has named the line's source. The path of a pod's log
// names more:
//
//	/var/log/pods/kube-system_etcd-cp-1_0f1e2d3c/etcd/0.log
func (l *labeller) nameFile(names *Names, file []byte) {
	if len(file) == 0 {
		return
	}
	names.Source = l.name(file)
	_, path, _ := bytes.Cut(file, []byte("pods/"))
	namespace, path, _ := bytes.Cut(path, []byte("_"))
	pod, path, _ := bytes.Cut(path, []byte("_"))
	_, path, _ = bytes.Cut(path, []byte("/"))
	container, _, whole := bytes.Cut(path, []byte("/"))
	if whole && isObjectName(namespace) && isObjectName(pod) && isObjectName(container) {
		names.Namespace = l.name(namespace)
		names.Pod = l.name(pod)
		names.Container = l.name(container)
	}
}

var (
	nodeBytes     = word.NewClass(word.Lower + word.Digits + ".-:")
	hostNameBytes = word.NewClass(word.Lower + word.Upper + word.Digits + ".-_")
)

func isHostName(b []byte) bool { return hostNameBytes.Span(b) == len(b) }

// areObjectNames reports whether the labels are such, with one space between them.
func areObjectNames(labels []field, prefix []byte) bool {
	for i, f := range labels {
		spaced := i == 0 || string(prefix[labels[i-1].end():f.at]) == " "
		if !spaced || !isObjectName(f.text) {
			return false
		}
	}
	return true
}
