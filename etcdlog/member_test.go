package etcdlog_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/etcdlog"
)

const (
	memberA etcdlog.MemberID = 0xa1b2c3d4e5f60718
	memberB etcdlog.MemberID = 0xb7e1f00d42c9a35
	memberC etcdlog.MemberID = 0x3c5d7e9f10213243
)

// withIDs replaces $A, $B and $C in a line by the members' ids.
var withIDs = strings.NewReplacer("$A", "a1b2c3d4e5f60718", "$B", "b7e1f00d42c9a35", "$C", "3c5d7e9f10213243").Replace

func TestMemberID(t *testing.T) {
	require.Equal(t, "b7e1f00d42c9a35", memberB.String())

	encoded, err := json.Marshal(map[etcdlog.MemberID]etcdlog.MemberID{memberA: memberB})
	require.NoError(t, err)
	require.JSONEq(t, withIDs(`{"$A":"$B"}`), string(encoded))
	var decoded map[etcdlog.MemberID]etcdlog.MemberID
	require.NoError(t, json.Unmarshal(encoded, &decoded))
	require.Equal(t, map[etcdlog.MemberID]etcdlog.MemberID{memberA: memberB}, decoded)

	require.ErrorContains(t, new(etcdlog.MemberID).UnmarshalText([]byte("cp-1")), `bad member id "cp-1"`)
}
