package kubelog

import (
	"bytes"

	"github.com/kubelog/kubelog/internal/fastpath"
)

// An ErrorKind is the cause that the text of an error names. It is empty if the text
// names none of these. More may be added.
//
// A record that has an error is an [ErrorRecord]. For an event without a record, give
// [ErrorKindOf] its field err or error, or its Message.
type ErrorKind string

// The kinds of error. A text that fits several has the first of them.
const (
	ErrorCertExpired   ErrorKind = "cert_expired" // or not yet valid
	ErrorCertUntrusted ErrorKind = "cert_untrusted"
	ErrorCertInvalid   ErrorKind = "cert_invalid" // missing, or wrong in another way
	ErrorDiskFull      ErrorKind = "disk_full"
	ErrorQuota         ErrorKind = "quota" // etcd's database is at its limit
	ErrorNoLeader      ErrorKind = "no_leader"
	ErrorLeaderChanged ErrorKind = "leader_changed"
	ErrorOverloaded    ErrorKind = "overloaded"
	ErrorTooLarge      ErrorKind = "too_large" // a request or a response
	ErrorLocked        ErrorKind = "locked"    // SQLite's database
	ErrorRefused       ErrorKind = "refused"   // nothing listens there
	ErrorUnreachable   ErrorKind = "unreachable"
	ErrorTimeout       ErrorKind = "timeout"
	ErrorCanceled      ErrorKind = "canceled"
	ErrorClosed        ErrorKind = "closed" // the other side ended the connection
)

// errorPhrases puts causes before the symptoms that come with them.
var errorPhrases = []struct {
	kind    ErrorKind
	phrases []string
}{
	{ErrorCertExpired, []string{"certificate has expired", "tls: expired certificate"}},
	{ErrorCertUntrusted, []string{"unknown authority", "unknown certificate authority"}},
	{ErrorCertInvalid, []string{"x509: ", "tls: bad certificate", "provide a certificate"}},
	{ErrorDiskFull, []string{"no space left on device", "disk is full"}},
	{ErrorQuota, []string{"database space exceeded"}},
	{ErrorNoLeader, []string{"etcdserver: no leader"}},
	{ErrorLeaderChanged, []string{"etcdserver: leader changed"}},
	{ErrorOverloaded, []string{"too many requests"}},
	{ErrorTooLarge, []string{"request is too large", "larger than max"}},
	{ErrorLocked, []string{"database is locked"}},
	{ErrorRefused, []string{"connection refused"}},
	{ErrorUnreachable, []string{"no route to host", "network is unreachable", "no such host"}},
	{ErrorTimeout, []string{"timed out", "deadline exceeded", "Client.Timeout", " timeout"}},
	{ErrorCanceled, []string{"context canceled"}},
	{ErrorClosed, []string{"EOF", "connection reset", "broken pipe", "connection lost"}},
}

// ErrorKindOf returns the kind of the error with that text. It does not allocate.
func ErrorKindOf(text []byte) ErrorKind {
	if !fastpath.Disabled {
		return errorKindFast(text)
	}
	for _, row := range errorPhrases {
		for _, phrase := range row.phrases {
			if bytes.Contains(text, []byte(phrase)) {
				return row.kind
			}
		}
	}
	return ""
}
