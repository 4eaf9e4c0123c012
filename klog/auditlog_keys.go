package klog

import (
	"math"

	"github.com/kubelog/kubelog"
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
	keyLatency // any that starts with latencyPrefix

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

// auditKeyOf is the inverse of auditKeyNames. A switch takes a third of the instructions
// of a map.
func auditKeyOf(name []byte) auditKey {
	switch string(name) {
	case "level":
		return keyLevel
	case "auditID":
		return keyAuditID
	case "stage":
		return keyStage
	case "requestURI":
		return keyRequestURI
	case "verb":
		return keyVerb
	case "user.username":
		return keyUsername
	case "user.uid":
		return keyUID
	case "user.groups":
		return keyGroups
	case "user.extra":
		return keyExtra
	case "impersonatedUser.username":
		return keyImpersonatedName
	case "impersonatedUser.groups":
		return keyImpersonatedGroups
	case "sourceIPs":
		return keySourceIPs
	case "userAgent":
		return keyUserAgent
	case "objectRef.resource":
		return keyResource
	case "objectRef.namespace":
		return keyNamespace
	case "objectRef.name":
		return keyName
	case "objectRef.uid":
		return keyObjectUID
	case "objectRef.apiGroup":
		return keyAPIGroup
	case "objectRef.apiVersion":
		return keyAPIVersion
	case "objectRef.resourceVersion":
		return keyResourceVersion
	case "objectRef.subresource":
		return keySubresource
	case "responseStatus.status":
		return keyStatus
	case "responseStatus.message":
		return keyMessage
	case "responseStatus.reason":
		return keyReason
	case "responseStatus.details":
		return keyDetails
	case "responseStatus.code":
		return keyCode
	case "requestReceivedTimestamp":
		return keyStart
	case "stageTimestamp":
		return keyEnd
	}
	if word.HasPrefix(name, "apiserve") && word.HasPrefix(name, latencyPrefix) {
		return keyLatency
	}
	return keyOther
}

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
		v.positions[auditKeyOf(fields[i].Key)%auditKeys] = uint16(i + 1)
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
