package klog

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

func TestEachAuditKeyIsFound(t *testing.T) {
	for key := keyLevel; int(key) < len(auditKeyNames); key++ {
		name := auditKeyNames[key]
		var v auditValues
		v.find(kubelog.Fields{
			{Key: kubelog.Text(name), Value: kubelog.StringValue([]byte(name))},
			{Key: kubelog.Text(name + "s")}, {Key: kubelog.Text("x" + name[1:])}, {},
		})
		assert.Equal(t, name, v.get(key).String())
	}
}
