package redact

import "bytes"

// This file has the rules for commands that are run in a container, where no name introduces them.

// hideCommandList reads containerd's and the kubelet's lists, in which brackets are not escaped:
//
//	Exec for "0a1b" with command [VALUE], tty false and stdin false
//	Exec lifecycle hook ([VALUE]) for Container "c" in Pod "p" failed
func hideCommandList(f *Finder, _, start int) {
	end := start
	for ; end < len(f.text); end++ {
		if f.has(end, "], tty") || f.has(end, "] and timeout") || f.has(end, "]) for ") {
			break
		}
	}
	f.hide(start, end)
}

// hideArguments reads Go's dump of a container:
//
//	&Container{Name:db,Args:VALUE,WorkingDir:,}
func hideArguments(f *Finder, start, end int) {
	list := end - len("[")
	isEmpty := f.has(list, "[],") || f.has(list, "[] ") || f.has(list, "[]string(nil)")
	if f.has(start, "Args") && !isEmpty {
		f.hide(list, f.bareEnd(list, 0))
	}
}

// hideQuotedCommand reads the errors of probes and hooks, in which quotes are not escaped:
//
//	command 'VALUE' exited with 1
//	command "VALUE" timed out
func hideQuotedCommand(f *Finder, _, quote int) {
	if !f.isQuoted(quote) {
		return
	}
	start := f.valueStart(quote)
	for end := start; end < len(f.text); end++ {
		if f.text[end] != f.text[start-1] {
			continue
		}
		if f.has(end+1, " exited with") || f.has(end+1, " timed out") || f.has(end+1, " from runtime") {
			f.hide(start, start+len(bytes.TrimRight(f.text[start:end], `\`)))
			return
		}
		if f.opensCommand(end) { // the search starts again there, so going on would take quadratic time
			return
		}
	}
}

// opensCommand reports whether hideQuotedCommand is tried for the quote at that offset.
func (t text) opensCommand(quote int) bool {
	before := t[:t.spanBack(backslashes, quote, maxBackslashes)]
	id := before.spanBack(alphanumeric, max(len(before)-1, 0), maxWord)
	return hasSuffixFold(before, "command ") || hasSuffixFold(before, "timed out: ") || hasSuffixFold(before[:id], "ExecSync ")
}

// hideExecSyncCommand reads the kubelet's older wording:
//
//	ExecSync 0a1b2c 'VALUE' from runtime service failed
func hideExecSyncCommand(f *Finder, start, end int) {
	if space := f.span(alphanumeric, end, maxWord); f.has(space, " ") {
		hideQuotedCommand(f, start, space+len(" "))
	}
}

// hideMissingExecutable reads runc's error, if a whole command line was given as one word:
//
//	exec: "VALUE": executable file not found in $PATH
func hideMissingExecutable(f *Finder, _, quote int) {
	head := f.ahead(quote, maxWord)
	if head.quoteAt(0) != nil && bytes.Contains(head[:head.valueEnd(0, 0)], []byte(" ")) {
		f.hide(f.valueStart(quote), f.valueEnd(quote, 0))
	}
}
