package kubelog_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog"
)

func ExampleInnermostError() {
	err := `rpc error: code = NotFound desc = failed to pull image "web:1": failed to resolve reference "web:1": web:1: not found`
	fmt.Println(kubelog.InnermostError([]byte(err)))
	// Output: web:1: not found
}

func TestInnermostError(t *testing.T) {
	// Each result starts at the «, and ends at any ».
	for _, marked := range []string{
		"«",
		"«EOF",
		`failed to create task: runc create failed: unable to start process: «exec: "a": not in $PATH`,
		`failed to set up "a: b": «plugin type="bridge" failed (add): no IP`,
		`rpc error: code = Unknown desc = «failed to pull image "a": context deadline exceeded`,
		`rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing: «dial unix /a.sock: connect: connection refused»"`,
		`pods "a" is forbidden: «exceeded quota: compute`,
		"«failed to mount: »",
	} {
		_, want, _ := strings.Cut(marked, "«")
		want, _, _ = strings.Cut(want, "»")
		text := []byte(strings.NewReplacer("«", "", "»", "").Replace(marked))
		assert.Equal(t, strings.TrimSpace(want), string(kubelog.InnermostError(text)))
		assert.Zero(t, testing.AllocsPerRun(1, func() { kubelog.InnermostError(text) }))
	}
}
