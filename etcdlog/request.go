package etcdlog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/intern"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/number"
	"github.com/kubelog/kubelog/internal/scan/prototext"
)

// An Op is the operation that a request asks for. Those without a constant are
// named in the same manner: "lease_checkpoint", "auth_user_add".
type Op string

// The operations that Kubernetes uses.
const (
	OpRange       Op = "range"
	OpPut         Op = "put"
	OpDeleteRange Op = "delete_range"
	OpTxn         Op = "txn"
	OpCompaction  Op = "compaction"
	OpLeaseGrant  Op = "lease_grant"
	OpLeaseRevoke Op = "lease_revoke"
)

// A Request is what a client asked of etcd, as far as the log tells:
//
//	key:"/registry/pods/" range_end:"/registry/pods0" limit:500
//	header:<ID:77 > txn:<compare:<target:MOD key:"/a" mod_revision:5 > success:<request_put:<key:"/a" value_size:20 >> failure:<>>
//
// A txn can name many keys. Key is the first, and RangeEnd, Limit, Revision,
// CountOnly, KeysOnly and ModRevision are from the same compare or operation.
type Request struct {
	_ struct{}

	Op       Op
	Key      Key
	RangeEnd kubelog.Text
	Limit    int64
	// Revision is the one to read at, or to compact up to.
	Revision int64
	// CountOnly and KeysOnly mark the apiserver's periodic counting of objects.
	CountOnly, KeysOnly bool `attr:",if=hasRange()"`

	// Then is the first thing that a txn does if its compares hold. Kubernetes
	// writes by txn: OpPut is a create if ModRevision is 0 and otherwise an
	// update, and OpDeleteRange is a delete.
	Then        Op
	ModRevision int64
	// ValueSize is the size in bytes of the value to put. For a txn it is that of
	// the first put among what the txn does if its compares hold.
	ValueSize int64

	// ID and User are logged when a write is applied. Every member applies it,
	// under the same ID.
	ID   uint64 `attr:"request_id,decimal"`
	User kubelog.Text
}

// A Response is the extent of what etcd answered.
type Response struct {
	_ struct{}

	// Count is how many keys were returned. RequestStats counts all that match
	// instead, whatever the limit.
	Count int64 `attr:"response_count"`
	// Size is in bytes. For a write it says nothing about the object.
	Size int64 `attr:"response_size"`
}

func (r *Request) hasRange() bool { return r.Op == OpRange || r.Then == OpRange }

// A requestReader reads the text of a request in one pass.
type requestReader struct {
	prototext.Scanner
	key       []byte
	unescaped *[]byte

	inHeader, inPut bool
	firstKey        bool // the fields at hand go with the first key
	nested          bool // a txn within the txn has begun
	sized           bool // the put that counts has been read
	failure         int  // the depth of the failure branch at hand, or 0
}

// read fills in r from text, which the log calls name. If the text does not
// name its operation, that stays r.Op.
func (r *Request) read(c *cursor.Cursor, name string, text []byte) {
	op := r.Op
	if r.readFast(text) {
		return
	}
	*r = Request{Op: op}
	p := requestReader{Scanner: prototext.Scanner{Rest: text}, unescaped: c.Arena().Text(), firstKey: true, inPut: r.Op == OpPut}
	for {
		switch token := p.Next(); token {
		case prototext.Open:
			p.open(r)
		case prototext.Close:
			p.close()
		case prototext.Field:
			if !p.field(r) {
				c.Fail(string(p.Name), p.Value)
			}
		default:
			if token == prototext.Bad {
				c.Fail(name, text[max(0, len(text)-max(len(p.Rest), 40)):])
			}
			r.Key.Parse(p.key, r.RangeEnd)
			return
		}
	}
}

