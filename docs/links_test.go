package docs

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	localLink   = regexp.MustCompile(`\]\(([^:#)\s]*)#?([^:)\s]*)\)`)
	code        = regexp.MustCompile("(?s)```.*?```|`[^`]*`")
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

// anchorsOf returns the anchors that GitHub gives the headings of a page.
func anchorsOf(page string) (anchors []string) {
	for _, m := range heading.FindAllStringSubmatch(page, -1) {
		anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkOfTheManualLeadsSomewhere(t *testing.T) {
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*/README.md"} {
		pages, _ := filepath.Glob(pattern)
		require.NotEmpty(t, pages)
		for _, page := range pages {
			for _, m := range localLink.FindAllStringSubmatch(code.ReplaceAllString(readText(t, page), "code"), -1) {
				target, anchor := filepath.Join(filepath.Dir(page), m[1]), m[2]
				if m[1] == "" {
					target = page
				}
				found, _ := filepath.Glob(target)
				require.NotEmpty(t, found, "%s links to %s", page, target)
				if anchor != "" {
					assert.Contains(t, anchorsOf(readText(t, target)), anchor, "%s links to %s", page, target)
				}
			}
		}
	}
}
