package etcdlog

import (
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// etcd always logs the same fields in the same order, so these fast paths take each
// by its place and search for none. If one gives up after it has changed its record,
// the message is that of the record's type, and the slow path sets all of it again.
//
// They save 8% (SlowApply) and 11% (RequestStats) of the instructions of reading the
// records of a busy member's log.

// parseFast is Parse for zap's line.
func (s *SlowApply) parseFast(e *kubelog.Event) bool {
	f := e.Fields
	if string(e.Message) != "apply request took too long" || fastpath.Disabled || len(f) < 5 {
		return false
	}
	hasTimes := string(f[0].Key) == "took" && string(f[1].Key) == "expected-duration"
	hasTexts := string(f[2].Key) == "prefix" && string(f[3].Key) == "request" && string(f[4].Key) == "response"
	if !hasTimes || !hasTexts {
		return false
	}
	switch {
	case len(f) == 5:
		s.Error = nil
	case len(f) == 6 && string(f[5].Key) == "error":
		s.Error = f[5].Value.Text()
	default:
		return false
	}
	var ok bool
	s.Took, ok = wholeNumber(f[0].Value.Text(), number.Duration)
	if !ok || string(f[1].Value.Text()) != "100ms" || f[3].Value.Kind() != kubelog.KindString {
		return false
	}
	s.Expected = 100 * time.Millisecond
	s.Rejected = false
	s.Request = Request{}
	switch string(f[2].Value.Text()) {
	case "":
	case "read-only range ":
		s.Request.Op = OpRange
	default:
		return false
	}
	return s.Request.readFast(f[3].Value.Text()) && s.Response.readFast(f[4].Value.Text())
}

// parseFast is Parse for zap's line about a range or a txn.
func (s *RequestStats) parseFast(e *kubelog.Event) bool {
	f := e.Fields
	if string(e.Message) != "request stats" || fastpath.Disabled || len(f) != 9 {
		return false
	}
	hasCall := string(f[0].Key) == "start time" && string(f[1].Key) == "time spent" &&
		string(f[2].Key) == "remote" && string(f[3].Key) == "response type"
	hasRequest := string(f[4].Key) == "request count" && string(f[5].Key) == "request size" && string(f[8].Key) == "request content"
	hasResponse := string(f[6].Key) == "response count" && string(f[7].Key) == "response size"
	if !hasCall || !hasRequest || !hasResponse {
		return false
	}
	start, lacks, ok := arena.Of(e.Arena).ReadTime(f[0].Value.Text())
	if !ok || lacks != 0 || f[0].Value.Kind() != kubelog.KindString {
		return false
	}
	s.Start = start
	s.Took, ok = wholeNumber(f[1].Value.Text(), number.Duration)
	s.Remote = f[2].Value.Text()
	s.Method = f[3].Value.Text()
	s.RequestSize = count(f[5].Value.Text())
	s.Response.Count = count(f[6].Value.Text())
	s.Response.Size = count(f[7].Value.Text())
	const service = "/etcdserverpb.KV"
	if !ok || s.RequestSize|s.Response.Count|s.Response.Size < 0 || !word.HasPrefix(s.Method, service) {
		return false
	}
	s.Request = Request{}
	switch string(s.Method[len(service):]) {
	case "/Range":
		s.Request.Op = OpRange
	case "/Txn":
		s.Request.Op = OpTxn
	default:
		return false
	}
	return s.Request.readFast(f[8].Value.Text())
}

// count returns the number that text is, or else -1.
func count(text []byte) int64 {
	if v, ok := wholeNumber(text, number.Int); ok {
		return v
	}
	return -1
}
