package kubelog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A printedEvent is a line of package eventjson, without the keys that follow from the others.
type printedEvent struct {
	Line           int64
	Time, Received time.Time
	Assumed        []Assumed
	Level          Level
	Format         Format
	Msg, Logger    Text
	Caller         string
	Thread         int
	Origin         Origin
	Fields         Value
	Error          string
}

// isPrinted reports whether b is a printedEvent, perhaps with some keys filtered out. Only the case
// of its keys tells, which json.Unmarshal would not mind.
func isPrinted(b []byte) (printed bool) {
	for key := range JSONValue(bytes.TrimSpace(b)).Members() {
		switch string(key) {
		case "Message", "Raw":
			return false
		case "format", "msg":
			printed = true
		}
	}
	return printed
}

func (e *Event) unmarshalPrinted(b []byte) error {
	var p printedEvent
	if err := json.Unmarshal(b, &p); err != nil {
		return fmt.Errorf("kubelog: reading a printed Event: %w", err)
	}
	*e = Event{
		Time: p.Time, Received: p.Received, Level: p.Level, Format: p.Format, Message: p.Msg, Logger: p.Logger,
		Thread: p.Thread, Origin: p.Origin, Line: p.Line,
	}
	if p.Format == "plain" {
		e.Format = FormatPlain
	}
	for _, part := range p.Assumed {
		e.Assumed |= part
	}
	if p.Caller != "" {
		file, line, _ := cutNumber(p.Caller, ":")
		e.Caller = Caller{File: Text(file), Line: line}
	}
	for key, value := range p.Fields.Members() {
		if value.Kind() == KindString {
			value = StringValue(value.Text())
		}
		e.Fields = append(e.Fields, Field{Key: key, Value: value})
	}
	if msg, offset, ok := cutNumber(p.Error, " at byte "); ok {
		e.Err = &SyntaxError{Offset: offset, Msg: msg}
	} else if p.Error != "" {
		e.Err = errorWithText(p.Error)
	}
	return nil
}

// cutNumber splits a text that ends in a separator and a number. Any other is returned whole.
func cutNumber(text, separator string) (before string, n int, ok bool) {
	at := strings.LastIndex(text, separator)
	if at < 0 {
		return text, 0, false
	}
	n, err := strconv.Atoi(text[at+len(separator):])
	if err != nil {
		return text, 0, false
	}
	return text[:at], n, true
}
