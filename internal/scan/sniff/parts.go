package sniff

import "github.com/kubelog/kubelog/internal/scan/word"

// IsContinuation reports whether b can only be a later line of a record: it starts with a tab,
// or it EndsBlock.
func IsContinuation(b []byte) bool { return word.HasPrefix(b, "\t") || EndsBlock(b) }

// EndsBlock reports whether b ends a block although no Decoder says so. That is the last line
// of a multi-line klog value.
func EndsBlock(b []byte) bool { return word.HasPrefix(b, " >") }
