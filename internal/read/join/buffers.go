package join

import "math/bits"

const (
	smallestBuffer = 512
	maxIdleBytes   = 32 << 20 // bytes kept for reuse; the rest goes to the collector
)

// buffers holds the record buffers that are not in use. They are kept by size, so a
// workload that repeats finds exactly those that it needed before, in whatever order it
// asks for them. The zero value is ready.
type buffers struct {
	free [bits.UintSize][][]byte // by the logarithm of their capacity
	idle int
}

// copyOf returns a copy of b that has room for size bytes.
func (p *buffers) copyOf(b []byte, size int) []byte {
	class := bits.Len(uint(max(size, smallestBuffer) - 1))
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

// put takes back what copyOf returned. Its bytes stay as they are until the next
// copyOf.
func (p *buffers) put(buf []byte) {
	if p.idle+cap(buf) <= maxIdleBytes {
		class := bits.Len(uint(cap(buf) - 1))
		p.free[class] = append(p.free[class], buf)
		p.idle += cap(buf)
	}
}
