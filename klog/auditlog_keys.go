package klog

import (
	"math"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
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

const longestAuditKey = len("impersonatedUser.username")

// auditKeyTable has each name at the start of a row of its own. The Decoder's fields point
// into it, so the place of such a name tells its key, for less than half of what a hash costs.
var auditKeyTable = func() (table [auditKeys * auditKeyRow]byte) {
	for key, name := range auditKeyNames {
		copy(table[key*auditKeyRow:], name)
	}
	return table
}()

const auditKeyRow = 32

// auditKeyTexts has each name as the Key of a Field.
var auditKeyTexts = func() (texts [auditKeys]kubelog.Text) {
	for key, name := range auditKeyNames {
		texts[key] = auditKeyTable[key*auditKeyRow:][:len(name):len(name)]
	}
	return texts
}()

var auditKeyByName = func() map[string]auditKey {
	keys := map[string]auditKey{}
	for key, name := range auditKeyNames {
		keys[name] = auditKey(key)
	}
	return keys
}()

func auditKeyOf(name []byte) auditKey {
	switch {
	case len(name) <= longestAuditKey:
		return auditKeyByName[string(name)]
	case name[1] == 'p' && word.HasPrefix(name, latencyPrefix):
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
	for i := 0; i < len(v.fields); i++ {
		i = v.findByPlace(i)
		if i < len(v.fields) {
			v.positions[auditKeyOf(v.fields[i].Key)] = uint16(i + 1)
		}
	}
}

// findByPlace is the fast path of find. It takes the fields from i on whose keys lie in
// auditKeyTable, and returns where it stopped.
func (v *auditValues) findByPlace(i int) int {
	if fastpath.Disabled {
		return i
	}
	for fields := v.fields; uint(i) < uint(len(fields)); {
		at := simd.OffsetIn(auditKeyTable[:], fields[i].Key)
		if at >= uintptr(len(auditKeyTable)) {
			break
		}
		i++
		v.positions[at/auditKeyRow] = uint16(i)
	}
	return i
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
