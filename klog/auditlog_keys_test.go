package klog

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAuditKeyOfKnowsEveryName(t *testing.T) {
	for key, name := range auditKeyNames {
		assert.Equal(t, auditKey(key), auditKeyOf([]byte(name)), name)
	}
}
