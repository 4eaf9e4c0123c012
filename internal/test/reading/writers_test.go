package reading

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/kubelog/kubelog"
)

// An envelope writes lines as a collector or a tool does.
type envelope struct {
	name string
	// wrap returns the lines that one line of the named sender becomes.
	wrap func(line, sender string) []string
	// origin adds what the envelope says about the sender.
	origin func(o *kubelog.Origin, sender string)
	timed  bool // it says that the line came at receivedTime
	words  bool // it is known only before a record
	// damage returns what is left of a line in this envelope.
	damage func(line string) string
}

const receivedTime = "2024-03-07T09:15:03Z"

func prefix(layout string) func(line, sender string) []string {
	return func(line, sender string) []string { return []string{strings.ReplaceAll(layout, "@", sender) + line} }
}

func fromProcess(o *kubelog.Origin, sender string) {
	o.Host = sender
	fromTag(o, "k3s")
}

func fromTag(o *kubelog.Origin, sender string) {
	o.Program = sender
	o.PID = 812
}

func fromPod(o *kubelog.Origin, sender string) {
	o.Pod = sender
	o.Container = "etcd"
}

func fromStderr(o *kubelog.Origin, _ string) { o.Stream = "stderr" }

func journalctl(mode, stamp string) envelope {
	return envelope{
		name: "journalctl " + mode, wrap: prefix(stamp + " @ k3s[812]: "), origin: fromProcess, timed: stamp[0] != '[',
		damage: func(line string) string { return strings.ReplaceAll(strings.TrimRight(line, " \t"), "\t", "        ") },
	}
}

func rsyslog(name, layout string) envelope {
	return envelope{name: name, origin: fromProcess, timed: true, wrap: func(line, sender string) []string {
		return prefix(layout)(strings.NewReplacer("\t", "#011", "\x1b", "#033").Replace(line), sender)
	}}
}

// parts splits a line as a container runtime does, but far more often.
func parts(line string, format func(part string, last bool) string) (lines []string) {
	const size = 70
	runes := []rune(line)
	for ; len(runes) > size; runes = runes[size:] {
		lines = append(lines, format(string(runes[:size]), false))
	}
	return append(lines, format(string(runes), true))
}

func jsonString(s string) string {
	b, _ := json.Marshal(s)
	return string(b)
}

var (
	syslogFile = rsyslog("rsyslog traditional", "Mar  7 09:15:03 @ k3s[812]: ")
	timestamps = envelope{name: "kubectl timestamps", wrap: prefix("2024-03-07T09:15:03.000000000Z "), timed: true}
	secondTime = envelope{name: "a second time", wrap: timestamps.wrap, timed: true, words: true}
	criWhole   = envelope{name: "CRI in whole lines", wrap: prefix("2024-03-07T09:15:03.000000000Z stderr F "), origin: fromStderr, timed: true}
	podPrefix  = envelope{name: "kubectl prefix", wrap: prefix("[pod/@/etcd] "), origin: fromPod}
	stern      = envelope{name: "stern", wrap: prefix("@ etcd "), origin: fromPod, words: true}
	talos      = envelope{name: "Talos", wrap: prefix("@: "), words: true, origin: func(o *kubelog.Origin, s string) { o.Host = s }}
	compose    = envelope{name: "compose", wrap: prefix("@  | "), words: true, origin: func(o *kubelog.Origin, s string) { o.Container = s }}
	quoted     = envelope{name: "quoted", wrap: prefix("> "), words: true}
	indented   = envelope{name: "indented", wrap: prefix("    "), words: true}
	grepLines  = envelope{name: "grep -n", wrap: prefix("12:"), words: true}

	k0s = envelope{name: "k0s", timed: true, wrap: func(line, sender string) []string {
		return []string{fmt.Sprintf(`time="2024-03-07 09:15:03" level=info msg=%q component=%s stream=stderr`, line, sender)}
	}, origin: func(o *kubelog.Origin, sender string) {
		o.Program = sender
		o.Stream = "stderr"
	}}
	cri = envelope{name: "CRI", origin: fromStderr, timed: true, wrap: func(line, _ string) []string {
		return parts(line, func(part string, last bool) string {
			return receivedTime + map[bool]string{false: " stderr P ", true: " stderr F "}[last] + part
		})
	}}
	docker = envelope{name: "Docker", origin: fromStderr, timed: true, wrap: func(line, _ string) []string {
		return parts(line+"\n", func(part string, _ bool) string {
			return `{"log":` + jsonString(part) + `,"stream":"stderr","time":"` + receivedTime + `"}`
		})
	}}
	journalJSON = envelope{name: "journalctl json", origin: fromProcess, timed: true, wrap: func(line, sender string) []string {
		const layout = `{"_PID":"812","MESSAGE":%s,"_HOSTNAME":%q,"__REALTIME_TIMESTAMP":"1709802903000000","SYSLOG_IDENTIFIER":"k3s"}`
		return []string{fmt.Sprintf(layout, jsonString(line), sender)}
	}}
)

// stack returns the envelope that is inner within outer.
func stack(outer, inner envelope) envelope {
	return envelope{
		name: outer.name + " around " + inner.name, damage: inner.damage,
		timed: outer.timed || inner.timed, words: outer.words || inner.words,
		wrap: func(line, sender string) (lines []string) {
			for _, wrapped := range inner.wrap(line, sender) {
				lines = append(lines, outer.wrap(wrapped, sender)...)
			}
			return lines
		},
		origin: func(o *kubelog.Origin, sender string) { *o = inner.originOf(outer.originOf(*o, sender), sender) },
	}
}

