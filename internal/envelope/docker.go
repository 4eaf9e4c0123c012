package envelope

func docker(l *Line) bool { return wrapped(l) }
