package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"regexp"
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

// WriteFile writes p to path, unless [CheckReplaceable] objects.
func WriteFile(path string, p *Page) error {
	if err := CheckReplaceable(path); err != nil {
		return err
	}
	var html bytes.Buffer
	if err := Write(&html, p); err != nil {
		return err
	}
	return os.WriteFile(path, html.Bytes(), 0o666)
}
