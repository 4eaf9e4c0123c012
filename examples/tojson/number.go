package main

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

// appendInt is strconv.AppendInt in base 10. It makes eight digits at a time,
// since most numbers here are nanoseconds.
func appendInt(dst []byte, n int64) []byte {
	if uint64(n) < 10 {
		return append(dst, '0'+byte(n))
	}
	if n < 0 || n >= 1e16 {
		return strconv.AppendInt(dst, n, 10)
	}
	if n >= 1e8 {
		return binary.LittleEndian.AppendUint64(appendInt(dst, n/1e8), eightDigits(uint64(n%1e8))+ones*'0')
	}
	digits := eightDigits(uint64(n))
	zeros := min(bits.TrailingZeros64(digits)/8, 7)
	return binary.LittleEndian.AppendUint64(dst, (digits+ones*'0')>>(8*zeros))[:len(dst)+8-zeros]
}

// eightDigits returns the digits of n, which is less than 1e8, one to a byte with
// the first in the lowest. Each step halves all parts at once.
func eightDigits(n uint64) uint64 {
	x := n/10000 | n%10000<<32
	hundreds := x * 10486 >> 20 & 0x7f_0000_007f
	x = hundreds | (x-hundreds*100)<<16
	tens := x * 103 >> 10 & 0x000f_000f_000f_000f
	return tens | (x-tens*10)<<8
}
