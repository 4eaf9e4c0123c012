package sniff

import "reflect"

// builtIn has the types of this module's Decoders. A type that embeds one may know more formats,
// so no method could say this.
var builtIn = map[reflect.Type]bool{}

// Covers says that Of knows every format of the Decoder type D. It is for an init function.
func Covers[D any]() { builtIn[reflect.TypeFor[*D]()] = true }

// IsCovered reports whether Covers was called for the type of a Decoder.
func IsCovered(decoder any) bool { return builtIn[reflect.TypeOf(decoder)] }
