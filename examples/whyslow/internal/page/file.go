package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/moby/sys/atomicwriter"
)

// ErrNotAPage is why a file is not replaced.
var ErrNotAPage = errors.New("it exists and is not a page of whyslow's, so it is left as it is")

// opening matches how the pages of every release start.
var opening = regexp.MustCompile(`^<!doctype html>\s+<html lang="en">\s+<head>\s+(<meta [^>]*>\s+)+<title>whyslow: `)

// CheckReplaceable returns an error if writing a page to path would destroy anything
// but an earlier page. A slip such as "-html *.log" must not cost a log.
func CheckReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0 {
		return nil // it stores nothing, and reading it could block
	}
	if !info.Mode().IsRegular() {
		return fmt.Errorf("%s: %w", path, ErrNotAPage)
	}
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	head, err := io.ReadAll(io.LimitReader(f, 1024))
	if err != nil {
		return err
	}
	if len(head) > 0 && !opening.Match(head) { // an empty file is what mktemp makes
		return fmt.Errorf("%s: %w", path, ErrNotAPage)
	}
	return nil
}

// WriteFile writes p to path, unless [CheckReplaceable] objects. If it fails, an earlier page
// is still there.
func WriteFile(path string, p *Page) (err error) {
	if err := CheckReplaceable(path); err != nil {
		return err
	}
	var html bytes.Buffer
	if err := Write(&html, p); err != nil {
		return err
	}
	if _, statErr := os.Lstat(path); errors.Is(statErr, fs.ErrNotExist) {
		defer func() {
			if err != nil {
				os.Remove(path) // it is empty, if it is there at all
			}
		}()
	}
	// This gives a new file its permissions, and respects those of an old one.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() { // such as a pipe
		_, err := html.WriteTo(f)
		return err
	}
	f.Close() // Windows replaces no file that is open
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return atomicwriter.WriteFile(target, html.Bytes(), info.Mode().Perm())
}