func (c envelope) originOf(o kubelog.Origin, sender string) kubelog.Origin {
	if c.origin != nil {
		c.origin(&o, sender)
	}
	return o
}

// carry returns a log of the lines in text.
func (c envelope) carry(text, sender string) string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		if c.damage != nil {
			line = c.damage(line)
		}
		lines = append(lines, c.wrap(line, sender)...)
	}
	return strings.Join(lines, "\n") + "\n"
}

var envelopes = append([]envelope{
	{name: "bare", wrap: prefix("")},
	journalctl("short", "Mar 07 09:15:03"),
	journalctl("short in French", "mars 07 09:15:03"),
	journalctl("short in Chinese", " 3月 07 09:15:03"),
	journalctl("short in Vietnamese", "Thg 3 07 09:15:03"),
	journalctl("short-precise", "Mar 07 09:15:03.000000"),
	journalctl("short-iso", "2024-03-07T09:15:03+0000"),
	journalctl("short-iso-precise", "2024-03-07T09:15:03.000000+00:00"),
	journalctl("short-full", "Thu 2024-03-07 09:15:03 UTC"),
	journalctl("short-unix", "1709802903.000000"),
	journalctl("short-monotonic", "[   61.120000]"),
	journalctl("short-delta", "[   61.120000 <    0.000310*>]"),
	journalJSON,
	syslogFile,
	rsyslog("rsyslog RFC 3339", "2024-03-07T09:15:03.000000+00:00 @ k3s[812]: "),
	rsyslog("RFC 3164", "<30>Mar  7 09:15:03 @ k3s[812]: "),
	rsyslog("RFC 5424", `<30>1 2024-03-07T09:15:03Z @ k3s 812 - [meta k="a\]b"] `),
	rsyslog("RFC 5424 from rsyslog", "<30>1 2024-03-07T09:15:03Z @ k3s 812 - -  "),
	cri, docker, timestamps, podPrefix, stern, talos, compose, quoted, indented,
	{name: "bullets", wrap: prefix("* "), words: true},
	{name: "stern in colour", wrap: prefix("\x1b[32m@\x1b[0m \x1b[33metcd\x1b[0m "), origin: fromPod, words: true},
	{name: "stern across namespaces", wrap: prefix("shop @ etcd 03-07 09:15:03 "), timed: true, words: true, origin: func(o *kubelog.Origin, s string) {
		o.Namespace = "shop"
		fromPod(o, s)
	}},
	{name: "tag alone", wrap: prefix("@[812]: "), words: true, origin: fromTag},
	{name: "host and tag", wrap: prefix("@ k3s[812]: "), origin: fromProcess, words: true},
	{name: "local time", wrap: prefix("2024-03-07 09:15:03 "), timed: true, words: true},
	{name: "local time, host and tag", wrap: prefix("2024-03-07 09:15:03 @ k3s[812]: "), origin: fromProcess, timed: true, words: true},
	grepLines, k0s,
	{name: "aws logs tail", wrap: prefix("2024-03-07T09:15:03.000000+00:00 @ "), timed: true, words: true, origin: talos.origin},
	{name: "grep's context in several files", wrap: prefix("@/a.log-12-"), words: true, origin: func(o *kubelog.Origin, s string) { o.Source = s + "/a.log" }},
	{name: "a CI clock", wrap: prefix("[04:20:11] "), words: true},
	{name: "a viewer's date", wrap: prefix("3/7/2024 9:15:03 AM"), timed: true, words: true},
	{name: "a name in brackets", wrap: prefix("[@] "), words: true, origin: func(o *kubelog.Origin, s string) { o.Program = s }},
	{name: "go test", wrap: prefix("    logger.go:130: "), words: true},
	{name: "a box", words: true, wrap: func(line, _ string) []string { return []string{"| " + line + "   |"} }},
	{name: "kubectl timestamps in mid-line", timed: true, wrap: func(line, _ string) []string {
		const stray = "2024-03-07T09:15:03.000100000Z "
		if runes := []rune(line); len(runes) > 1 {
			line = string(runes[:len(runes)/2]) + stray + string(runes[len(runes)/2:])
		}
		return timestamps.wrap(line, "")
	}},
	stack(grepLines, syslogFile), stack(grepLines, criWhole), stack(grepLines, stern), stack(criWhole, k0s),
	stack(podPrefix, timestamps), stack(stern, timestamps), stack(compose, timestamps),
	stack(talos, cri), stack(podPrefix, cri), stack(podPrefix, docker), stack(podPrefix, syslogFile),
	stack(syslogFile, cri), stack(syslogFile, podPrefix), stack(syslogFile, secondTime), stack(syslogFile, compose),
	stack(journalJSON, docker), stack(journalJSON, stern), stack(criWhole, podPrefix), stack(criWhole, docker),
	stack(quoted, syslogFile), stack(indented, syslogFile), stack(quoted, cri), stack(quoted, stern),
	stack(indented, stack(podPrefix, timestamps)), stack(quoted, quoted),
}, wrappers...)

// encodings are the ways in which Windows saves a file.
var encodings = map[string]func(string) string{
	"CRLF":                  func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"BOM":                   func(s string) string { return "\ufeff" + s },
	"UTF-16LE":              func(s string) string { return toUTF16(binary.LittleEndian, "\ufeff"+s) },
	"UTF-16BE":              func(s string) string { return toUTF16(binary.BigEndian, "\ufeff"+s) },
	"CR":                    func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"no newline at the end": func(s string) string { return strings.TrimSuffix(s, "\n") },
}

func toUTF16(order binary.AppendByteOrder, s string) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}
