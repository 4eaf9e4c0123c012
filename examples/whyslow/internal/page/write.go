package page

import (
	"bufio"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"
	"strings"
)

//go:embed assets
var assets embed.FS

// join returns the assets that match pattern, in the order of their names.
func join(pattern string) string {
	names, _ := fs.Glob(assets, pattern) // the patterns are well-formed
	var all strings.Builder
	for _, name := range names {
		content, _ := assets.ReadFile(name) // what is embedded can be read
		all.Write(content)
	}
	// A browser hashes a script with its line ends as "\n", whatever git made of them.
	return strings.ReplaceAll(all.String(), "\r", "")
}

// Write writes p as a page. Text from p gets into it only through html/template and
// as packed JSON, and the page's policy lets no script run but its own.
func Write(w io.Writer, p *Page) error {
	// The scripts are joined into one, and so share their top-level names.
	script := join("assets/*.js") + "main();\n"
	hash := sha256.Sum256([]byte(script))
	v := view{Page: p, index: newIndex(p), clock: newClock(p), ScriptHash: base64.StdEncoding.EncodeToString(hash[:])}
	packed, err := pack(newData(p, v.index, v.clock), v.index, p.references())
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	if err := v.execute(out, "head"); err != nil {
		return err
	}
	fmt.Fprintf(out, "<style>\n%s</style>\n", join("assets/*.css"))
	if err := v.execute(out, "body"); err != nil {
		return err
	}
	writePart(out, "points", packed.points)
	writePart(out, "objects", packed.objects)
	writePart(out, "details", packed.details)
	fmt.Fprintf(out, "<script type=\"module\">%s</script>\n</body>\n</html>\n", script)
	return out.Flush()
}

// execute makes the whole output of a template printable, so that no field can be
// forgotten.
func (v view) execute(w io.Writer, name string) error {
	var html strings.Builder
	if err := markup().ExecuteTemplate(&html, name, v); err != nil {
		return err
	}
	_, err := io.WriteString(w, printable(strings.ReplaceAll(html.String(), "\r\n", "\n")))
	return err
}

func writePart(w io.Writer, name string, packed []byte) {
	fmt.Fprintf(w, "<script id=\"packed-%s\" type=\"application/gzip\">%s</script>\n", name, base64.StdEncoding.EncodeToString(packed))
}
