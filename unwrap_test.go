package kubelog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/k3slog"
)

func TestTimeUnderABareRecordIsText(t *testing.T) {
	const log = "E0307 09:15:02.000431       1 a.go:1] \"Hook failed\" code=2\n2024-03-07T09:15:02Z no such file\nexit status 2\n"
	r := k3slog.NewReader(strings.NewReader(log), nil)
	require.True(t, r.Scan())
	require.Equal(t, "Hook failed\n2024-03-07T09:15:02Z no such file\nexit status 2", r.Event().Message.String())
	require.Equal(t, "[code=2]", fmt.Sprint(r.Event().Fields))
	require.False(t, r.Scan())
}
