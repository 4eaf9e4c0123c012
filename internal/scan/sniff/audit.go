package sniff

import (
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// AuditLen is how many bytes IsAudit looks at.
const AuditLen = len(`{"kind":"Event","apiVersion":"audit.k8s.io/`)

// IsAudit reports whether b starts as every line of the apiserver's audit log does.
// Of also knows the events that a forwarder has rewritten.
func IsAudit(b []byte) bool {
	// In parts, each of which the compiler compares without a call.
	return len(b) >= AuditLen && string(b[:16]) == `{"kind":"Event",` && string(b[16:32]) == `"apiVersion":"au` && string(b[32:AuditLen]) == `dit.k8s.io/`
}

// auditSigns gathers what speaks for an audit event among the members of an object.
// No sign is enough alone: a line of klog's can have an auditID, and a policy has
// the same apiVersion.
type auditSigns struct{ kind, apiVersion, level, id, stage bool }

// note takes the member whose value s is at.
func (a *auditSigns) note(key []byte, s *jsonscan.Scanner) {
	switch value := s.Src[s.Pos:]; string(key) {
	case "kind":
		a.kind = word.HasPrefix(value, `"Event"`)
	case "apiVersion":
		a.apiVersion = word.HasPrefix(value, `"audit.k8s.io/`)
	case "level":
		a.level = word.HasPrefix(value, `"Metadata"`) || word.HasPrefix(value, `"Request"`) || word.HasPrefix(value, `"RequestResponse"`)
	case "auditID":
		a.id = true
	case "stage":
		a.stage = true
	}
}

func (a *auditSigns) enough() bool {
	if a.id {
		return a.apiVersion || a.level || a.stage
	}
	return a.kind && a.apiVersion
}

// AuditTextMark stands between the time and the pairs of a legacy audit line.
const AuditTextMark = " AUDIT:"

// isAuditText reports whether b, which starts with a date, goes on as a legacy audit
// line does.
func isAuditText(b []byte) bool {
	const clock = len("2025-03-07T09:15:02")
	if len(b) <= clock {
		return false
	}
	end := word.Index(b[:min(len(b), 40)], clock, ' ')
	return word.HasPrefix(b[end:], AuditTextMark+" id=")
}
