// Package kubelog turns the logs of a Kubernetes control plane into typed events.
//
// A [Reader] reads a log as it arrives: bare, from journalctl or syslog, from a
// CRI or Docker file, from kubectl, exported from a cloud, or pasted into a bug
// report. Get one from the package that knows your program's formats:
//
//   - etcdlog, for etcd;
//   - klog, for kube-apiserver and the other components;
//   - k3slog, for k3s and RKE2, and for a file that could hold anything.
//
// Each [Event] is one logging call, however many lines that took:
//
//	for e, err := range k3slog.NewReader(f, nil).All() {
//		if err != nil {
//			return err
//		}
//		fmt.Println(e.Time, e.Level, e.Message, e.Fields.Get("err"))
//	}
//
// Those packages also have typed records, such as etcdlog.SlowApply, and package
// trace has a tree of spans. [Matches] yields those of one type, for you to keep. To
// allocate nothing, declare one and call its Parse on every event; [ErrFormat] means
// "another kind of event". To find the [Record] of an event among all types with one
// look-up, use k3slog.Records.
//
// Package logfile does whole jobs: folders and bundles, merging by time, time
// windows, all cores, and following files and the streams of pods.
//
// # Nothing is lost
//
// Every line that is not blank belongs to exactly one event, unless it is an audit
// webhook's EventList, which gives one for each item. A line in no known format is an event with [FormatPlain]. A damaged record
// is an event with Err set and all that could be read. [Reader.Err] reports only
// failures to read.
//
// # Who owns the bytes
//
// The Reader does, which is why reading allocates nothing. An event is valid until the
// next is read. Its [Text] and [Value], each record that is parsed from it, and any copy
// of these are valid exactly as long as it is. Strings last. To keep more, or to hand it to
// another goroutine, call String on a text, or Clone on a record or an event. What is parsed
// from a cloned event lasts too.
//
// Run your tests with -race. Text is then overwritten with "<expired:use-Clone>" as soon as
// it expires, so a test that reads it afterwards fails however short its log is.
//
// # Time
//
// klog and syslog write neither a year nor a zone. The Reader takes them from the
// envelope, the [Options] or other events, later ones included. What it had to
// guess is flagged in Event.Assumed.
//
// # Passing events on
//
// [Event.AppendPattern] gives a key for events of the same kind, and
// [Event.SlogRecord] a record for any handler of log/slog. An Event can also be
// marshalled to JSON and back. For other programs to read, package eventjson prints it
// with its trace and its typed record, and json.Unmarshal reads that back too. A [Redactor] takes out the secrets first.
//
// # Beyond one reading
//
// [Reader.Checkpoint] and [Reader.Resume] stop and go on, in another process too.
// [Reader.Survey] tells a log from other files, and [Reader.Cut] shares one among goroutines.
// An [Assembler] is the same machine for lines that are pushed to it, and a
// [Decoder] of your own adds a format that then works in every envelope.
//
// The package logs nothing and never changes its input. It starts a goroutine only to
// limit a wait for a stream: see Options.Lookahead.
package kubelog
