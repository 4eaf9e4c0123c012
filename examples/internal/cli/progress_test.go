package cli

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestOnlyLongWorkShowsProgressAndThenErasesIt(t *testing.T) {
	for work, want := range map[time.Duration]string{
		100 * time.Millisecond: "",
		650 * time.Millisecond: "\rreading |\rreading /\r         \r",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out bytes.Buffer
			done := make(chan struct{})
			time.AfterFunc(work, func() { close(done) })
			New("test", "", nil, nil, &out).drawProgress(done)
			assert.Equal(t, want, out.String())
		})
	}
}

func TestProgressLine(t *testing.T) {
	assert.Equal(t, "reading  0% [                              ]", progressLine(0, 200, 0))
	assert.Equal(t, "reading 50% [===============               ]", progressLine(100, 200, 0))
	assert.Equal(t, "reading 99% [============================= ]", progressLine(300, 200, 0))
	assert.Equal(t, "reading -", progressLine(300, 0, 6))
}
