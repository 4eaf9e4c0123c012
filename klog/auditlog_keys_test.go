package klog

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

// A key is found by its place in the table, and in a clone by its name.
func TestEachAuditKeyIsFound(t *testing.T) {
	for key := keyLevel; key < keyLatency; key++ {
		for _, name := range []kubelog.Text{auditKeyTexts[key], bytes.Clone(auditKeyTexts[key])} {
			var v auditValues
			v.find(kubelog.Fields{{Key: name, Value: kubelog.StringValue(name)}, {}})
			assert.Equal(t, auditKeyNames[key], v.get(key).String())
		}
	}
}
