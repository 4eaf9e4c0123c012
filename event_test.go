package kubelog_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

// texts returns every view that e holds.
func TestEventReset(t *testing.T) {
	e := kubelog.Event{Line: 7, Message: kubelog.Text("m"), Fields: make(kubelog.Fields, 3), Err: kubelog.ErrTooLong}
	e.Reset()
	assert.Equal(t, kubelog.Event{Fields: kubelog.Fields{}}, e)
	assert.Equal(t, 3, cap(e.Fields))
}

func TestLevelText(t *testing.T) {
	for level, name := range map[kubelog.Level]string{
		0: "unknown", 1: "trace", 5: "debug", 9: "info", 13: "warn", 17: "error", 21: "fatal", 22: "panic", 10: "10", 23: "23", -1: "-1",
	} {
		b, err := level.MarshalText()
		require.NoError(t, err)
		assert.Equal(t, name, string(b))
		var back kubelog.Level
		require.NoError(t, back.UnmarshalText(b))
		assert.Equal(t, level, back)
	}
	for _, name := range []string{"", "loud", "128"} {
		assert.ErrorContains(t, new(kubelog.Level).UnmarshalText([]byte(name)), "unknown level")
	}
}

func TestTextInJSON(t *testing.T) {
	b, err := json.Marshal(kubelog.Text("café"))
	require.NoError(t, err)
	assert.Equal(t, `"café"`, string(b))
	var back kubelog.Text
	require.NoError(t, json.Unmarshal(b, &back))
	clear(b)
	assert.True(t, back.Equal(kubelog.Text("café")))
	assert.True(t, kubelog.Text(nil).Equal(kubelog.Text{}))
}

func TestFieldErrorNamesLineAndField(t *testing.T) {
	assert.EqualError(t, &kubelog.FieldError{Line: 7, Field: "took"}, "line 7: took is missing")
	assert.EqualError(t, &kubelog.FieldError{Line: 7, Field: "took", Text: "soon"}, `line 7: bad took "soon"`)
}

func TestOriginEqual(t *testing.T) {
	a := kubelog.Origin{Source: "s", Host: "h", Program: "p", Stream: "e", Namespace: "n", Pod: "pod", Container: "c", PID: 1}
	b := a
	require.True(t, a.Equal(&b))
	require.False(t, a.Equal(nil))
	require.True(t, (*kubelog.Origin)(nil).Equal(nil))
	b.Pod = strings.Clone(a.Pod)
	require.True(t, a.Equal(&b), "equal, but no copy")
	for i := 1; i < reflect.TypeOf(a).NumField(); i++ {
		b = a
		reflect.ValueOf(&b).Elem().Field(i).SetZero()
		require.False(t, a.Equal(&b), "%v", b)
	}
}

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

func TestAssumedAsJSON(t *testing.T) {
	all := []kubelog.Assumed{0, kubelog.AssumedYear, kubelog.AssumedZone, kubelog.AssumedYear | kubelog.AssumedZone}
	text, err := json.Marshal(all)
	require.NoError(t, err)
	require.JSONEq(t, `["","year","zone","year,zone"]`, string(text))

	var back []kubelog.Assumed
	require.NoError(t, json.Unmarshal(text, &back))
	require.Equal(t, all, back)
	require.ErrorContains(t, json.Unmarshal([]byte(`["month"]`), &back), `"month"`)
}
