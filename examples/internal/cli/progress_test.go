package cli

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cheggaaa/pb/v3"
	"github.com/stretchr/testify/assert"
)

func TestOnlyLongWorkShowsProgress(t *testing.T) {
	for work, want := range map[time.Duration]string{
		100 * time.Millisecond: "",
		650 * time.Millisecond: "reading |reading /",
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

func TestProgressBar(t *testing.T) {
	bar := pb.New(200).SetTemplateString(progressBar).SetWidth(24).SetCurrent(100)
	assert.Equal(t, "reading 50% [=====     ]", bar.String())
}
