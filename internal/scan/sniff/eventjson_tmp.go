package sniff

import "bytes"

// IsEventJSON is temporary.
func IsEventJSON(line []byte) bool {
	return bytes.HasPrefix(line, []byte(`{"source":`)) || bytes.HasPrefix(line, []byte(`{"line":1,`))
}
