package etcdlog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/number"
	"github.com/kubelog/kubelog/internal/word"
)

// Nearly all requests in a log are the apiserver's, which has two: a range, and a txn
// on one key. This file matches those as etcd prints them up to 3.6, without tokens.
// That halves the instructions of SlowApply.Parse.

// parseFast is Parse for zap's line with etcd's fields in etcd's order. If it gives
// up after it has changed s, the message is that of a SlowApply.
func (s *SlowApply) parseFast(e *kubelog.Event) bool {
	f := e.Fields
	if string(e.Message) != "apply request took too long" || fastpath.Disabled || len(f) != 5 ||
		string(f[0].Key) != "took" || string(f[1].Key) != "expected-duration" || string(f[2].Key) != "prefix" ||
		string(f[3].Key) != "request" || string(f[4].Key) != "response" {
		return false
	}
	took := f[0].Value.Text()
	var n int
	s.Took, n = number.Duration(took)
	if n == 0 || n != len(took) || string(f[1].Value.Text()) != "100ms" || f[3].Value.Kind() != kubelog.KindString {
		return false
	}
	s.Expected = 100 * time.Millisecond
	s.Error = nil
	s.Rejected = false
	s.Request.reset()
	s.Request.Op = opOfPrefix(f[2].Value.Text())
	return s.Request.readFast(f[3].Value.Text()) && s.Response.readFast(f[4].Value.Text())
}

// A matcher steps over a text that has just the expected parts. Once it has failed,
// what it returns means nothing.
type matcher struct {
	rest   []byte
	failed bool
}

// optional steps over s if that is next.
func (m *matcher) optional(s string) bool {
	if len(m.rest) < len(s) || string(m.rest[:len(s)]) != s {
		return false
	}
	m.rest = m.rest[len(s):]
	return true
}

func (m *matcher) expect(s string) {
	if !m.optional(s) {
		m.failed = true
	}
}

// text reads a string without escapes from after its opening quote, and the space
// that follows it.
func (m *matcher) text() kubelog.Text {
	rest := m.rest
	n := word.IndexNeedsEscape(rest, 0)
	if !word.HasPrefix(rest[n:], `" `) {
		m.failed = true
		return nil
	}
	m.rest = rest[n+len(`" `):]
	return rest[:n:n]
}

// int reads up to 18 digits, which cannot overflow.
func (m *matcher) int() (v int64) {
	rest := m.rest
	n := 0
	for ; n < len(rest) && word.IsDigit(rest[n]); n++ {
		v = v*10 + int64(rest[n]-'0')
	}
	m.rest = rest[n:]
	m.failed = m.failed || n == 0 || n > 18
	return v
}

// readFast is read for the apiserver's requests. It may change r and then give up.
func (r *Request) readFast(text []byte) bool {
	m := matcher{rest: text}
	var key []byte
	switch {
	case fastpath.Disabled, r.Op == OpPut:
		return false
	case m.optional(`key:"`):
		key = m.text()
		r.matchRange(&m)
	default:
		key = r.matchTxn(&m)
	}
	if m.failed {
		return false
	}
	r.Key.Parse(key, r.RangeEnd)
	return true
}

// matchRange reads what follows the key of
//
//	key:"/registry/pods/" range_end:"/registry/pods0" limit:500 revision:9 count_only:true
func (r *Request) matchRange(m *matcher) {
	if len(m.rest) == 0 {
		return
	}
	if m.optional(`range_end:"`) {
		r.RangeEnd = m.text()
	}
	if m.optional("limit:") {
		r.Limit = m.int()
		m.expect(" ")
	}
	if m.optional("revision:") {
		r.Revision = m.int()
		m.expect(" ")
	}
	r.KeysOnly = m.optional("keys_only:true ")
	r.CountOnly = m.optional("count_only:true ")
	m.failed = m.failed || len(m.rest) > 0
}

// matchTxn reads the following, whose header only a SlowApply has, and returns its key.
//
//	header:<ID:77 > txn:<compare:<target:MOD key:"/a" mod_revision:5 > success:<request_put:<key:"/a" value_size:20 >> failure:<
func (r *Request) matchTxn(m *matcher) (key []byte) {
	if m.optional("header:<ID:") {
		var n int
		r.ID, n = number.Uint(m.rest)
		m.rest = m.rest[n:]
		m.failed = n == 0
		m.expect(" ")
		if m.optional(`username:"`) {
			r.User = m.text()
			m.expect("auth_revision:")
			m.int()
			m.expect(" ")
		}
		m.expect("> txn:<")
	}
	m.expect(`compare:<target:MOD key:"`)
	key = m.text()
	m.expect("mod_revision:")
	r.ModRevision = m.int()
	m.expect(" > success:<request_")
	r.Op = OpTxn
	if m.optional(`delete_range:<key:"`) {
		r.Then = OpDeleteRange
		m.text()
		m.expect("> > failure:<")
		return key
	}
	r.Then = OpPut
	m.expect(`put:<key:"`)
	m.text()
	m.expect("value_size:")
	r.ValueSize = m.int()
	if m.optional(" lease:") {
		m.int()
	}
	m.expect(" >> failure:<")
	return key
}

// readFast is read for "range_response_count:3 size:4096" and "size:20".
func (r *Response) readFast(text []byte) bool {
	m := matcher{rest: text}
	r.Count = 0
	if m.optional("range_response_count:") {
		r.Count = m.int()
		m.expect(" ")
	}
	m.expect("size:")
	r.Size = m.int()
	return !m.failed && len(m.rest) == 0
}
