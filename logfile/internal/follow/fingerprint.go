package follow

import (
	"bytes"
	"hash/crc64"
	"io"
	"math/bits"
	"slices"
	"sync"
)

// A sample tells whether other content has the same bytes at one place.
type sample struct {
	Offset int64  `json:"offset"`
	Size   int    `json:"size"`
	Sum    uint64 `json:"crc64,string"`
}

const sampleSize = 1 << 10

var sampleTable = sync.OnceValue(func() *crc64.Table { return crc64.MakeTable(crc64.ECMA) })

func sampleOf(b []byte, offset int64) sample {
	return sample{offset, len(b), crc64.Checksum(b, sampleTable())}
}

func (s sample) valid() bool { return s.Offset >= 0 && s.Size >= 0 && s.Size <= sampleSize }
func (s sample) end() int64  { return s.Offset + int64(s.Size) }

// isIn reports whether content has the bytes that s stands for. What cannot be read matches nothing.
func (s sample) isIn(content io.ReaderAt) bool {
	var buf [sampleSize]byte
	n, _ := content.ReadAt(buf[:s.Size], s.Offset)
	return sampleOf(buf[:n], s.Offset) == s
}

// A fingerprint stands for some content, by samples of its first and its last KiB, and of one
// at each power of two between. So other content that starts alike is told apart by the time
// that it is twice as long as what the two have in common.
type fingerprint struct {
	head, tail sample
	between    []sample // in order, and ending before tail does

	// Short content is compared with start, the first bytes themselves. Those are not stored, so
	// after a restart there is only the sample of the first line, if that ends within the head.
	start     []byte
	firstLine sample
}

// startSize is more than the banners with which different logs start alike.
const startSize = 4 * sampleSize

func (p *fingerprint) setStart(start []byte) {
	head := start[:min(len(start), sampleSize)]
	p.start = start
	p.head = sampleOf(head, 0)
	p.firstLine = sampleOf(head[:bytes.IndexByte(head, '\n')+1], 0)
}

func (p *fingerprint) size() int64 { return max(p.head.end(), p.tail.end()) }

// samples returns all of them, in order.
func (p *fingerprint) samples() []sample {
	return slices.Concat([]sample{p.head}, p.between, []sample{p.tail})
}

// startsLike reports whether the first bytes of p and other agree, as far as both have them.
func (p *fingerprint) startsLike(other *fingerprint) bool {
	return bytes.HasPrefix(p.start, other.start) || bytes.HasPrefix(other.start, p.start)
}

// isIn reports whether content still has both ends of what p was taken of.
func (p *fingerprint) isIn(content io.ReaderAt) bool {
	return p.tail.isIn(content) && p.head.isIn(content)
}

// takeFingerprint reports false if the first size bytes of content changed in the meantime.
func takeFingerprint(content io.ReaderAt, size int64) (p fingerprint, ok bool) {
	var buf [sampleSize]byte
	take := func(offset int64) sample {
		n, _ := content.ReadAt(buf[:min(sampleSize, size-offset)], offset) // a short read shows in the size
		return sampleOf(buf[:n], offset)
	}
	start := make([]byte, min(size, startSize))
	n, _ := content.ReadAt(start, 0)
	p.setStart(start[:n])
	for offset := int64(sampleSize); offset+sampleSize < size; offset *= 2 {
		p.between = append(p.between, take(offset))
	}
	p.tail = take(max(size-sampleSize, 0))
	return p, n == len(start) && p.tail.end() == size && p.isIn(content)
}

// readFingerprint is takeFingerprint for content that can only be read forwards. With an error,
// the fingerprint is that of what came before it.
func readFingerprint(content io.Reader) (p fingerprint, err error) {
	var size int64
	var start, previous, block []byte
	blocks := new([2][sampleSize]byte)
	for i := 0; err == nil; i++ {
		buf := blocks[i%2][:]
		n := 0
		for n < len(buf) && err == nil {
			var more int
			more, err = content.Read(buf[n:])
			n += more
		}
		previous, block = block, buf[:n]
		if size < startSize {
			start = append(start, block...)
		}
		if isPowerOfTwo := bits.OnesCount(uint(i)) == 1; isPowerOfTwo {
			p.between = append(p.between, sampleOf(block, size))
		}
		size += int64(n)
	}
	p.setStart(start)
	last := slices.Concat(previous, block)
	last = last[max(len(last)-sampleSize, 0):]
	p.tail = sampleOf(last, size-int64(len(last)))
	p.between = slices.DeleteFunc(p.between, func(s sample) bool { return s.end() == size })
	if err == io.EOF {
		err = nil
	}
	return p, err
}
