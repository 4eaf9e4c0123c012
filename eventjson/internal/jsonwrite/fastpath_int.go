package jsonwrite

import (
	"encoding/binary"
	"math/bits"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/word"
)

const zeros = word.Ones * '0'

// Int writes n. Most numbers are nanoseconds, so it makes eight digits at a time. That saves
// 8% of the instructions of printing etcd's log.
func (w *Writer) Int(n int64) {
	u, out := uint64(n), w.room()
	switch {
	case u >= 1e16, w.end >= flushSize, fastpath.Disabled:
		w.slowInt(n)
	case u < 10:
		w.put('0'+byte(u), ',')
	case u < 1e8:
		size := putShort(out, eightDigits(u))
		out[size] = ','
		w.advance(size + 1)
	default:
		high := u / 1e8
		out[0] = '0' + byte(high)
		size := 1
		if high >= 10 {
			size = putShort(out, eightDigits(high))
		}
		binary.LittleEndian.PutUint64(out[size:size+8], eightDigits(u-high*1e8)+zeros)
		out[size+8] = ','
		w.advance(size + 9)
	}
}

// putShort stores digits, which are not all 0, without the zeros at their start. It returns how many that leaves.
func putShort(out *[roomSize]byte, digits uint64) int {
	unused := bits.TrailingZeros64(digits) & 56
	binary.LittleEndian.PutUint64(out[:], (digits+zeros)>>unused)
	return 8 - unused>>3
}

// eightDigits returns the digits of n, which is less than 1e8, one to a byte with
// the first in the lowest. Each step halves all parts at once.
func eightDigits(n uint64) uint64 {
	high := n * 109951163 >> 40 // n/10000
	x := high | (n-high*10000)<<32
	hundreds := x * 10486 >> 20 & 0x7f_0000_007f
	x = hundreds | (x-hundreds*100)<<16
	tens := x * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (x-tens*10)<<8
}
