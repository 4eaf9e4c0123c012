package cli

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// Width returns the columns of a terminal, or 0 for anything else.
func Width(stream any) (columns int) {
	if f, ok := stream.(*os.File); ok {
		columns, _, _ = term.GetSize(int(f.Fd()))
	}
	return max(columns, 0)
}

// Printable spells out all in s that a terminal would act on instead of showing:
// controls, escape sequences and the marks that reverse text.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s { // a byte that is not UTF-8 becomes U+FFFD
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// ShowProgress draws a bar for the logs until stop is called, if standard error
// is a terminal and the work turns out to be long.
func (c *Command) ShowProgress() (stop func()) {
	if !IsTerminal(c.Stderr) {
		return func() {}
	}
	stopped := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() { c.drawProgress(stopped) })
	return sync.OnceFunc(func() {
		close(stopped)
		drawing.Wait()
	})
}

func (c *Command) drawProgress(stopped <-chan struct{}) {
	const patience, refresh, spinner = 500 * time.Millisecond, 100 * time.Millisecond, -1
	var bar *progressbar.ProgressBar
	var length int64
	// Errors are dropped: a bar that cannot be drawn is no reason to stop.
	for wait := patience; ; wait = refresh {
		select {
		case <-time.After(wait):
		case <-stopped:
			if bar != nil {
				_ = bar.Clear()
			}
			return
		}
		var done, total int64
		if logs := c.logs.Load(); logs != nil {
			done, total = logs.Progress()
		}
		if total == 0 {
			total = spinner
		} else {
			done = min(done, total-1) // a file can grow, and a full bar would end the line
		}
		if total != length {
			if bar != nil {
				_ = bar.Clear()
			}
			length = total
			bar = progressbar.NewOptions64(total,
				progressbar.OptionSetWriter(c.Stderr),
				progressbar.OptionSetDescription("reading"),
				progressbar.OptionSetPredictTime(false), // it would count from when the bar appeared
				progressbar.OptionSetElapsedTime(false),
				progressbar.OptionSetSpinnerChangeInterval(0),
				progressbar.OptionSetWidth(30))
		}
		_ = bar.Set64(done)
		if done == 0 {
			_ = bar.RenderBlank()
		}
	}
}
