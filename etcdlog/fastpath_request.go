package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/simd"
)

// Nearly all requests in a log are the apiserver's, which has two: a range, and a txn
// on one key. This file matches those without tokens. That saves 27% of the instructions of
// reading the records of a busy member's log.

// maxDigits is how many digits cannot overflow an int64.
const maxDigits = 18

// A matcher steps over a text that has just the expected parts. Each method reports
// whether its part was next.
type matcher struct {
	text []byte
	at   int
}

// short steps over s, which has up to 8 bytes. Go compares more than that by a call.
func (m *matcher) short(s string) bool {
	if m.at+len(s) > len(m.text) || string(simd.ViewOf(m.text).Slice(m.at, len(s))) != s {
		return false
	}
	m.at += len(s)
	return true
}

// long steps over s, which has 8 to 16 bytes.
func (m *matcher) long(s string) bool {
	if !simd.HasAt(m.text, m.at, s) {
		return false
	}
	m.at += len(s)
	return true
}

// again steps over a text that was read before.
func (m *matcher) again(s []byte) bool {
	end := m.at + len(s)
	if end > len(m.text) || string(m.text[m.at:end]) != string(s) {
		return false
	}
	m.at = end
	return true
}

// gap steps over the spaces after a field. From 3.7 there can be two, and none at the end.
func (m *matcher) gap() bool {
	start := m.at
	for m.at < len(m.text) && m.text[m.at] == ' ' {
		m.at++
	}
	return m.at > start || m.atEnd()
}

func (m *matcher) atEnd() bool { return m.at == len(m.text) }

// quoted reads a string without escapes, from after its opening quote.
func (m *matcher) quoted(to *kubelog.Text) bool {
	end := simd.IndexNeedsEscape(m.text, m.at)
	if end == len(m.text) || m.text[end] != '"' {
		return false
	}
	*to = m.text[m.at:end:end]
	m.at = end + 1
	return true
}

func (m *matcher) int(to *int64) bool {
	var v int64
	i := m.at
	for ; i < len(m.text) && m.text[i]-'0' <= 9; i++ {
		v = v*10 + int64(m.text[i]-'0')
	}
	digits := i - m.at
	*to = v
	m.at = i
	return digits > 0 && digits <= maxDigits
}

// readFast is read for the apiserver's requests. It may change r and then give up.
func (r *Request) readFast(text []byte) bool {
	m := matcher{text: text}
	var ok bool
	switch {
	case fastpath.Disabled, r.Op == OpPut:
	case m.short(`key:"`):
		ok = m.quoted(&r.Key.Raw) && m.gap() && r.matchRange(&m)
	case m.long("header:<ID:"):
		ok = r.matchHeader(&m) && r.matchTxn(&m)
	default:
		ok = r.matchTxn(&m)
	}
	if ok && !r.rawKeyOnly {
		r.Key.Parse(r.Key.Raw, r.RangeEnd)
	}
	return ok
}

// matchRange reads what follows the key of
//
//	key:"/registry/pods/" range_end:"/registry/pods0" limit:500 revision:9 count_only:true
func (r *Request) matchRange(m *matcher) bool {
	ok := true
	for ok && !m.atEnd() {
		switch {
		case m.short("limit:"):
			ok = m.int(&r.Limit)
		case m.long(`range_end:"`):
			ok = m.quoted(&r.RangeEnd)
		case m.long("revision:"):
			ok = m.int(&r.Revision)
		case m.long("keys_only:true"):
			r.KeysOnly = true
		case m.long("count_only:true"):
			r.CountOnly = true
		default:
			return false
		}
		ok = ok && m.gap()
	}
	return ok
}

// matchHeader reads what a SlowApply has before a txn, from the number on.
//
//	header:<ID:77 username:"kube-apiserver" auth_revision:1 > txn:<
func (r *Request) matchHeader(m *matcher) bool {
	var n int
	r.ID, n = number.Uint(m.text[m.at:])
	m.at += n
	if m.long(` username:"`) {
		var revision int64
		ok := m.quoted(&r.User) && m.long(" auth_revision:") && m.int(&revision)
		if !ok {
			return false
		}
	}
	return n > 0 && m.short(" > txn:<")
}

// matchTxn reads one of these, as etcd prints them up to 3.6:
//
//	compare:<target:MOD key:"/a" mod_revision:5 > success:<request_put:<key:"/a" value_size:20 lease:7 >> failure:<
//	compare:<target:MOD key:"/a" mod_revision:5 > success:<request_delete_range:<key:"/a" > > failure:<
func (r *Request) matchTxn(m *matcher) bool {
	r.Op = OpTxn
	ok := m.long("compare:<target:") && m.long(`MOD key:"`) && m.quoted(&r.Key.Raw) &&
		m.long(" mod_revision:") && m.int(&r.ModRevision) && m.long(" > success:<") && m.short("request_")
	switch {
	case !ok:
		return false
	case m.long(`put:<key:"`):
		r.Then = OpPut
		var lease int64
		return m.again(r.Key.Raw) && m.long(`" value_size:`) && m.int(&r.ValueSize) &&
			(!m.short(" lease:") || m.int(&lease)) && m.long(" >> failure:<")
	default:
		r.Then = OpDeleteRange
		return m.long("delete_range:<") && m.short(`key:"`) && m.again(r.Key.Raw) && m.long(`" > > failure:<`)
	}
}

// readFast is read for "range_response_count:3 size:4096", "size:20" and "".
func (r *Response) readFast(text []byte) bool {
	m := matcher{text: text}
	*r = Response{}
	ok := true
	if m.long("range_response_") {
		ok = m.short("count:") && m.int(&r.Count) && m.gap()
	}
	return ok && (m.atEnd() || m.short("size:") && m.int(&r.Size) && m.atEnd())
}
