package sniff

import (
	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// An audit webhook gets its events in a list. Whoever prints that may add spaces and sort the keys:
//
//	{"kind":"EventList","apiVersion":"audit.k8s.io/v1","metadata":{},"items":[{...},{...}]}
//	{"apiVersion": "audit.k8s.io/v1", "items": [{...}], "kind": "EventList", "metadata": {}}

// listHeading has the keys that a list has beside its items.
var listHeading = word.List{"kind", "apiVersion", "metadata"}

// MayBeList is a quick test that is true wherever FirstListItem finds one. It compares at most
// eight bytes of a key, which takes no call.
func MayBeList(b []byte) bool {
	if !word.HasPrefix(b, "{") {
		return false
	}
	key := word.SkipSpaces(b[1:])
	return word.HasPrefix(key, `"kind"`) || word.HasPrefix(key, `"apiVers`) || word.HasPrefix(key, `"items"`) || word.HasPrefix(key, `"metadat`)
}

// FirstListItem returns where the first item is if b is a list of records, or else 0. Only audit
// events come in lists.
func FirstListItem(b []byte) int {
	if !MayBeList(b) {
		return 0
	}
	ofAuditAPI := false
	s := jsonscan.Scanner{Src: b}
	for key := range s.Keys(nil) {
		if listHeading.Has(key) {
			value := s.Raw()
			ofAuditAPI = ofAuditAPI || word.HasPrefix(value, `"audit.k8s.io/`)
			continue
		}
		hasItem := string(key) == "items" && s.Open('[') && s.Peek() == '{'
		if hasItem && (ofAuditAPI || Of(b[s.Pos:]) == Audit) {
			return s.Pos
		}
		break
	}
	return 0
}

// ListItem returns the item that starts at list[at], and where the next starts, or 0. The last
// gets all that is left of a list that does not end as it should.
func ListItem(list []byte, at int) (item []byte, next int) {
	s := jsonscan.Scanner{Src: list, Pos: at}
	item = s.Skim()
	more := s.More('[')
	switch {
	case more && s.Peek() == '{':
		return item, s.Pos
	case more || !endsList(s):
		return list[at:], 0
	}
	return item, 0
}

// endsList reports whether s, which has passed the items of a list, has only the rest of its
// heading before it.
func endsList(s jsonscan.Scanner) bool {
	for s.More('{') {
		if key, _ := s.Key(nil); !listHeading.Has(key) {
			return false
		}
		s.Raw()
	}
	s.End()
	return s.Problem == ""
}
