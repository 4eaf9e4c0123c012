// Package intern turns bytes that recur into strings without allocating again.
package intern

// A Table forgets everything when it holds MaxNames, and never keeps a name
// longer than MaxLen.
const (
	MaxNames = 4096
	MaxLen   = 256
)

const recentNames = 128

// A Table remembers strings. The zero value is ready.
type Table struct {
	names map[string]string
	// recent is asked first, as that takes half the instructions of a map.
	recent *[recentNames]string
}

// String returns b as a string.
func (t *Table) String(b []byte) string {
	if len(b) == 0 {
		return ""
	}
	return t.nonEmpty(b)
}

func (t *Table) nonEmpty(b []byte) string {
	if len(b) > MaxLen {
		return string(b)
	}
	if t.names == nil {
		t.names = map[string]string{}
		t.recent = new([recentNames]string)
	}
	recent := &t.recent[uint(len(b)*9+int(b[0])*3+int(b[len(b)/2]))%recentNames]
	if *recent != string(b) {
		*recent = t.fromMap(b)
	}
	return *recent
}

func (t *Table) fromMap(b []byte) string {
	if s, ok := t.names[string(b)]; ok {
		return s
	}
	if len(t.names) == MaxNames {
		clear(t.names)
		clear(t.recent[:])
	}
	s := string(b)
	t.names[s] = s
	return s
}
