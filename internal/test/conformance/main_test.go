package conformance

import (
	"bytes"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

func TestMain(m *testing.M) {
	// The command line is parsed later, and so overrides these.
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true",
		"test.fuzzminimizetime": "20x", // by default, a minute would go to each long input that is new
	} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	os.Exit(m.Run())
}

// readAll returns the events in what a producer wrote.
func readAll(t require.TestingT, output []byte) (events []*kubelog.Event) {
	r := k3slog.NewReader(bytes.NewReader(output), &kubelog.Options{Location: time.Local})
	for r.Scan() {
		require.NoError(t, r.Event().Err, "%s", r.Event().Raw)
		events = append(events, r.Event().Clone())
	}
	require.NoError(t, r.Err())
	return events
}

// readOne calls write twice, and returns the second event. That there are two
// shows that the record neither falls apart nor runs into its neighbour.
func readOne(t *rapid.T, output *bytes.Buffer, write func()) *kubelog.Event {
	output.Reset()
	write()
	write()
	t.Logf("logged:\n%s", output)
	events := readAll(t, output.Bytes())
	require.Len(t, events, 2)
	require.Equal(t, events[0].Message, events[1].Message)
	return events[1]
}

// requireRecent checks the time of an event that a producer has just stamped
// with its own clock, to the second or better.
func requireRecent(t *rapid.T, since time.Time, e *kubelog.Event) {
	require.WithinRange(t, e.Time, since.Add(-time.Second), time.Now().Add(time.Millisecond))
}

// fuzz lets the fuzzer make a property's choices. It starts from random ones, as
// a short input runs out before the property has drawn its values.
func fuzz(f *testing.F, property func(*rapid.T)) {
	f.Helper()
	source := rand.NewChaCha8([32]byte{})
	for range 16 {
		seed := make([]byte, 4096)
		_, _ = source.Read(seed) // never fails
		f.Add(seed)
	}
	f.Fuzz(rapid.MakeFuzz(property))
}
