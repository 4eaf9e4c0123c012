package arena

// A Ref leads from an event to its Arena. The zero Ref is that of an event that lasts.
//
// Events hold it in an exported field, since go-cmp refuses a struct with any other. So it
// has functions in place of methods, which users could call.
type Ref struct {
	arena *Arena
	fixed bool // the event's owner resets the Arena, and no Decoder lends another
}

// Equal reports true: where an event's records are kept is no part of what it says.
func (Ref) Equal(Ref) bool { return true }

// Fixed returns the Ref for the event of an owner that resets a before each new one.
func Fixed(a *Arena) Ref { return Ref{arena: a, fixed: true} }

// Of returns the Arena that r leads to, which may be nil.
func Of(r Ref) *Arena { return r.arena }

// Lend resets a and has r lead to it, unless r is Fixed.
func Lend(a *Arena, r *Ref) {
	if !r.fixed {
		a.Reset()
		r.arena = a
	}
}
