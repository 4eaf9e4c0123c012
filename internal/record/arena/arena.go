// Package arena holds what a typed record cannot take from its event as it stands: text without
// its escapes, and lists. That memory belongs to the event, so a record needs none of its own, and
// every copy of it is valid exactly as long as the event is.
package arena

import (
	"slices"
	"time"

	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// An Arena serves one event after another. Nothing that it has handed out changes before Reset.
//
// The zero value is ready. A nil *Arena is that of an event that lasts: it takes all from the
// heap, and is safe for concurrent use.
type Arena struct {
	used  bool // since the last Reset
	text  []byte
	pools []interface{ reset() } // a *Pool for each type
	dates stamp.ISOMemo
}

// What is beyond these sizes is left to the garbage collector, so that memory does not grow
// however often one event is parsed.
const (
	mostText  = 4 << 20
	mostElems = 1 << 16
)

// Reset ends the life of all that a has handed out.
func (a *Arena) Reset() {
	if a.used {
		a.reset()
	}
}

func (a *Arena) reset() {
	a.used = false
	Expire(a.text)
	a.text = a.text[:0]
	for _, p := range a.pools {
		p.reset()
	}
}

// Text returns a buffer to append to. What is in it already must stay as it is.
func (a *Arena) Text() *[]byte {
	if a == nil {
		return new([]byte)
	}
	a.used = true
	if len(a.text) > mostText {
		a.text = nil
	}
	if Overwrites && a.text == nil {
		a.text = make([]byte, 0, 16<<10) // since an array that has been outgrown is not overwritten
	}
	return &a.text
}

// Spare returns an empty slice with the room that the next Copy will use.
func (a *Arena) Spare() []byte {
	if a == nil {
		return nil
	}
	text := *a.Text()
	return text[len(text):]
}

// Copy returns a copy of text, without spare capacity.
func (a *Arena) Copy(text []byte) []byte {
	buf := a.Text()
	*buf = append(*buf, text...)
	return (*buf)[len(*buf)-len(text) : len(*buf) : len(*buf)]
}

// ReadTime is [stamp.ISOMemo.ReadAll] with a memory of the last date.
func (a *Arena) ReadTime(text []byte) (t time.Time, lacks stamp.Lacks, ok bool) {
	var dates *stamp.ISOMemo
	if a != nil {
		dates = &a.dates
	} else {
		dates = new(stamp.ISOMemo)
	}
	return dates.ReadAll(text)
}

// A Pool holds an Arena's lists of one type, one after the other. A nil *Pool uses the heap.
type Pool[T any] struct{ elems []T }

// PoolOf returns the Pool of a for lists of T. It is valid until a is Reset.
func PoolOf[T any](a *Arena) *Pool[T] {
	if a == nil {
		return nil
	}
	a.used = true
	for _, p := range a.pools {
		if p, ok := p.(*Pool[T]); ok {
			return p
		}
	}
	p := new(Pool[T])
	a.pools = append(a.pools, p)
	return p
}

func (p *Pool[T]) reset() {
	if Overwrites {
		clear(p.elems)
	}
	p.elems = p.elems[:0]
}

// begin is called before each new list.
func (p *Pool[T]) begin() {
	if len(p.elems) > mostElems {
		p.elems = nil
	}
}

// Extend returns list with one more element, which is zero. The list must be empty, or the
// last one that p has returned.
func (p *Pool[T]) Extend(list []T) []T {
	var zero T
	if p == nil {
		return append(list, zero)
	}
	if len(list) == 0 {
		p.begin()
	}
	p.elems = append(p.elems, zero)
	end := len(p.elems)
	return p.elems[end-len(list)-1 : end : end]
}

// Make returns an empty list with room for n elements.
func (p *Pool[T]) Make(n int) []T {
	if p == nil {
		return make([]T, 0, n)
	}
	p.begin()
	start := len(p.elems)
	p.elems = slices.Grow(p.elems, n)[:start+n]
	return p.elems[start : start : start+n]
}

// Append is append for a list that is empty, or the last one of its type that a has returned.
func Append[T any](a *Arena, list []T, elem T) []T {
	list = PoolOf[T](a).Extend(list)
	list[len(list)-1] = elem
	return list
}
