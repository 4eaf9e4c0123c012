package envelope

import (
	"bytes"
	"time"

	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

var labelBytes = word.NewClass(word.Lower + word.Upper + word.Digits + "_")

// lokiLabels is what logcli prints after the time: the labels in which the streams
// differ, padded to the longest. Where they differ in none, it prints {}.
//
//	2025-03-07T10:15:03+01:00 {container="etcd", pod="etcd-cp-2"}     MSG
func lokiLabels(l *Line) bool {
	end := readLabels(l.Text, func(_, _ []byte) {})
	if end == 0 || !l.timed() || !word.HasPrefix(l.Text[end:], " ") {
		return false
	}
	if end > len("{}") {
		names := l.Names()
		readLabels(l.Text, func(key, value []byte) { l.setLabel(&names, wrapper.ColumnNamed(key).Key(), value) })
		l.sentBy(&names)
	}
	rest := word.SkipSpaces(l.Text[end:])
	if word.HasPrefix(rest, ">") { // the end of a multi-line klog value has a space of its own
		rest = l.Text[len(l.Text)-len(rest)-1:]
	}
	l.Text = rest
	return true
}

// readLabels calls visit with each pair of {a="b", c="d"}, and returns its length, or 0.
func readLabels(b []byte, visit func(key, value []byte)) int {
	for i := len("{"); i < len(b); {
		if b[i] == '}' {
			return i + 1
		}
		equals := i + labelBytes.Span(b[i:])
		if equals == i || !word.HasPrefix(b[equals:], `="`) {
			break
		}
		size := quote.Skip(b[equals+1:])
		if size == 0 {
			break
		}
		visit(b[i:equals], b[equals+2:equals+size])
		i = equals + 1 + size
		if word.HasPrefix(b[i:], ", ") {
			i += len(", ")
		}
	}
	return 0
}

func (l *labeller) setLabel(names *Names, key *wrapper.Key, value []byte) {
	switch {
	case key.Has(wrapper.Host):
		names.Host = l.name(value)
	case key.Has(wrapper.Program):
		names.Program = l.name(value)
	case key.Has(wrapper.Namespace):
		names.Namespace = l.name(value)
	case key.Has(wrapper.Pod):
		names.Pod = l.name(value)
	case key.Has(wrapper.Container):
		names.Container = l.name(value)
	case key.Has(wrapper.Stream):
		names.Stream = l.name(value)
	}
}

// fluentd is what Fluentd's file and stdout outputs write: a time, a tag and a wrapper.
//
//	2025-03-07T09:15:02+00:00→kube.etcd→{"log":"MSG"}
//	2025-03-07 09:15:02.120000000 +0000 kube.etcd: {"log":"MSG"}
func fluentd(l *Line) bool {
	b := l.Text
	if !word.HasSuffix(b, "}") {
		return false
	}
	t, lacks, n := stamp.ISO(b)
	before, after := "\t", "\t{"
	if lacks == stamp.NoZone && word.HasShape(b[min(n+2, len(b)):], "0000 ") {
		t, n = stamp.GoString(b[:n+len(" +0000")])
		before, after = " ", ": {"
	} else if lacks != 0 {
		return false
	}
	if n == 0 || !word.HasPrefix(b[n:], before) {
		return false
	}
	rest := b[n+1:]
	tag := bytes.Index(rest[:min(len(rest), maxName)], []byte(after))
	if tag <= 0 || bytes.ContainsAny(rest[:tag], " \t") {
		return false
	}
	return l.jsonWrapperAt(rest[tag+len(after)-1:], t)
}

// fluentBit is what Fluent Bit's file output writes by default:
//
//	kube.etcd: [1741338902.120000000, {"log":"MSG"}]
func fluentBit(l *Line) bool {
	if !word.HasSuffix(l.Text, "}]") {
		return false
	}
	tag, rest := cutWord(l.Text)
	if !word.HasSuffix(tag, ":") || !word.HasPrefix(rest, "[") {
		return false
	}
	t, n := stamp.Epoch(rest[1:])
	if n == 0 || !word.HasPrefix(rest[1+n:], ", {") {
		return false
	}
	return l.jsonWrapperAt(rest[1+n+len(", "):len(rest)-1], t)
}

// jsonWrapperAt is jsonWrapper for a part of the text, which has the time t unless it says otherwise.
func (l *Line) jsonWrapperAt(object []byte, t time.Time) bool {
	before := l.Contents
	l.Text = object
	l.received(t, 0)
	if peeled := jsonWrapper(l); !peeled {
		l.Contents = before
		return false
	}
	return true
}
