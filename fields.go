package kubelog

import "bytes"

// A Field is a key and its value.
type Field struct {
	_     struct{}
	Key   Text
	Value Value
}

// String returns "key=value", with nothing quoted.
func (f Field) String() string { return string(f.Key) + "=" + f.Value.String() }

// Fields holds a record's pairs in the order written. A key can repeat.
type Fields []Field

// Get returns the value of the last field with that key. If there is none, it
// returns the zero Value, whose conversions all report false.
func (f Fields) Get(key string) Value {
	for i := len(f) - 1; i >= 0; i-- {
		if string(f[i].Key) == key {
			return f[i].Value
		}
	}
	return Value{}
}

// Clone returns a copy of f that shares no memory with it.
func (f Fields) Clone() Fields {
	if len(f) == 0 {
		return nil
	}
	c := make(Fields, len(f))
	for i := range f {
		c[i] = Field{Key: bytes.Clone(f[i].Key), Value: Value{bytes.Clone(f[i].Value.text), f[i].Value.kind}}
	}
	return c
}
