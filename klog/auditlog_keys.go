package klog

import (
	"math"
	"slices"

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
	keyDecision
	keyDecisionReason

	auditKeys = 32 // a power of two, so that a mask can stand for a bounds check
)

const latencyPrefix = "apiserver.latency.k8s.io/"

var auditKeyNames = [...]string{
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
	keyDecision:           "authorization.k8s.io/decision",
	keyDecisionReason:     "authorization.k8s.io/reason",
}

const _ = uint(auditKeys - len(auditKeyNames)) // compiles only while all keys fit

// auditKeyOf returns the key with that name, or keyOther.
func auditKeyOf(name []byte) auditKey {
	return auditKey(max(slices.Index(auditKeyNames[:], simd.StringOf(name)), int(keyOther)))
}

// auditValues finds the values among an event's fields by their key.
type auditValues struct {
	fields kubelog.Fields
	// positions has, for each key, the position of its last field, counted from 1, or else 0.
	// For an annotation, an auditCursor may leave 0 or an earlier position.
	positions [auditKeys]uint16
}

// find notes where each key is among fields.
func (v *auditValues) find(fields kubelog.Fields) {
	fields = fields[:min(len(fields), math.MaxUint16)]
	*v = auditValues{fields: fields}
	for i := range fields {
		v.positions[auditKeyOf(fields[i].Key)] = uint16(i + 1)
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
