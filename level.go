package kubelog

import (
	"fmt"
	"strconv"
)

// A Level is the severity of an event. Levels compare in order of severity, and
// their values are OpenTelemetry's severity numbers.
type Level int8

// The levels. A record that states none has LevelUnknown.
const (
	LevelUnknown Level = 0
	LevelTrace   Level = 1
	LevelDebug   Level = 5
	LevelInfo    Level = 9
	LevelWarn    Level = 13
	LevelError   Level = 17
	LevelFatal   Level = 21
	LevelPanic   Level = 22
)

var levelNames = [...]string{
	LevelUnknown: "unknown",
	LevelTrace:   "trace",
	LevelDebug:   "debug",
	LevelInfo:    "info",
	LevelWarn:    "warn",
	LevelError:   "error",
	LevelFatal:   "fatal",
	LevelPanic:   "panic",
}

// String returns the level's name in lower case, or its number if it has none.
func (l Level) String() string {
	if l >= 0 && int(l) < len(levelNames) && levelNames[l] != "" {
		return levelNames[l]
	}
	return strconv.Itoa(int(l))
}

// MarshalText returns what String does.
func (l Level) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads what String returns.
func (l *Level) UnmarshalText(b []byte) error {
	for level, name := range levelNames {
		if name != "" && name == string(b) {
			*l = Level(level)
			return nil
		}
	}
	n, err := strconv.ParseInt(string(b), 10, 8)
	if err != nil {
		return fmt.Errorf("unknown level %q: want trace, debug, info, warn, error, fatal or panic", b)
	}
	*l = Level(n)
	return nil
}
