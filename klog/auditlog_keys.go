package klog

import (
	"encoding/binary"
	"math"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/simd"
	"github.com/kubelog/kubelog/internal/word"
)

// An auditKey is the key of one of the fields that an audit event usually has.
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

// allAuditKeyNames has the names end to end, and auditKeySpans the place of each in that.
// One copy gives an event all its keys, in memory that no other event shares.
var allAuditKeyNames, auditKeySpans = func() (all string, spans [auditKeys]struct{ start, size uint16 }) {
	for key, name := range auditKeyNames {
		spans[key].start = uint16(len(all))
		spans[key].size = uint16(len(name))
		all += name
	}
	return all, spans
}()

// A namePrint is the length of a name and three words of it, which is all of up to 24 bytes.
// Comparing those takes no call, and reads an Audit 7% faster than a switch on the name.
type namePrint struct {
	size                int
	first, middle, last uint64
}

// slot differs for all of auditKeyNames. Any factor will do that passes the test of that.
func (p namePrint) slot() uint8 {
	return uint8((p.first + 2*p.last + uint64(p.size)) * 0x63ca828dd5f4b3b3 >> 56)
}

func shortPrint(name []byte) namePrint {
	if len(name) < 4 {
		return namePrint{}
	}
	first, last := binary.LittleEndian.Uint32(name), binary.LittleEndian.Uint32(name[len(name)-4:])
	return namePrint{size: len(name), first: uint64(first) | uint64(last)<<32}
}

func longPrint(name []byte) namePrint {
	text, size := simd.ViewOf(name), len(name)
	return namePrint{size, text.Word(0), text.Word(size>>1 - 4), text.Word(size - 8)}
}

var auditKeyBySlot, auditKeyPrints = func() (keys [256]auditKey, prints [auditKeys]namePrint) {
	for key, name := range auditKeyNames {
		prints[key] = shortPrint([]byte(name))
		if len(name) >= 8 {
			prints[key] = longPrint([]byte(name))
		}
		keys[prints[key].slot()] = auditKey(key)
	}
	return keys, prints
}()

// auditPositions has, for each auditKey, the position of an event's last field with that
// key, counted from 1, or 0.
type auditPositions [auditKeys]uint16

// auditValues finds the values among an event's fields by their key.
type auditValues struct {
	fields    kubelog.Fields
	positions auditPositions
}

// find makes v those of fields.
func (v *auditValues) find(fields kubelog.Fields) {
	v.fields = fields[:min(len(fields), math.MaxUint16)]
	v.positions = auditPositions{}
	for i := range v.fields {
		name := fields[i].Key
		var p namePrint
		if len(name) >= 8 {
			p = longPrint(name)
		} else {
			p = shortPrint(name)
		}
		key := auditKeyBySlot[p.slot()] % auditKeys
		switch known := &auditKeyPrints[key]; {
		case p.size == known.size && (p.first^known.first)|(p.middle^known.middle)|(p.last^known.last) == 0:
			v.positions[key] = uint16(i + 1)
		case word.HasPrefix(name, "apiserve"):
			v.positions[keyLatency] = uint16(i + 1)
		}
	}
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
