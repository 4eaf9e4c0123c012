package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A DialFailure is a connection that gRPC could not make. In the apiserver's log it is
// mostly one to etcd, and a few are normal at a start.
//
//	[core] [Channel #7 SubChannel #8] grpc: addrConn.createTransport failed to connect to {Addr: "192.0.2.1:2379", ServerName: "a", }. Err: connection error: ...
//	grpc: addrConn.createTransport failed to connect to {https://192.0.2.1:2379  <nil> 0 <nil>}. Err: connection error: .... Reconnecting...
type DialFailure struct {
	_ struct{}
	// Remote is as printed: an address with its port, a URL or a socket.
	Remote kubelog.Text
	Error  kubelog.Text
}

const dialWording = "addrConn.createTransport failed to connect to "

var dialCues = catalog.Cues{FirstBytes: "[", Start: []string{"grpc: ", dialWording}}

// Parse fills in d from e, or returns [kubelog.ErrFormat] for another kind of event.
func (d *DialFailure) Parse(e *kubelog.Event) error {
	c := cursor.At(e, cursor.WholeMessage(e)) // some versions print the address as indented JSON
	for word.HasPrefix(c.Rest, "[") && c.Past("]") {
		c.Skip(" ")
	}
	c.Skip("grpc: ") // capnslog takes it for the package
	if !c.Skip(dialWording) {
		return kubelog.ErrFormat
	}
	address := cursor.At(e, c.Until(". Err"))
	address.Skip("{")
	if address.Skip(`Addr: "`) || address.Past(`"Addr": "`) {
		d.Remote = address.Until(`"`)
	} else {
		d.Remote = address.Until(" ")
	}
	c.Rest = bytes.TrimLeft(cursor.OwnLine(e, c.Rest), " :")
	c.TrimSuffix(". Reconnecting...")
	d.Error = c.Need("Err", c.Tail())
	return c.Err
}
