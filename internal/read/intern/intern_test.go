package intern_test

import (
	"strconv"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog/internal/read/intern"
)

func TestSharedTableServesSeveralGoroutinesAndRecoversFromAFlood(t *testing.T) {
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for i := range 5 * intern.MaxNames {
				name := strconv.Itoa(i)
				assert.Equal(t, name, intern.String([]byte(name)))
			}
		})
	}
	group.Wait()
	name := []byte("leases")
	assert.Same(t, unsafe.StringData(intern.String(name)), unsafe.StringData(intern.String(name)))
}

func TestTableKeepsOnlySoMuch(t *testing.T) {
	var table intern.Table
	address := func(name string) *byte {
		s := table.String([]byte(name))
		assert.Equal(t, name, s)
		return unsafe.StringData(s)
	}
	first, long := address("node-a"), strings.Repeat("x", intern.MaxLen+1)
	assert.Equal(t, first, address("node-a"))
	assert.NotSame(t, address(long), address(long))
	for i := range intern.MaxNames {
		address(strconv.Itoa(i))
	}
	assert.NotSame(t, first, address("node-a"))
}
