package klog

import (
	"math"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
)

// An auditKey is the key of one of the fields that an audit event usually has. They
// are in the order in which the apiserver writes them.
type auditKey uint8

const (
	keyOther auditKey = iota
	keyLevel
	keyAuditID
	keyStage
	keyRequestURI
	keyVerb
	keyUsername
	keyUID
	keyGroups
	keyExtra
	keyImpersonatedName
	keyImpersonatedGroups
	keySourceIPs
	keyUserAgent
	keyResource
	keyNamespace
	keyName
	keyObjectUID
	keyAPIGroup
	keyAPIVersion
	keyResourceVersion
	keySubresource
	keyStatus
	keyMessage
	keyReason
	keyDetails
	keyCode
	keyStart
	keyEnd
	keyLatency // any that may start with latencyPrefix

	auditKeys = 32 // a power of two, so that a mask can stand for a bounds check
)

const latencyPrefix = "apiserver.latency.k8s.io/"

var auditKeyNames = [keyLatency]string{
	keyLevel:              "level",
	keyAuditID:            "auditID",
	keyStage:              "stage",
	keyRequestURI:         "requestURI",
	keyVerb:               "verb",
	keyUsername:           "user.username",
	keyUID:                "user.uid",
	keyGroups:             "user.groups",
	keyExtra:              "user.extra",
	keyImpersonatedName:   "impersonatedUser.username",
	keyImpersonatedGroups: "impersonatedUser.groups",
	keySourceIPs:          "sourceIPs",
	keyUserAgent:          "userAgent",
	keyResource:           "objectRef.resource",
	keyNamespace:          "objectRef.namespace",
	keyName:               "objectRef.name",
	keyObjectUID:          "objectRef.uid",
	keyAPIGroup:           "objectRef.apiGroup",
	keyAPIVersion:         "objectRef.apiVersion",
	keyResourceVersion:    "objectRef.resourceVersion",
	keySubresource:        "objectRef.subresource",
	keyStatus:             "responseStatus.status",
	keyMessage:            "responseStatus.message",
	keyReason:             "responseStatus.reason",
	keyDetails:            "responseStatus.details",
	keyCode:               "responseStatus.code",
	keyStart:              "requestReceivedTimestamp",
	keyEnd:                "stageTimestamp",
}

// A namePrint is the length of a name and three words of it, which is all of up to 24 bytes.
// Comparing those takes no call, and reads an Audit 7% faster than a switch on the name.
type namePrint struct {
	size                int
	first, middle, last uint64
	key                 auditKey
}

// printSlot differs for all of auditKeyNames. Any factor will do that passes the test of that.
func printSlot(first, last uint64, size int) uint8 {
	return uint8((first + 2*last + uint64(size)) * 0x63ca828dd5f4b3b3 >> 56)
}

// auditKeyPrints has those of the names of 8 bytes or more.
var auditKeyPrints = func() (prints [256]*namePrint) {
	none := new(namePrint)
	for slot := range prints {
		prints[slot] = none
	}
	for key, name := range auditKeyNames {
		if text, size := simd.ViewOfString(name), len(name); size >= 8 {
			p := &namePrint{size, text.Word(0), text.Word(size>>1 - 4), text.Word(size - 8), auditKey(key)}
			prints[printSlot(p.first, p.last, size)] = p
		}
	}
	return prints
}()

// auditValues finds the values among an event's fields by their key.
type auditValues struct {
	fields kubelog.Fields
	// positions has that of the last field with each key, counted from 1, or 0.
	positions [auditKeys]uint16
}

// find makes v those of fields.
func (v *auditValues) find(fields kubelog.Fields) {
	fields = fields[:min(len(fields), math.MaxUint16)]
	*v = auditValues{fields: fields}
	for i := range fields {
		text, size := simd.ViewOf(fields[i].Key), len(fields[i].Key)
		if size < 8 {
			v.positions[shortAuditKey(fields[i].Key)] = uint16(i + 1)
			continue
		}
		first, last := text.Word(0), text.Word(size-8)
		switch p := auditKeyPrints[printSlot(first, last, size)]; {
		case p.first == first && p.last == last && p.size == size && p.middle == text.Word(size>>1-4):
			v.positions[p.key%auditKeys] = uint16(i + 1)
		case string(text.Slice(0, 8)) == latencyPrefix[:8]:
			v.positions[keyLatency] = uint16(i + 1)
		}
	}
}

func shortAuditKey(name []byte) auditKey {
	switch string(name) {
	case "level":
		return keyLevel
	case "auditID":
		return keyAuditID
	case "stage":
		return keyStage
	case "verb":
		return keyVerb
	}
	return keyOther
}

func (v *auditValues) has(key auditKey) bool { return v.positions[key] != 0 }

// get returns the value of the last field with that key, which may be missing.
func (v *auditValues) get(key auditKey) *kubelog.Value {
	if i := uint(v.positions[key]) - 1; i < uint(len(v.fields)) {
		return &v.fields[i].Value
	}
	return &missingValue
}

var missingValue kubelog.Value
