package sniff

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/scan/jsonscan"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A shipper that parses a JSON record can merge its keys with its own. The object is then a wrapper:
//
//	{"date":1741338902.1,"stream":"stderr","level":"warn","ts":"...","msg":"...","kubernetes":{"pod_name":"etcd-0"}}

// shippers lists the keys that they add. A record has no mark. It may have any of the other
// keys, so those count as the shipper's only beside one of its marks.
var shippers = [...]struct{ marks, others word.List }{
	{ // Fluent Bit, Fluentd, and whatever writes to Elasticsearch
		marks:  word.List{"kubernetes", "_p", "logtag", "@timestamp"},
		others: word.List{"stream", "date", "docker", "tag"},
	},
	{ // Vector
		marks:  word.List{"source_type"},
		others: word.List{"file", "host", "stream", "timestamp"},
	},
	{ // the Beats and Elastic Agent
		marks:  word.List{"ecs", "@metadata", "data_stream", "elastic_agent"},
		others: word.List{"agent", "cloud", "container", "event", "host", "input", "log", "orchestrator", "stream", "tags"},
	},
	{ // Logstash
		marks:  word.List{"@version"},
		others: word.List{"host", "tags"},
	},
}

// Shippers is the set of those whose marks an object has. The zero value is empty.
type Shippers uint8

// ShippersOf returns those that have added keys to a JSON object.
func ShippersOf(object []byte) (found Shippers) {
	s := jsonscan.Scanner{Src: object}
	first := true
	for key := range s.Keys(nil) {
		found |= markedBy(key, s.Raw(), first)
		first = false
	}
	return found
}

// markedBy returns the shipper that a member is a mark of, if any.
func markedBy(key, value []byte, isFirst bool) Shippers {
	const fluentBit = 1
	switch {
	case string(key) == "kubernetes" && !bytes.Contains(value, []byte(`"pod`)) && !bytes.Contains(value, []byte(`"namespace`)):
		return 0 // a field of the record's, such as a version
	case string(key) == "date" && isFirst && word.HasShape(value, "0000000000"):
		return fluentBit
	}
	for i := range shippers {
		if shippers[i].marks.Has(firstSegment(key)) {
			return 1 << i
		}
	}
	return 0
}

// HaveAdded reports whether a key is that of one of the shippers.
func (found Shippers) HaveAdded(key []byte) bool {
	key = firstSegment(key)
	for i := range shippers {
		if found&(1<<i) != 0 && (shippers[i].marks.Has(key) || shippers[i].others.Has(key)) {
			return true
		}
	}
	return false
}

// firstSegment returns the top of a path that has been flattened into one key.
func firstSegment(key []byte) []byte { return key[:word.Index(key, 0, '.')] }

// MayEndInShippersKeys is a quick test for a line that starts as its program wrote it. Such a line counts as
// merged only if it ends in an object with an underscore, as that of the key "kubernetes" is.
func MayEndInShippersKeys(b []byte) bool {
	const tail = 256
	return word.HasSuffix(b, "}}") && bytes.IndexByte(b[max(len(b)-tail, 0):], '_') >= 0
}
