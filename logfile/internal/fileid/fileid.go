// Package fileid knows a file on disk under any of its names, hard links too.
package fileid

import (
	"io/fs"
	"os"
	"slices"
)

// A Map has a value for each of some files or folders. The zero value is empty.
type Map[V any] struct {
	buckets map[uint64][]entry[V]
}

type entry[V any] struct {
	info  fs.FileInfo
	value V
}

// Get returns the value of the file that info describes, and whether there is one.
func (m *Map[V]) Get(info fs.FileInfo) (value V, ok bool) {
	for _, e := range m.buckets[bucketOf(info)] {
		if os.SameFile(e.info, info) {
			return e.value, true
		}
	}
	return value, false
}

// Add gives a value to a file that has none, and reports whether that was so.
func (m *Map[V]) Add(info fs.FileInfo, value V) (added bool) {
	if _, ok := m.Get(info); ok {
		return false
	}
	if m.buckets == nil {
		m.buckets = map[uint64][]entry[V]{}
	}
	m.buckets[bucketOf(info)] = append(m.buckets[bucketOf(info)], entry[V]{info, value})
	return true
}

// Delete forgets a file.
func (m *Map[V]) Delete(info fs.FileInfo) {
	bucket := bucketOf(info)
	m.buckets[bucket] = slices.DeleteFunc(m.buckets[bucket], func(e entry[V]) bool { return os.SameFile(e.info, info) })
	if len(m.buckets[bucket]) == 0 {
		delete(m.buckets, bucket)
	}
}
