package stamp

import (
	"time"

	"github.com/kubelog/kubelog/internal/scan/word"
)

// The fast paths in this file read the times that start most lines. Each remembers
// the last date that it was taught, since the next is nearly always the same, and
// fails on any other. Their zero values know no date.

// An ISOMemo is the fast path of ISO, for times with a fraction and a zone.
type ISOMemo struct {
	head, tail uint64 // the date as written
	midnight   int64

	zoneText uint64 // "+0100" or "+01:00"
	zoneLen  int
	east     int64
	zone     *time.Location
}

// ISOLen is how many bytes ISOMemo.Read looks at.
const ISOLen = len("2025-03-07T09:15:02.123456789") + 8

// knowsDate reports whether the words "2025-03-" and "5-03-07T" are those that m was taught.
func (m *ISOMemo) knowsDate(head, tail uint64) bool {
	return head == m.head && tail == m.tail && tail != 0
}

// Read returns the time that b starts with and its length, or 0.
func (m *ISOMemo) Read(b *[ISOLen]byte) (t time.Time, n int) {
	sec, digits := Seconds(word.At(b[:], 11)), word.At(b[:], 20)
	stop := word.NonDigits(digits)
	if sec >= Day || !m.knowsDate(word.At(b[:], 0), word.At(b[:], 3)) || b[19] != '.' || byte(stop) != 0 {
		return time.Time{}, 0
	}
	nsec := int64(word.Decimal(digits&((stop&-stop)>>7-1))) * 10
	n = 20 + word.FirstNonZero(stop)
	if n == 28 && word.IsDigit(b[n]) {
		nsec, n = nsec+int64(b[n]-'0'), 29
	}
	if b[n] == 'Z' {
		return time.Unix(m.midnight+sec, nsec).UTC(), n + 1
	}
	if m.zone == nil || word.At(b[:], n)<<(-8*m.zoneLen&63) != m.zoneText {
		return time.Time{}, 0
	}
	return time.Unix(m.midnight+sec-m.east, nsec).In(m.zone), n + m.zoneLen
}

// Learn is ISO that also teaches m the date and the zone.
func (m *ISOMemo) Learn(b []byte) (t time.Time, lacks Lacks, n int) {
	t, lacks, n = ISO(b)
	if n == 0 || lacks != 0 {
		return t, lacks, n
	}
	sec, _, end := dateAndClock(b, '-')
	m.head = word.At(b, 0)
	m.tail = word.At(b, 3)
	m.midnight = sec - Seconds(word.At(b, 11))
	if size := n - end; size > len("Z") {
		m.zoneText = word.At(b, n-8) >> (64 - 8*size) << (64 - 8*size)
		m.zoneLen = size
		m.east = sec - t.Unix()
		m.zone = t.Location()
	}
	return t, lacks, n
}

// A KlogMemo reads klog's times.
type KlogMemo struct {
	date     uint64
	midnight int64
}

// KlogLen is the length of klog's time.
const KlogLen = len("0307 09:15:02.000431")

// Midnight returns the start of the day that the word "0307 09:" begins with.
func (m *KlogMemo) Midnight(w uint64) (sec int64, ok bool) { return m.midnight, w<<24|1 == m.date }

// Learn returns b as a Unix time, and teaches m the date.
func (m *KlogMemo) Learn(b *[KlogLen]byte) (sec, nsec int64, ok bool) {
	days, ok := civil(0, two(b[:]), two(b[2:]))
	if !ok || !word.HasShape(b[:], "0000 ") {
		return 0, 0, false
	}
	m.date = word.At(b[:], 0)<<24 | 1
	m.midnight = days * Day
	sec = Seconds(word.At(b[:], len("0307 ")))
	nsec, ok = Micros(word.At(b[:], KlogLen-8))
	return m.midnight + sec, nsec, ok && sec < Day
}

// Micros reads the word "2.000431" from its second byte on, as nanoseconds.
func Micros(w uint64) (nsec int64, ok bool) {
	w = w>>8 ^ 0x003030303030302e // ".000000"
	return int64(word.Decimal(w)) * 100, (w+0x007676767676767f|w)&word.Highs == 0
}

// A SyslogMemo is the fast path of Syslog, for times that are SyslogLen long.
type SyslogMemo struct {
	date     uint64
	midnight int64
}

// SyslogLen is the length of a syslog time that is padded and has no fraction.
const SyslogLen = len("Mar  7 09:15:02")

// Midnight returns the start of the day that the word "Mar  7 0" begins with.
func (m *SyslogMemo) Midnight(w uint64) (sec int64, ok bool) { return m.midnight, w<<8|1 == m.date }

// Learn is Syslog that also teaches m the date.
func (m *SyslogMemo) Learn(b []byte) (t time.Time, lacks Lacks, n int) {
	t, lacks, n = Syslog(b)
	if n == SyslogLen && lacks&NoMonth == 0 && b[6] == ' ' && b[9] == ':' {
		m.date = word.At(b, 0)<<8 | 1
		m.midnight = t.Unix() - SinceMidnight(t)
	}
	return t, lacks, n
}
