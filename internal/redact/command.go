package redact

import "bytes"

// This file has the rules for commands that are run in a container, where no name introduces them.

// commandList reads containerd's and the kubelet's lists, in which brackets are not escaped:
//
//	Exec for "0a1b" with command [VALUE], tty false and stdin false
//	Exec lifecycle hook ([VALUE]) for Container "c" in Pod "p" failed
func (f *Finder) commandList(_, start int) {
	end := start
	for ; end < len(f.text); end++ {
		if f.has(end, "], tty") || f.has(end, "] and timeout") || f.has(end, "]) for ") {
			break
		}
	}
	f.hide(start, end)
}

// quotedCommand reads the errors of probes and hooks, in which quotes are not escaped:
//
//	command 'VALUE' exited with 1
//	command "VALUE" timed out
func (f *Finder) quotedCommand(_, quote int) {
	const longest = 4 << 10
	start := f.valueStart(quote)
	if start == quote {
		return
	}
	for end := start; end < min(start+longest, len(f.text)); end++ {
		isQuote := f.text[end] == f.text[start-1]
		if isQuote && (f.has(end+1, " exited with") || f.has(end+1, " timed out") || f.has(end+1, " from runtime")) {
			f.hide(start, start+len(bytes.TrimRight(f.text[start:end], `\`)))
			return
		}
	}
}

// execSyncCommand reads the kubelet's older wording:
//
//	ExecSync 0a1b2c 'VALUE' from runtime service failed
func (f *Finder) execSyncCommand(start, end int) {
	f.quotedCommand(start, f.span(alphanumeric, end, maxName)+len(" "))
}
