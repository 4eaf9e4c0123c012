package main

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"time"
)

// A clock writes times as time.RFC3339Nano does, in quotes. Neighbours in a log mostly
// share their day, so it formats each date once.
type clock struct {
	from, to      int64 // in Unix seconds: the part of a day that has one offset
	midnight      int64 // by that offset
	zone          *time.Location
	before, after []byte // `"2025-03-07T` and `+01:00",`
	buf           [48]byte
}

func (c *clock) setDay(t time.Time) {
	hour, minute, second := t.Clock()
	c.midnight = t.Unix() - int64(hour*3600+minute*60+second)
	c.from = c.midnight
	c.to = c.midnight + 24*3600
	c.zone = t.Location()
	start, end := t.ZoneBounds()
	if !start.IsZero() {
		c.from = max(c.from, start.Unix())
	}
	if !end.IsZero() {
		c.to = min(c.to, end.Unix())
	}
	text := append(t.AppendFormat(append(c.buf[:0], '"'), time.RFC3339), '"', ',')
	date := bytes.IndexByte(text, 'T') + 1
	c.before = text[:date]
	c.after = text[date+len("09:15:02"):]
}

func (c *clock) append(dst []byte, t time.Time) []byte {
	unix := t.Unix()
	if unix < c.from || unix >= c.to || t.Location() != c.zone {
		c.setDay(t)
	}
	seconds := uint32(unix - c.midnight)
	pairs := uint64(seconds/3600) | uint64(seconds/60%60)<<24 | uint64(seconds%60)<<48
	tens := pairs * 103 >> 10 & 0x000f_0000_0f00_000f
	const zeros = 0x3030_3a30_303a_3030 // 00:00:00
	dst = binary.LittleEndian.AppendUint64(append(dst, c.before...), zeros+tens+(pairs-tens*10)<<8)
	if ns := uint32(t.Nanosecond()); ns != 0 {
		digits := eightDigits(uint64(ns % 1e8))
		dst = binary.LittleEndian.AppendUint64(append(dst, '.', '0'+byte(ns/1e8)), digits+ones*'0')
		dst = dst[:len(dst)-bits.LeadingZeros64(digits)/8]
	}
	return append(dst, c.after...)
}
