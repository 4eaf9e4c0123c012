package klog

import (
	"slices"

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
	auditKeys
)

const latencyPrefix = "apiserver.latency.k8s.io/"

var auditKeyNames = [auditKeys]kubelog.Text{
	keyLevel:              keyText("level"),
	keyAuditID:            keyText("auditID"),
	keyStage:              keyText("stage"),
	keyRequestURI:         keyText("requestURI"),
	keyVerb:               keyText("verb"),
	keyUsername:           keyText("user.username"),
	keyUID:                keyText("user.uid"),
	keyGroups:             keyText("user.groups"),
	keyExtra:              keyText("user.extra"),
	keyImpersonatedName:   keyText("impersonatedUser.username"),
	keyImpersonatedGroups: keyText("impersonatedUser.groups"),
	keySourceIPs:          keyText("sourceIPs"),
	keyUserAgent:          keyText("userAgent"),
	keyResource:           keyText("objectRef.resource"),
	keyNamespace:          keyText("objectRef.namespace"),
	keyName:               keyText("objectRef.name"),
	keyObjectUID:          keyText("objectRef.uid"),
	keyAPIGroup:           keyText("objectRef.apiGroup"),
	keyAPIVersion:         keyText("objectRef.apiVersion"),
	keyResourceVersion:    keyText("objectRef.resourceVersion"),
	keySubresource:        keyText("objectRef.subresource"),
	keyStatus:             keyText("responseStatus.status"),
	keyMessage:            keyText("responseStatus.message"),
	keyReason:             keyText("responseStatus.reason"),
	keyDetails:            keyText("responseStatus.details"),
	keyCode:               keyText("responseStatus.code"),
	keyStart:              keyText("requestReceivedTimestamp"),
	keyEnd:                keyText("stageTimestamp"),
}

func keyText(name string) kubelog.Text { return slices.Clip([]byte(name)) }

// auditKeyByHash has the one key that a name can be.
var auditKeyByHash = func() (keys [256]auditKey) {
	for key, name := range auditKeyNames {
		if name != nil {
			keys[auditKeyHash(name)] = auditKey(key)
		}
	}
	return keys
}()

// auditKeyHash differs for all of auditKeyNames, which a test checks.
func auditKeyHash(name []byte) uint8 {
	return uint8(len(name))*4 + name[len(name)-1] + name[len(name)/2]<<1
}

// auditFields finds the values among an event's fields by their auditKey.
type auditFields struct {
	list kubelog.Fields
	// after has the place after the last field with each key, or 0.
	after [auditKeys]int32
}

// index makes f that of list.
func (f *auditFields) index(list kubelog.Fields) {
	f.list = list
	f.after = [auditKeys]int32{}
	for i := range list {
		name := list[i].Key
		if len(name) == 0 {
			continue
		}
		key := auditKeyByHash[auditKeyHash(name)]
		known := auditKeyNames[key]
		// Unless the event was cloned, the name is the known one itself, which saves a call.
		if len(name) == len(known) && (&name[0] == &known[0] || name.Equal(known)) {
			f.after[key] = int32(i + 1)
		} else if word.HasPrefix(name, "apiserve") && word.HasPrefix(name, latencyPrefix) {
			f.after[keyLatency] = int32(i + 1)
		}
	}
}

func (f *auditFields) has(key auditKey) bool { return f.after[key] != 0 }

// text returns the text of the last field with that key, or nil.
func (f *auditFields) text(key auditKey) kubelog.Text {
	i := int(f.after[key]) - 1
	if uint(i) >= uint(len(f.list)) {
		return nil
	}
	return f.list[i].Value.Text()
}
