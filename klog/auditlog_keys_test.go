package klog

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

func TestEachAuditKeyIsFound(t *testing.T) {
	for key := keyLevel; key < keyLatency; key++ {
		var f auditFields
		name := auditKeyNames[key]
		f.index(kubelog.Fields{{Key: bytes.Clone(name), Value: kubelog.StringValue(name)}, {}})
		assert.Equal(t, name, f.text(key), "auditKeyHash must tell %s from the others", name)
	}
}
