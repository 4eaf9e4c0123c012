package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/quote"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// auditTextKeys gives the keys of legacy text the names that they have in JSON.
var auditTextKeys = map[string]auditKey{
	"id":         keyAuditID,
	"ip":         keySourceIPs,
	"method":     keyVerb,
	"user":       keyUsername,
	"groups":     keyGroups,
	"as":         keyImpersonatedName,
	"asgroups":   keyImpersonatedGroups,
	"user-agent": keyUserAgent,
	"namespace":  keyNamespace,
	"uri":        keyRequestURI,
	"response":   keyCode,
}

// decodeAuditText reads what --audit-log-format=legacy writes:
//
//	2025-03-07T09:15:02.12Z AUDIT: id="a7" stage="ResponseComplete" ip="192.0.2.9" method="list" user="ann" ... response="200"
//
// The time is the request's start, at every stage.
func (d *Decoder) decodeAuditText(record []byte, e *kubelog.Event) error {
	s := &d.scratch
	s.Reset()
	mark := bytes.Index(record, []byte(sniff.AuditTextMark))
	s.Add(ownName(s, keyStart), kubelog.StringValue(record[:mark]))
	err := addAuditPairs(s, record, mark+len(sniff.AuditTextMark))
	var v auditValues
	v.find(s.Fields)
	d.setAuditEvent(e, &v)
	if e.Time.IsZero() {
		return decode.Damage("impossible time", 0)
	}
	return err
}

// addAuditPairs adds the pairs from record[at] on. The last must be the response.
func addAuditPairs(s *decode.Scratch, record []byte, at int) error {
	answered := false
	for rest := word.SkipSpaces(record[at:]); len(rest) > 0 || !answered; {
		at = len(record) - len(rest)
		size := keyBytes.Span(rest)
		if size == 0 || !word.HasPrefix(rest[size:], `="`) {
			return decode.Damage("pair is cut off", at)
		}
		text, n, problem := quote.Read(rest[size+1:], &s.Buf)
		if problem != "" {
			return decode.Damage(problem, at)
		}
		key := rest[:size]
		rest = word.SkipSpaces(rest[size+1+n:])
		answered = answered || string(key) == "response"
		if isAbsent(text) {
			continue
		}
		v := kubelog.StringValue(text)
		if string(key) == "response" && jsonscan.Scalar(text) > 0 {
			v = decode.Bare(text)
		}
		if known, ok := auditTextKeys[string(key)]; ok {
			key = ownName(s, known)
		}
		if !s.Add(key, v) {
			return decode.ErrFields
		}
	}
	return nil
}

// ownName returns the name of key in the memory of s.
func ownName(s *decode.Scratch, key auditKey) []byte {
	start := len(s.Buf)
	s.Buf = append(s.Buf, auditKeyNames[key]...)
	return s.Buf[start:]
}

// isAbsent reports whether text is what legacy text has for a value that JSON leaves out.
func isAbsent(text []byte) bool {
	switch string(text) {
	case "<none>", "<unknown>", "<deferred>", "<self>", "<lookup>":
		return true
	}
	return false
}
