package page

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubelog/kubelog/examples/internal/cli"
)

// Duration writes d with as many digits as a person takes in: 731ms, 10.9s, 2m34s,
// 3h5m, 6d23h. It starts from whole milliseconds, which is all that the page keeps,
// so that its twin in assets/format.js always writes the same.
func Duration(d time.Duration) string {
	ms := millis(d)
	tenths := (ms + 50) / 100
	seconds := (ms + 500) / 1000
	minutes := seconds / 60
	hours := minutes / 60
	switch {
	case ms < 1000:
		return fmt.Sprintf("%dms", ms)
	case tenths < 600:
		return fmt.Sprintf("%d.%ds", tenths/10, tenths%10)
	case minutes < 60:
		return fmt.Sprintf("%dm%ds", minutes, seconds%60)
	case hours < 48:
		return fmt.Sprintf("%dh%dm", hours, minutes%60)
	}
	return fmt.Sprintf("%dd%dh", hours/24, hours%24)
}

// millis cuts d to whole milliseconds. A damaged log can give a negative duration.
func millis(d time.Duration) int64 { return max(d.Milliseconds(), 0) }

// Thousands writes a count with commas.
func Thousands[N int | int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// printable spells out the controls and bidi overrides in s, but for its newlines
// and tabs.
func printable(s string) string { return cli.Printable(s, '\n', '\t') }

// A text is a string that is made printable on its way into JSON.
type text string

func (t text) MarshalText() ([]byte, error) { return []byte(printable(string(t))), nil }

// longID matches a pod's UID or a container's id, and captures its start.
var longID = regexp.MustCompile(`([0-9a-f]{6})[0-9a-f-]{24,}`)

// ShortPath shortens the ids in a path. If it is still too long for a line of a phone,
// it keeps the file and the longest of the last few folders, which in a bundle is the
// one that is named for the pod.
func ShortPath(path string) string {
	const room, near = 56, 4
	path = longID.ReplaceAllString(path, "$1…")
	names := strings.FieldsFunc(path, func(r rune) bool { return r == '/' || r == '\\' })
	if len(path) <= room || len(names) <= 2 {
		return path
	}
	file := len(names) - 1
	folder := slices.MaxFunc(names[max(file-near, 0):file], func(a, b string) int { return len(a) - len(b) })
	short := folder + "/…/" + names[file]
	if folder == names[file-1] {
		short = folder + "/" + names[file]
	}
	if folder != names[0] {
		short = "…/" + short
	}
	return short
}
