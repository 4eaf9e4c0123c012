package kubelog_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

func TestOriginString(t *testing.T) {
	for want, o := range map[string]kubelog.Origin{
		"":                               {},
		"syslog node-a k3s[812]":         {Source: "syslog", Host: "node-a", Program: "k3s", PID: 812},
		"kube-system/etcd-0/etcd stderr": {Namespace: "kube-system", Pod: "etcd-0", Container: "etcd", Stream: "stderr"},
		"etcd-0/etcd":                    {Pod: "etcd-0", Container: "etcd"},
	} {
		assert.Equal(t, want, fmt.Sprint(o))
	}
}
