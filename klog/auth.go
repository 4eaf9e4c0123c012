package klog

import (
	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
)

// An AuthFailure is a request whose credentials a server did not accept, or could not
// check. The line does not name the client.
//
//	"Unable to authenticate the request" err="[invalid bearer token, service account token has expired]"
//	Unable to authenticate the request due to an error: x509: certificate has expired or is not yet valid
type AuthFailure struct {
	_ struct{}
	// Error can be a list in brackets, with an error for each way that was tried.
	Error kubelog.Text
}

const authWording = "Unable to authenticate the request"

// Parse fills in a from e, or returns [kubelog.ErrFormat] for another kind of event.
func (a *AuthFailure) Parse(e *kubelog.Event) error {
	c := cursor.At(e, cursor.Message(e))
	if !c.Skip(authWording) {
		return kubelog.ErrFormat
	}
	c.Skip(" due to an error")
	a.Error = c.Need("err", c.Cause())
	return c.Err
}
