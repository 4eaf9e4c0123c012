package k3slog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
)

// A TLSFailure is a handshake that failed. With [kubelog.ErrorClosed], it is mostly a
// check of the port, by a load balancer or a probe.
//
//	http: TLS handshake error from 192.0.2.9:40116: remote error: tls: bad certificate
//	"msg":"rejected connection on client endpoint","remote-addr":"192.0.2.9:40112","server-name":"","error":"EOF"
//	Failed to make webhook authorizer request: Post "https://authz.example.com/": x509: certificate signed by unknown authority
//
// Its Parse takes any error about a certificate, also in a line that [Records] gives to
// a type that says more. etcd's rejections of other members are an [etcdlog.Peer].
type TLSFailure struct {
	_      struct{}
	Action TLSAction
	// Remote is the client's address, with its port, and ServerName the name that it
	// asked for, if the line says. They are set for TLSIncoming.
	Remote, ServerName kubelog.Text
	Error              kubelog.Text
}

// A TLSAction is the side from which a [TLSFailure] is seen.
type TLSAction string

// The actions of a [TLSFailure].
const (
	TLSIncoming TLSAction = "incoming" // the server's
	TLSOutgoing TLSAction = "outgoing" // the client's
)

var (
	// The value says whether the wording is the structured one.
	tlsWordings = phrase.NewTable(map[string]bool{
		"rejected connection on client endpoint": true,
		"http: TLS handshake error from ":        false,
		"TLS handshake error from ":              false, // capnslog takes "http" for the package
	})
	tlsCues = catalog.Cues{Start: tlsWordings.Phrases(), Search: catalog.SearchCause, InError: []string{"x509", " tls"}}
)

// Parse fills in t from e, or returns [kubelog.ErrFormat] for another kind of event.
func (t *TLSFailure) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	structured, n := tlsWordings.Match(message)
	c := cursor.At(e, message[n:])
	switch {
	case n == 0:
		return t.parseOutgoing(cursor.ErrorText(e))
	case structured:
		*t = TLSFailure{Action: TLSIncoming, Remote: c.Text("remote-addr"), ServerName: c.Text("server-name"), Error: c.Text("error")}
	default:
		*t = TLSFailure{Action: TLSIncoming, Remote: c.Until(": ")}
		t.Error = c.Tail()
	}
	return nil
}

func (t *TLSFailure) parseOutgoing(text kubelog.Text) error {
	at := cursor.Find(text, "x509: ")
	if at < 0 {
		at = cursor.Find(text, "remote error: tls: ")
	}
	if at < 0 {
		return kubelog.ErrFormat
	}
	*t = TLSFailure{Action: TLSOutgoing, Error: text[at:]}
	return nil
}
