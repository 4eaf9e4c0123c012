package carrier

import (
	"github.com/kubelog/kubelog/internal/read/envelope"
	"github.com/kubelog/kubelog/internal/read/envelope/wrapper"
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// maxInherited bounds what is copied into each entry of a batch.
const maxInherited = 8 << 10

// An element turns the elements of a batch into entries. They come in five shapes:
//
//	{"timestamp":1741338902250,"message":"MSG"}     most APIs
//	"MSG"                                           a query for the messages alone
//	[{"field":"@message","value":"MSG"},...]        CloudWatch Logs Insights
//	["2025-03-07T09:15:02Z","MSG"] under "columns"  Log Analytics
//	["1741338902250000000","MSG"]                   Loki
type element struct {
	trial *envelope.Line

	inherited []byte // the members around the batch that name a sender, each after a comma
	columns   []byte // the names from the member "columns", as a JSON array
	values    wrapper.Values
	text      []byte
}

func (e *element) reset() {
	e.inherited = e.inherited[:0]
	e.columns = e.columns[:0]
}

// noteMember keeps what a member says about a batch that may follow in its object.
func (e *element) noteMember(member []byte) {
	s := jsonscan.Scanner{Src: member}
	name, _ := s.Key(nil)
	switch {
	case string(name) == "columns" && s.Peek() == '[':
		e.noteColumns(&s)
	case wrapper.ColumnNamed(name).Key().NamesSender() && len(e.inherited)+len(member) < maxInherited:
		e.inherited = append(append(e.inherited, ','), member...)
	}
}

// noteColumns reads ["a","b"] or [{"name":"a","type":"string"},...].
func (e *element) noteColumns(s *jsonscan.Scanner) {
	e.columns = append(e.columns[:0], '[')
	for more := s.Open('['); more; more = s.More('[') {
		name := s.Raw()
		if word.HasPrefix(name, "{") {
			name = memberOf(name, "name")
		}
		if !word.HasPrefix(name, `"`) {
			name = []byte(`""`)
		}
		e.columns = append(append(e.columns, name...), ',')
	}
	e.columns[len(e.columns)-1] = ']'
}

// memberOf returns the JSON under a name in an object, or nil.
func memberOf(object []byte, name string) []byte {
	s := jsonscan.Scanner{Src: object}
	for key := range s.Keys(nil) {
		value := s.Raw()
		if string(key) == name {
			return value
		}
	}
	return nil
}

// showsBatch reports whether an element is surely an entry. A string is one only in the
// outermost array: further in, it is more likely a cell or a field.
func (e *element) showsBatch(value []byte, outermost bool) bool {
	switch value[0] {
	case '{':
		return e.trial.IsEntry(value)
	case '"':
		return outermost && e.isRecord(value)
	case '[':
		e.values.Clear()
		e.addNamedCells(value)
		if e.values.HasMessage() {
			e.text = e.values.AppendMessage(e.text[:0])
			if e.values.IsProven() || e.trial.StartsRecord(e.text) || sniff.IsContinuation(e.text) {
				return true
			}
		}
		when, message := e.findCells(value)
		hasLokisTime := len(when) == len(`"1741338902250000000"`) && word.HasShape(when, `"00000`)
		return message != nil && (hasLokisTime || e.isRecord(message))
	}
	return false
}

// isRecord reports whether a JSON string starts with a record.
func (e *element) isRecord(value []byte) bool {
	s := jsonscan.Scanner{Src: value}
	e.text = s.AppendString(e.text[:0])
	return e.trial.StartsRecord(e.text)
}

// entryOf returns the line for an element of the batch. One that holds no message stays
// as it is.
func (e *element) entryOf(value []byte) Line {
	e.values.Clear()
	switch value[0] {
	case '{':
		if len(e.inherited) == 0 || !e.trial.IsEntry(value) || e.trial.StartsRecord(value) {
			return Line{Text: value}
		}
		e.values.SetObject(value)
	case '"':
		e.values.AddJSON(messageColumn, value)
	case '[':
		if named := e.addNamedCells(value); !named {
			when, message := e.findCells(value)
			e.values.AddJSON(timeColumn, when)
			e.values.AddJSON(messageColumn, message)
		}
	}
	if value[0] != '{' && !e.values.HasMessage() {
		return Line{Text: value}
	}
	if len(e.inherited) > 0 {
		e.text = append(append(append(e.text[:0], '{'), e.inherited[1:]...), '}')
		e.values.AddMembers(e.text)
	}
	return Line{Text: value, Values: &e.values.Entry}
}

// addNamedCells adds each cell of a row that has a name, of its own or from the columns. It
// reports whether there was one.
func (e *element) addNamedCells(row []byte) (added bool) {
	cells, columns := jsonscan.Scanner{Src: row}, jsonscan.Scanner{Src: e.columns}
	named := columns.Open('[')
	for more := cells.Open('['); more; more = cells.More('[') {
		var name []byte
		value := cells.Raw()
		if named {
			name = columns.Raw()
			named = columns.More('[')
		} else if word.HasPrefix(value, "{") {
			name = memberOf(value, "field")
			value = memberOf(value, "value")
		}
		if len(name) >= len(`""`) && name[0] == '"' && value != nil {
			e.values.AddJSON(wrapper.ColumnNamed(name[1:len(name)-1]), value)
			added = true
		}
	}
	return added
}

// findCells picks from a row without names the first time, and the first record or else
// the last other string.
func (e *element) findCells(row []byte) (when, message []byte) {
	isRecord := false
	s := jsonscan.Scanner{Src: row}
	for more := s.Open('['); more; more = s.More('[') {
		cell := s.Raw()
		text, quoted := cell, word.HasPrefix(cell, `"`)
		if quoted {
			text = cell[1 : len(cell)-1]
		}
		_, lacks := wrapper.ParseTime(text, 0)
		switch {
		case lacks != stamp.NoTime && when == nil:
			when = cell
		case quoted && !isRecord:
			message = cell
			isRecord = e.isRecord(cell)
		}
	}
	return when, message
}
