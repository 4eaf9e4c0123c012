package klog

import (
	"io"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
	"github.com/kubelog/kubelog/internal/scan/traceblock"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// The formats that Kubernetes components write.
const (
	FormatText  kubelog.Format = "klog"      // the default
	FormatJSON  kubelog.Format = "klog-json" // --logging-format=json
	FormatAudit kubelog.Format = "audit"     // the apiserver's audit log, as JSON or as legacy text
)

// A Decoder is the [kubelog.Decoder] for klog's text, Kubernetes' JSON and the audit
// log, in any mix. The zero value is ready. It owns some of the text of the last event
// that it decoded, and is not safe for concurrent use.
type Decoder struct {
	scratch decode.Scratch

	// What recent lines had, since the next is likely to have it too.
	dates      stamp.KlogMemo
	auditDates stamp.ISOMemo
	threads    threadMemo
	trace      traceMemo
}

func init() { sniff.Covers[Decoder]() }

// NewReader returns a Reader of a Kubernetes component's log. The lines that
// etcd's client writes into it are plain events; k3slog reads those too.
func NewReader(src io.Reader, opts *kubelog.Options) *kubelog.Reader {
	return kubelog.NewReader(src, new(Decoder), opts)
}

// multiLineID is the ID of a record with a multi-line value. No trace has it.
const multiLineID = -1

// frame is the slow path of Frame.
func (d *Decoder) frame(line []byte) kubelog.Frame {
	switch sniff.Of(line) {
	case sniff.Klog:
		return d.frameHeader(line)
	case sniff.Trace:
		id, rest, _ := traceblock.Prefix(line)
		return kubelog.Frame{Part: tracePart(rest), ID: id, Format: FormatText}
	case sniff.KlogJSON:
		return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatJSON}
	case sniff.Audit, sniff.AuditText:
		return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatAudit}
	case sniff.KlogCut:
		return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatText}
	case sniff.KlogBanner:
		return kubelog.Frame{Part: kubelog.PartOpen, Format: FormatText}
	default:
		return kubelog.Frame{}
	}
}

// startsNoBlock reports whether a line with a header, whose caller is in the usual
// column, is neither from trace.go nor ends as the first line of a block does.
func startsNoBlock(line []byte) bool {
	if len(line) <= usualCaller+5 || line[usualCaller-1] != ' ' {
		return false
	}
	last := line[len(line)-1]
	return string(line[usualCaller:usualCaller+4]) != "trac" && last != ':' && last != '<'
}

func (d *Decoder) frameHeader(line []byte) kubelog.Frame {
	if startsNoBlock(line) {
		return kubelog.Frame{Part: kubelog.PartOpen, Format: FormatText}
	}
	message := line[min(word.Index(line, afterTime, ']')+len("] "), len(line)):]
	if id, rest, ok := traceblock.Prefix(message); ok {
		if word.HasSuffix(rest, "] END") { // a whole block, from rsyslog's #012 or a shipper
			return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatText}
		}
		d.trace.learn(message[:len(message)-len(rest)], id)
		return kubelog.Frame{Part: kubelog.PartFirst, ID: id, Format: FormatText}
	}
	if word.HasPrefix(message, `"`) && word.HasSuffix(message, "=<") {
		return kubelog.Frame{Part: kubelog.PartFirst, ID: multiLineID, Format: FormatText}
	}
	return kubelog.Frame{Part: kubelog.PartOpen, Format: FormatText}
}

func tracePart(item []byte) kubelog.Part {
	switch {
	case word.HasPrefix(item, `"`): // -skip_headers
		return kubelog.PartFirst
	case traceblock.IsEnd(item):
		return kubelog.PartLast
	default:
		return kubelog.PartMiddle
	}
}

// decode is the slow path of Decode.
func (d *Decoder) decode(record []byte, e *kubelog.Event) error {
	switch sniff.Of(record) {
	case sniff.Klog:
		return d.decodeText(record, e)
	case sniff.KlogJSON:
		return d.decodeJSON(record, e)
	case sniff.Audit:
		return d.decodeAudit(record, e)
	case sniff.AuditText:
		return d.decodeAuditText(record, e)
	case sniff.KlogCut:
		decode.Begin(e, FormatText)
		e.Level = levels[record[0]]
		return damagedHeader(record, 0, cutHeader, e)
	case sniff.KlogBanner:
		return decodeBanner(record, e)
	case sniff.Trace: // a block whose first line is lost
		decode.Begin(e, FormatText)
		e.Message = decode.Message(record)
		return nil
	default:
		return kubelog.ErrFormat
	}
}
