// Package eventjson prints events as JSON for other programs to read: one object on each
// line, with the event's trace and its typed record.
//
//	var p eventjson.Printer
//	for r.Scan() {
//		if err := p.Print(out, r.Event()); err != nil {
//			return err
//		}
//	}
//
// This is the output of examples/tojson, and docs/tojson.md lists its keys. Later versions
// may add keys, and take none away. To store an event and get the same [kubelog.Event]
// back, use encoding/json instead.
package eventjson
