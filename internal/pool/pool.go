// Package pool reuses byte buffers within one goroutine.
//
// Buffers are kept by size, so a workload that repeats finds exactly the
// buffers that it needed before, in whatever order it asks for them.
package pool

import "math/bits"

const (
	smallest = 512
	maxIdle  = 32 << 20 // bytes kept for reuse; the rest goes to the collector
)

// A Pool holds buffers that are not in use. The zero value is ready.
type Pool struct {
	free [bits.UintSize][][]byte // by the logarithm of their capacity
	idle int
}

// Copy returns a copy of b that has room for size bytes.
func (p *Pool) Copy(b []byte, size int) []byte {
	class := bits.Len(uint(max(size, smallest) - 1))
	free := p.free[class]
	if len(free) == 0 {
		return append(make([]byte, 0, 1<<class), b...)
	}
	buf := free[len(free)-1]
	free[len(free)-1] = nil
	p.free[class] = free[:len(free)-1]
	p.idle -= cap(buf)
	return append(buf[:0], b...)
}

// Put takes back what Copy returned. Its bytes stay as they are until the next
// Copy.
func (p *Pool) Put(buf []byte) {
	if p.idle+cap(buf) <= maxIdle {
		class := bits.Len(uint(cap(buf) - 1))
		p.free[class] = append(p.free[class], buf)
		p.idle += cap(buf)
	}
}
