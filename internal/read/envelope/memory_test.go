package envelope

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/read/codec"
	"github.com/kubelog/kubelog/internal/scan/sniff"
)

const klogLine = "I0307 09:15:02.000431       1 a.go:7] text"

// unwrap takes off all that l can, and returns the text and its sender.
func unwrap(l *Guesser, line string) (string, Names) {
	l.Begin([]byte(line))
	for layers := 0; layers < MaxLayers && sniff.Of(l.Text) == sniff.Unknown; layers++ {
		if !l.Peel() && !l.Guess() && !l.Unmark() {
			l.Marker()
			break
		}
	}
	return string(l.Text), l.Names()
}

func TestStoredMemoryReadsTheNextLineAlike(t *testing.T) {
	for name, c := range map[string]struct{ first, next string }{
		"section": {"==== START logs for container c of pod n/p ====", "more"},
		"indent":  {"Mar  7 09:15:02 a b[1]: text", "                        more"},
		"paste":   {"[pod/a/b] > " + klogLine, "[pod/a/b] > more"},
		"prefix":  {"[pod/a/b] etcd-1  | " + klogLine, "[pod/a/b] etcd-1  | more"},
		"padding": {"<30>1 - a b 1 - - text", "<30>1 - a b 1 - -  more"},
	} {
		t.Run(name, func(t *testing.T) {
			var unbroken, resumed, fresh Guesser
			unwrap(&unbroken, c.first)
			taught, out := unbroken.Memory(), codec.Writing(nil)
			taught.Code(out)
			var m Memory
			for size := range len(out.Written()) + 1 {
				m = Memory{}
				in := codec.Reading(out.Written()[:size])
				m.Code(in)
				require.Equal(t, size == len(out.Written()), in.Complete())
			}
			resumed.SetMemory(m)

			read := func(l *Guesser) []any {
				text, names := unwrap(l, c.next)
				return []any{text, names}
			}
			want := read(&unbroken)
			assert.Equal(t, want, read(&resumed))
			assert.NotEqual(t, want, read(&fresh))
		})
	}
}
