package main

import (
	"bytes"
	"encoding/binary"
	"time"
)

// A clock writes times as time.RFC3339Nano does. Neighbours in a log mostly share
// their minute, so it formats each minute once.
type clock struct {
	from, to      int64 // the minute, in Unix seconds
	zone          *time.Location
	before, after []byte // "2025-03-07T09:15:" and "+01:00"
	buf           [48]byte
}

func (c *clock) append(dst []byte, t time.Time) []byte {
	unix := t.Unix()
	if unix < c.from || unix >= c.to || t.Location() != c.zone {
		c.from = unix - int64(t.Second())
		c.to, c.zone = c.from+60, t.Location()
		text := t.AppendFormat(c.buf[:0], time.RFC3339)
		seconds := bytes.IndexByte(text, 'T') + len("T09:15:")
		c.before, c.after = text[:seconds], text[seconds+2:]
	}
	second := byte(unix - c.from)
	dst = append(append(dst, c.before...), '0'+second/10, '0'+second%10)
	if ns := t.Nanosecond(); ns != 0 {
		dst = append(dst, '.', '0'+byte(ns/1e8))
		dst = binary.LittleEndian.AppendUint64(dst, eightDigits(uint64(ns%1e8))+ones*'0')
		for dst[len(dst)-1] == '0' {
			dst = dst[:len(dst)-1]
		}
	}
	return append(dst, c.after...)
}
