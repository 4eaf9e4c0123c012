package pathname

import (
	"cmp"
	"fmt"
	"io/fs"
)

// Error puts a file's name on an error. It returns nil for nil.
func Error(name string, err error) error {
	if err == nil {
		return nil
	}
	if path, ok := err.(*fs.PathError); ok && path.Path == name {
		err = path.Err
	}
	return fmt.Errorf("%s: %w", cmp.Or(name, "standard input"), err)
}
