package cli

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode"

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
// controls, escape sequences and the marks that reverse text. It leaves those in except.
func Printable(s string, except ...rune) string {
	var b strings.Builder
	for _, r := range s { // a byte that is not UTF-8 becomes U+FFFD
		if unicode.IsGraphic(r) || slices.Contains(except, r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
