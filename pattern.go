package kubelog

import "github.com/kubelog/kubelog/internal/scan/pattern"

// AppendPattern appends e's Message to dst, with <*> for each part that varies.
// Events of the same kind have the same pattern, so it is a key to count them by:
//
//	error retrieving resource lock kube-system/kube-scheduler: etcdserver: leader changed
//	error retrieving resource lock <*>: <*>
//
// What varies is numbers, addresses, paths, names, whatever is in quotes or
// brackets, and the error or the details after a statement's colon. Words such
// as v1beta1 and x509 stay. Where the Message is empty or is Kubernetes'
// "Unhandled Error", the pattern is that of the field err. An audit event keeps
// its verb, resource and status.
//
// A pattern covers the first line, and is at most 320 bytes long. It depends on
// the Format, Message and Fields alone, so it is the same in every run and on
// every machine. It is a guess from the text, which a later version of this package
// may improve: compare only patterns that one version made.
//
// AppendPattern does not allocate if dst has room.
func (e *Event) AppendPattern(dst []byte) []byte {
	if e.Format == "audit" { // klog.FormatAudit
		return pattern.AppendRequest(dst, e.Message)
	}
	if len(e.Message) == 0 || string(e.Message) == "Unhandled Error" {
		if err := e.Fields.Get("err").Text(); len(err) > 0 {
			return pattern.Append(dst, err, pattern.Printf)
		}
	}
	for i := range e.Fields {
		// klog's JSON gives every record its verbosity, and zap every error its stack.
		if key := e.Fields[i].Key; string(key) != "v" && string(key) != "stacktrace" {
			return pattern.Append(dst, e.Message, pattern.Structured)
		}
	}
	return pattern.Append(dst, e.Message, pattern.Printf)
}
