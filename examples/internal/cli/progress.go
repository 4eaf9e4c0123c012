package cli

import (
	"sync"
	"time"

	"github.com/cheggaaa/pb/v3"
)

// progressBar has a spinner for as long as the total is not known.
const progressBar = `reading {{if .Total}}{{percent . "%2.0f%%"}} {{bar . "[" "=" "=" " " "]"}}{{else}}{{cycle . "|" "/" "-" "\\"}}{{end}}`

// ShowProgress draws a bar for the logs until stop or Note is called, if standard error
// is a terminal and the work turns out to be long.
func (c *Command) ShowProgress() (stop func()) {
	if IsTerminal(c.Stderr) {
		stopped := make(chan struct{})
		var drawing sync.WaitGroup
		drawing.Go(func() { c.drawProgress(stopped) })
		c.stopProgress = sync.OnceFunc(func() {
			close(stopped)
			drawing.Wait()
		})
	}
	return c.stopProgress
}

func (c *Command) drawProgress(stopped <-chan struct{}) {
	const delay, refresh, maxWidth = 500 * time.Millisecond, 100 * time.Millisecond, 44
	bar := pb.New(0).SetTemplateString(progressBar).SetWriter(c.Stderr).SetRefreshRate(refresh)
	bar.Set(pb.CleanOnFinish, true).SetWidth(Width(c.Stderr) - 1).SetMaxWidth(maxWidth)
	defer bar.Finish()
	for wait := delay; ; wait = refresh {
		select {
		case <-stopped:
			return
		case <-time.After(wait):
		}
		if logs := c.logs.Load(); logs != nil {
			done, total := logs.Progress()
			bar.SetTotal(total).SetCurrent(min(done, total)) // a file can grow
		}
		bar.Start()
	}
}
