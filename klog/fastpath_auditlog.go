package klog

import (
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/word"
	"github.com/kubelog/kubelog/internal/simd"
)

// read is the fast path of auditReader, for an event that is as the apiserver wrote
// it. It puts the fields into s and c.auditValues, and reports whether it could.
//
// Since it knows which key comes next, it compares that as a constant and goes straight to
// the next mark. With it, reading an Audit takes a third of the instructions.
func (c *auditCursor) read(s *decode.Scratch, record []byte) bool {
	if fastpath.Disabled || !word.HasSuffix(record, "}") {
		return false
	}
	s.Reset()
	s.Fields = slices.Grow(s.Fields, auditKeys)
	s.Buf = append(s.Buf, allAuditKeyNames...)
	c.scratch = s
	c.text = simd.ViewOf(record)
	c.record = record[:len(record)-1]
	c.marks = s.Mark(c.record)
	c.at = len("{")
	c.names = simd.ViewOf(s.Buf)
	c.room = (*[auditKeys]kubelog.Field)(s.Fields[:auditKeys])
	if sniff.IsAudit(c.record) && word.HasPrefix(c.record[sniff.AuditLen:], `v1",`) { // an item of an EventList has none
		c.at = sniff.AuditLen + len(`v1",`)
	}

	c.addRequest()
	c.addClient()
	if c.skipLong(`,"objectRef":{"resource":"`) {
		c.addObjectRef()
	}
	if c.skipLong(`,"responseStatus":{"metadata":{}`) {
		c.addStatus()
	}
	if c.skipLong(`,"requestObject":`) {
		c.skipBody()
	}
	if c.skipLong(`,"responseObject":`) {
		c.skipBody()
	}
	if c.skipLong(`,"requestReceivedTimestamp":"`) {
		c.addString(keyStart)
	}
	if c.skipLong(`,"stageTimestamp":"`) {
		c.addString(keyEnd)
	}
	s.Fields = s.Fields[:c.added]
	usual := c.at == len(c.record)
	if c.skip(`,"annotations":{`) {
		usual = c.addAnnotations()
	}
	c.fields = s.Fields
	return usual
}

func (c *auditCursor) addRequest() {
	if !c.skip(`"level":"`) {
		c.giveUp()
		return
	}
	c.addString(keyLevel)
	if c.skip(`,"auditID":"`) {
		c.addString(keyAuditID)
	}
	if c.skip(`,"stage":"`) {
		c.addString(keyStage)
	}
	if c.skip(`,"requestURI":"`) {
		c.addString(keyRequestURI)
	}
	if c.skip(`,"verb":"`) {
		c.addString(keyVerb)
	}
}

func (c *auditCursor) addClient() {
	if c.skipLong(`,"user":{"username":"`) {
		c.addUser()
	} else {
		c.skip(`,"user":{}`)
	}
	if c.skipLong(`,"impersonatedUser":{"username":`) {
		c.addImpersonatedUser()
	}
	if c.skip(`,"sourceIPs":`) {
		c.addJSON(keySourceIPs, c.afterList(c.at))
	}
	if c.skip(`,"userAgent":"`) {
		c.addString(keyUserAgent)
	}
}

func (c *auditCursor) addUser() {
	c.addString(keyUsername)
	if c.skip(`,"uid":"`) {
		c.addString(keyUID)
	}
	if c.skip(`,"groups":`) {
		c.addJSON(keyGroups, c.afterList(c.at))
	}
	if c.skip(`,"extra":`) {
		c.addJSON(keyExtra, c.afterObject())
	}
	c.closeObject()
}

func (c *auditCursor) addImpersonatedUser() {
	if !c.skipByte('"') {
		c.giveUp()
		return
	}
	c.addString(keyImpersonatedName)
	if c.skip(`,"groups":`) {
		c.addJSON(keyImpersonatedGroups, c.afterList(c.at))
	}
	c.closeObject()
}

func (c *auditCursor) addObjectRef() {
	c.addString(keyResource)
	if c.skip(`,"namespace":"`) {
		c.addString(keyNamespace)
	}
	if c.skip(`,"name":"`) {
		c.addString(keyName)
	}
	if c.skip(`,"uid":"`) {
		c.addString(keyObjectUID)
	}
	if c.skip(`,"apiGroup":"`) {
		c.addString(keyAPIGroup)
	}
	if c.skip(`,"apiVersion":"`) {
		c.addString(keyAPIVersion)
	}
	if c.skipLong(`,"resourceVersion":"`) {
		c.addString(keyResourceVersion)
	}
	if c.skip(`,"subresource":"`) {
		c.addString(keySubresource)
	}
	c.closeObject()
}

func (c *auditCursor) addStatus() {
	if c.skip(`,"status":"`) {
		c.addString(keyStatus)
	}
	if c.skip(`,"message":"`) {
		c.addString(keyMessage)
	}
	if c.skip(`,"reason":"`) {
		c.addString(keyReason)
	}
	if c.skip(`,"details":`) {
		c.addJSON(keyDetails, c.afterObject())
	}
	if !c.skip(`,"code":`) || c.at+3 > len(c.record) || httpStatus(c.text.Slice(c.at, 3)) < 100 {
		c.giveUp()
		return
	}
	c.addJSON(keyCode, c.at+3)
	c.closeObject()
}

// addAnnotations adds the annotations that are the rest of the record, and reports whether
// auditReader would keep each under its own key.
func (c *auditCursor) addAnnotations() bool {
	if c.skipLong(`"authorization.k8s.io/decision":`) {
		c.addAuthorization()
		c.scratch.Fields = c.scratch.Fields[:c.added]
		if more := c.skipByte(','); !more {
			c.closeObject()
			return c.at == len(c.record)
		}
	}
	if !c.scratch.AddCompact(c.record, c.marks, c.at) {
		return false
	}
	for _, f := range c.scratch.Fields[c.added:] {
		if isPatch(f.Key) || !isAnnotationKey(f.Key) {
			return false
		}
	}
	return true
}

// addAuthorization adds the two annotations that nearly every event starts with.
func (c *auditCursor) addAuthorization() {
	if !c.skipByte('"') {
		c.giveUp()
		return
	}
	c.addString(keyDecision)
	if c.skipLong(`,"authorization.k8s.io/reason":"`) {
		c.addString(keyDecisionReason)
	}
}
