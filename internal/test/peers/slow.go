package main

import (
	"bytes"
	"strconv"
	"strings"
	"time"

	"github.com/buger/jsonparser"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
)

// A slowRequest is what every parser has to find in etcd's lines "apply request took
// too long" and "request stats". Its strings may be views.
type slowRequest struct {
	Time, Start                                  time.Time
	Took                                         time.Duration
	Op, Key, RangeEnd, Resource, Namespace, Name string
	Remote, Error                                string
	Limit, ModRevision, ValueSize, Count, Size   int64
}

func isSlowRequest(line []byte) bool {
	return bytes.Contains(line, []byte(`"apply request took too long"`)) || bytes.Contains(line, []byte(`"request stats"`))
}

func (s *sink) slow(r *slowRequest) {
	s.sum += r.Time.Nanosecond() + int(r.Took+time.Duration(r.Size)) + len(r.Op) + len(r.Resource) + len(r.Name)
	if s.keep {
		s.keepTyped(*r)
	}
}

//go:noinline
func slowByLibrary() func([]byte, *sink) error {
	apply := new(etcdlog.SlowApply)
	stats := new(etcdlog.RequestStats)
	return byEvent(new(etcdlog.Decoder), func(e *kubelog.Event, s *sink) error {
		request, response := &apply.Request, &apply.Response
		err := apply.Parse(e)
		took, isStats := apply.Took, err != nil
		if isStats {
			err = stats.Parse(e)
			request = &stats.Request
			response = &stats.Response
			took = stats.Took
		}
		if !s.keep { // the other fills in one struct too, and not two
			s.sum += e.Time.Nanosecond() + int(took+time.Duration(response.Size)) + len(request.Op) + len(request.Key.Resource) + len(request.Key.Name)
			return err
		}
		r := &slowRequest{Time: e.Time, Took: took}
		if isStats {
			r.Start = stats.Start
			r.Remote = view(stats.Remote)
		} else {
			r.Error = view(apply.Error)
		}
		r.Op = string(request.Op)
		r.Key = view(request.Key.Raw)
		r.RangeEnd = view(request.RangeEnd)
		r.Resource = request.Key.Resource
		r.Namespace = view(request.Key.Namespace)
		r.Name = view(request.Key.Name)
		r.Limit = request.Limit
		r.ModRevision = request.ModRevision
		r.ValueSize = request.ValueSize
		r.Count = response.Count
		r.Size = response.Size
		s.slow(r)
		return err
	})
}

// slowByJSONParser searches the request's text for what it wants, as one would by
// hand. Unlike kubelog, it checks none of that text and knows no escapes in it, so it
// need not even unescape it.
//
//go:noinline
func slowByJSONParser() func([]byte, *sink) error {
	r := new(slowRequest)
	member := func(key, raw []byte, _ jsonparser.ValueType, _ int) (err error) {
		switch value := view(raw); string(key) {
		case "ts":
			r.Time, err = time.Parse(time.RFC3339, value)
		case "start time":
			r.Start, err = time.Parse(time.RFC3339, value)
		case "took", "time spent":
			r.Took, err = time.ParseDuration(value)
		case "remote":
			r.Remote = value
		case "error":
			r.Error = value
		case "request", "request content":
			r.readRequest(value)
		case "response":
			r.Count = numberAfter(value, "range_response_count:")
			r.Size = numberAfter(value, "size:")
		case "response count":
			r.Count, err = strconv.ParseInt(value, 10, 64)
		case "response size":
			r.Size, err = strconv.ParseInt(value, 10, 64)
		}
		return err
	}
	return eachLine(func(line []byte, s *sink) error {
		*r = slowRequest{}
		err := jsonparser.ObjectEach(line, member)
		s.slow(r)
		return err
	})
}

func (r *slowRequest) readRequest(text string) {
	before, rest, _ := strings.Cut(text, `key:\"`)
	r.Key, rest, _ = strings.Cut(rest, `\"`)
	if before == "" {
		r.Op = "range"
		r.Limit = numberAfter(rest, "limit:")
		if end, ok := strings.CutPrefix(rest, ` range_end:\"`); ok {
			r.RangeEnd, _, _ = strings.Cut(end, `\"`)
		}
	} else {
		r.Op = "txn"
		r.ModRevision = numberAfter(rest, "mod_revision:")
		r.ValueSize = numberAfter(rest, "value_size:")
	}
	resource, path, _ := strings.Cut(strings.TrimPrefix(r.Key, "/registry/"), "/")
	first, name, namespaced := strings.Cut(path, "/")
	r.Resource = resource
	r.Name = first
	if namespaced {
		r.Namespace = first
		r.Name = name
	}
}

// numberAfter returns the number that follows the first name in text, or 0.
func numberAfter(text, name string) (n int64) {
	_, digits, _ := strings.Cut(text, name)
	for i := 0; i < len(digits) && digits[i]-'0' <= 9; i++ {
		n = 10*n + int64(digits[i]-'0')
	}
	return n
}
