package main

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/buger/jsonparser"
	"github.com/bytedance/sonic/ast"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/valyala/fastjson"
)

// The functions that return a lineParser are kept out of line, because the compiler
// inlines nothing into a closure that it has copied, which would slow the peers.

// A lineParser reads one line into r, and passes its fields to s.
type lineParser func(line []byte, r *record, s *sink) error

//go:noinline
func byLine(parse lineParser) func([]byte, *sink) error {
	r := new(record)
	return func(data []byte, s *sink) error {
		for len(data) > 0 {
			end := bytes.IndexByte(data, '\n')
			*r = record{}
			if err := parse(data[:end], r, s); err != nil {
				return err
			}
			s.record(r)
			data = data[end+1:]
		}
		return nil
	}
}

// eachLine is byLine for a parser that has a record of its own.
//
//go:noinline
func eachLine(parse func(line []byte, s *sink) error) func([]byte, *sink) error {
	return func(data []byte, s *sink) error {
		for len(data) > 0 {
			end := bytes.IndexByte(data, '\n')
			if err := parse(data[:end], s); err != nil {
				return err
			}
			data = data[end+1:]
		}
		return nil
	}
}

// zapMember takes one member of a zap line, whose value is empty if it is no string.
func zapMember(key, value string, r *record, s *sink) (err error) {
	switch key {
	case "level":
		r.Level = value
	case "msg":
		r.Message = value
	case "caller":
		colon := strings.LastIndexByte(value, ':')
		r.File = value[:max(colon, 0)]
		r.Line, err = strconv.Atoi(value[colon+1:])
	case "ts":
		layout := time.RFC3339 // for which time.Parse has a fast path
		if !strings.HasSuffix(value, "Z") {
			layout = "2006-01-02T15:04:05Z0700"
		}
		r.Time, err = time.Parse(layout, value)
	default:
		s.field(key, value)
	}
	return err
}

//go:noinline
func withJSONParser() lineParser {
	var buf []byte
	return func(line []byte, r *record, s *sink) error {
		if len(buf) < len(line) {
			buf = make([]byte, 2*len(line))
		}
		free := buf
		return jsonparser.ObjectEach(line, func(key, value []byte, kind jsonparser.ValueType, _ int) (err error) {
			if kind != jsonparser.String {
				value = nil
			} else if bytes.IndexByte(value, '\\') >= 0 {
				value, err = jsonparser.Unescape(value, free)
				if err != nil {
					return err
				}
				free = free[len(value):]
			}
			return zapMember(view(key), view(value), r, s)
		})
	}
}

// A sonicVisitor takes the members of the outermost object and skips what is nested.
type sonicVisitor struct {
	r      *record
	s      *sink
	key    string
	inside bool
}

func (v *sonicVisitor) OnObjectKey(key string) error         { v.key = key; return nil }
func (v *sonicVisitor) OnString(value string) error          { return zapMember(v.key, value, v.r, v.s) }
func (v *sonicVisitor) OnNull() error                        { return v.OnString("") }
func (v *sonicVisitor) OnBool(bool) error                    { return v.OnString("") }
func (v *sonicVisitor) OnInt64(int64, json.Number) error     { return v.OnString("") }
func (v *sonicVisitor) OnFloat64(float64, json.Number) error { return v.OnString("") }
func (v *sonicVisitor) OnArrayEnd() error                    { return nil }
func (v *sonicVisitor) OnObjectEnd() error                   { return nil }

func (v *sonicVisitor) OnArrayBegin(int) error {
	v.s.field(v.key, "")
	return ast.VisitOPSkip
}

func (v *sonicVisitor) OnObjectBegin(capacity int) error {
	if v.inside {
		return v.OnArrayBegin(capacity)
	}
	v.inside = true
	return nil
}

//go:noinline
func withSonic() lineParser {
	visitor, options := new(sonicVisitor), &ast.VisitorOptions{OnlyNumber: true}
	return func(line []byte, r *record, s *sink) error {
		*visitor = sonicVisitor{r: r, s: s}
		return ast.Preorder(view(line), visitor, options)
	}
}

//go:noinline
func withFastJSON() lineParser {
	var p fastjson.Parser
	return func(line []byte, r *record, s *sink) error {
		root, err := p.ParseBytes(line)
		if err != nil {
			return err
		}
		root.GetObject().Visit(func(key []byte, v *fastjson.Value) {
			if err == nil {
				err = zapMember(view(key), view(v.GetStringBytes()), r, s)
			}
		})
		return err
	}
}

//go:noinline
func withJSONText() lineParser {
	var (
		src     bytes.Buffer
		d       = jsontext.NewDecoder(&src)
		lenient = jsontext.AllowDuplicateNames(true)
		buf     []byte
	)
	next := func() (string, error) {
		raw, err := d.ReadValue()
		if err != nil || raw.Kind() != '"' {
			return "", err
		}
		start := len(buf)
		buf, err = jsontext.AppendUnquote(buf, raw)
		return view(buf[start:]), err
	}
	return func(line []byte, r *record, s *sink) error {
		src.Reset()
		src.Write(line)
		d.Reset(&src, lenient)
		buf = buf[:0]
		_, err := d.ReadToken()
		for err == nil && d.PeekKind() != '}' {
			var key, value string
			key, err = next()
			if err == nil {
				value, err = next()
			}
			if err == nil {
				err = zapMember(key, value, r, s)
			}
		}
		return err
	}
}

//go:noinline
func withEncodingJSON() lineParser {
	return func(line []byte, r *record, s *sink) error {
		var members map[string]any
		if err := json.Unmarshal(line, &members); err != nil {
			return err
		}
		for key, value := range members {
			text, _ := value.(string)
			if err := zapMember(key, text, r, s); err != nil {
				return err
			}
		}
		return nil
	}
}
