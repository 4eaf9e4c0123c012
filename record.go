package kubelog

// A Record is a typed record: the values of one kind of line, as Go values that
// are the same for every version's wording. The packages etcdlog, klog and k3slog
// declare them, and each has a type Records that finds the one for an event.
//
// The interface will never gain a method.
type Record interface {
	// Parse fills in the record from an event. It returns [ErrFormat] for another
	// kind of event, and leaves the record as it was. With a [*FieldError], the
	// other values are filled in.
	Parse(*Event) error

	// RecordType returns the name of the Go type, without its package.
	RecordType() string

	// AppendAttrs appends the values that have something to say, always in the same
	// order, and allocates only to grow the slice. They are valid while the event is,
	// and until the next Parse into the record.
	AppendAttrs([]Attr) []Attr
}
