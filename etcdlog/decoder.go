package etcdlog

import (
	"io"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// The formats that etcd writes.
const (
	FormatZap        kubelog.Format = "zap"         // JSON, the default from 3.5
	FormatZapConsole kubelog.Format = "zap-console" // --log-format=console
	FormatCapnslog   kubelog.Format = "capnslog"    // the default up to 3.4
	FormatGoLog      kubelog.Format = "golog"       // raft's and gRPC's own lines beside capnslog
)

// A Decoder is the [kubelog.Decoder] for all that etcd writes. The zero value is
// ready. It owns some of the text of the last event that it decoded, and is not
// safe for concurrent use.
type Decoder struct {
	scratch decode.Scratch
	dates   stamp.ISOMemo
}

func init() { sniff.Covers[Decoder]() }

// NewReader returns a Reader of an etcd log.
func NewReader(src io.Reader, opts *kubelog.Options) *kubelog.Reader {
	return kubelog.NewReader(src, new(Decoder), opts)
}

// Frame implements [kubelog.Decoder].
func (*Decoder) Frame(line []byte) kubelog.Frame {
	if sniff.IsZap(line) && !sniff.MayEndInShippersKeys(line) {
		return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatZap}
	}
	switch sniff.Of(line) {
	case sniff.Zap:
		return kubelog.Frame{Part: kubelog.PartWhole, Format: FormatZap}
	case sniff.ZapConsole:
		return kubelog.Frame{Part: consolePart(line), Format: FormatZapConsole}
	case sniff.Capnslog:
		return kubelog.Frame{Part: kubelog.PartOpen, Format: FormatCapnslog}
	case sniff.GoLog:
		return kubelog.Frame{Part: kubelog.PartOpen, Format: FormatGoLog}
	default:
		return kubelog.Frame{}
	}
}

// decodeOther is Decode for all but zap's usual start.
func (d *Decoder) decodeOther(record []byte, e *kubelog.Event) error {
	switch sniff.Of(record) {
	case sniff.Zap:
		return d.decodeZap(record, e)
	case sniff.ZapConsole:
		d.scratch.Reset()
		return d.decodeConsole(record, e)
	case sniff.Capnslog:
		return decodeCapnslog(record, e)
	case sniff.GoLog:
		return decode.GoLog(record, e)
	default:
		return kubelog.ErrFormat
	}
}
