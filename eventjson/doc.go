// Package eventjson prints events as JSON for other programs to read: one object on each
// line, with the event's trace and the typed record that [k3slog.Records] finds in it.
//
//	out := bufio.NewWriter(os.Stdout)
//	var p eventjson.Printer
//	for r.Scan() {
//		if err := p.Print(out, r.Event()); err != nil {
//			return err
//		}
//	}
//	return out.Flush()
//
// This is the output of the program tojson, whose [manual] lists the keys. A key keeps its
// meaning and its type in later versions. Those may add keys, order them otherwise, and
// find a record in more events.
//
// json.Unmarshal reads a line back into a [kubelog.Event], from which the same record can be parsed.
// The event then has no Raw. To store all of one, give it to json.Marshal.
//
// [manual]: https://github.com/kubelog/kubelog/blob/main/docs/tojson.md
package eventjson