func (p *requestReader) open(r *Request) {
	var then Op
	switch string(p.Name) {
	case "header":
		p.inHeader = true
		return
	case "failure":
		if p.key != nil && !p.nested {
			p.stop() // the last branch has nothing to add
		} else if p.failure == 0 {
			p.failure = p.Depth
		}
		fallthrough
	case "txn", "compare", "success":
		// 3.3 and 3.4 announce a read-only txn as a range.
		r.Op = OpTxn
		p.firstKey = false
		return
	case "request_range":
		then = OpRange
	case "request_put":
		then = OpPut
	case "request_delete_range":
		then = OpDeleteRange
	case "request_txn":
		then = OpTxn
		p.nested = true
	default:
		if r.Op == "" {
			r.Op = Op(intern.String(p.Name))
			p.firstKey = true
			p.inPut = r.Op == OpPut
			if !p.inPut && r.Op != OpRange && r.Op != OpDeleteRange && r.Op != OpCompaction {
				p.stop() // the others have no key, and some hold user names without quotes
			}
		}
		return
	}
	p.inPut = then == OpPut && p.failure == 0 && !p.sized
	if r.Then == "" && p.failure == 0 {
		r.Then = then
	}
}

// stop makes the next token the end.
func (p *requestReader) stop() { p.Scanner = prototext.Scanner{} }

func (p *requestReader) close() {
	p.sized = p.sized || p.inPut
	p.inHeader = false
	p.inPut = false
	p.firstKey = false
	if p.Depth < p.failure {
		p.failure = 0
	}
}

// field stores a value if the Request has a field for it, and reports whether the value made sense.
func (p *requestReader) field(r *Request) (ok bool) {
	switch name := p.Name; {
	case string(name) == "key":
		p.firstKey = p.key == nil
		if p.firstKey {
			p.key, ok = p.Text(p.unescaped)
			return ok
		}
	case p.inHeader && string(name) == "ID":
		r.ID, ok = wholeNumber(p.Value, number.Uint)
		return ok
	case p.inHeader && string(name) == "username":
		r.User, ok = p.Text(p.unescaped)
		return ok
	case p.inPut && string(name) == "value_size":
		r.ValueSize, ok = wholeNumber(p.Value, number.Int)
		return ok
	case p.inPut && string(name) == "value": // before 3.3.8
		value, ok := p.Text(p.unescaped)
		r.ValueSize = int64(len(value))
		return ok
	case p.firstKey:
		return p.firstKeyField(r)
	}
	return true
}

// firstKeyField reads a field of the compare or operation that has the first key.
func (p *requestReader) firstKeyField(r *Request) bool {
	ok := true
	switch string(p.Name) {
	case "range_end":
		r.RangeEnd, ok = p.Text(p.unescaped)
	case "limit":
		r.Limit, ok = wholeNumber(p.Value, number.Int)
	case "revision":
		r.Revision, ok = wholeNumber(p.Value, number.Int)
	case "mod_revision":
		r.ModRevision, ok = wholeNumber(p.Value, number.Int)
	case "count_only":
		r.CountOnly, ok = kubelog.StringValue(p.Value).Bool()
	case "keys_only":
		r.KeysOnly, ok = kubelog.StringValue(p.Value).Bool()
	case "result", "target": // compares share one pair of brackets, and here is the next
		p.firstKey = false
	}
	return ok
}

// read fills in r from one of
//
//	range_response_count:3 size:4096
//	responses:<range_response_count:1 range_response_count:0> size:99
func (r *Response) read(c *cursor.Cursor, text []byte) {
	s := prototext.Scanner{Rest: text}
	for token := s.Next(); token != prototext.End; token = s.Next() {
		n, ok := int64(0), token != prototext.Bad
		switch {
		case token != prototext.Field:
		case string(s.Name) == "size":
			r.Size, ok = wholeNumber(s.Value, number.Int)
		case string(s.Name) == "range_response_count":
			n, ok = wholeNumber(s.Value, number.Int)
		}
		r.Count += n
		if !ok {
			c.Fail("response", text)
			return
		}
	}
}

// wholeNumber returns the number that b is, and whether it is one.
func wholeNumber[T ~int64 | uint64](b []byte, read func([]byte) (T, int)) (T, bool) {
	if v, n := read(b); n > 0 && n == len(b) {
		return v, true
	}
	return 0, false
}
