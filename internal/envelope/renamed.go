package envelope

// Steady is the former name of AllowsFastPath.
func (l *Line) Steady() bool { return l.AllowsFastPath() }

// BeginAgain is the former name of BeginFast.
func (l *Line) BeginAgain(b []byte) bool { return l.BeginFast(b) }

// StartsRecord is the former name of NoteRecord.
func (l *Line) StartsRecord() { l.NoteRecord() }

// Inherit is SetMemory of other's Memory.
func (l *Line) Inherit(other *Line) { l.SetMemory(other.Memory()) }
