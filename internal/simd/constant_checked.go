//go:build !(amd64 || arm64) || race

package simd

// These versions panic if the constant has a length that those in constant.go would get wrong.

// HasAt reports whether b[i:] starts with s, which has 8 to 16 bytes.
func HasAt(b []byte, i int, s string) bool { return hasAt(b, i, s, 8) }

// HasLongAt is HasAt for an s of 16 to 32 bytes.
func HasLongAt(b []byte, i int, s string) bool { return hasAt(b, i, s, 16) }

// Is reports whether b is s, which has 8 to 16 bytes.
func Is(b []byte, s string) bool { return HasAt(b, 0, s) && len(b) == len(s) }

// IsLong is Is for an s of 16 to 32 bytes.
func IsLong(b []byte, s string) bool { return HasLongAt(b, 0, s) && len(b) == len(s) }

func hasAt(b []byte, i int, s string, least int) bool {
	if len(s) < least || len(s) > 2*least {
		panic("simd: cannot compare " + s)
	}
	return i+len(s) <= len(b) && string(b[i:i+len(s)]) == s
}
