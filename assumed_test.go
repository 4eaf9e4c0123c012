package kubelog_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
)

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
