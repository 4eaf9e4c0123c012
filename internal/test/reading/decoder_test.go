package reading

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
)

// An ownFormat is a user's Decoder of the records that start with it.
type ownFormat string

func (f ownFormat) Frame(line []byte) kubelog.Frame {
	if bytes.HasPrefix(line, []byte(f)) {
		return kubelog.Frame{Part: kubelog.PartOpen, Format: "own"}
	}
	return kubelog.Frame{}
}

func (f ownFormat) Decode(record []byte, e *kubelog.Event) error {
	e.Format = "own"
	e.Message = record[len(f):]
	return nil
}

func (f ownFormat) read(log string) []result {
	return scanAll(kubelog.NewReader(strings.NewReader(log), f, in2024()))
}

var ownFormats = []ownFormat{"backup done ", "JOB/7 ", "~ok~ ", "backup: ", "2024-03-07 09:15:02 | ", "2024-03-07T09:15:02Z ok ", "07.03.2024 "}

// checkOwnFormat holds a log in an envelope against its bare lines.
func checkOwnFormat(t *testing.T, f ownFormat, c envelope, bare string) {
	t.Helper()
	if c.damage != nil {
		bare = c.damage(bare)
	}
	var want, got []string
	for _, e := range f.read(bare) {
		require.NotEmpty(t, e.Format)
		want = append(want, string(e.Format)+": "+e.Raw+" from "+c.originOf(e.Origin, "node-a").String())
	}
	for _, e := range f.read(c.carry(bare, "node-a")) {
		got = append(got, string(e.Format)+": "+e.Raw+e.Err+" from "+e.Origin.String())
	}
	logtest.Equal(t, want, got)
}

func TestOwnFormatInAnyEnvelope(t *testing.T) {
	for _, c := range envelopes {
		for _, f := range ownFormats {
			t.Run(c.name+"/"+string(f), func(t *testing.T) {
				checkOwnFormat(t, f, c, strings.ReplaceAll("@first\n@second of three lines\n\tindented\nand not\n@third", "@", string(f)))
			})
		}
	}
}

// These envelopes are known by the record in them, or leave out a part that a record could be
// mistaken for.
func TestOwnFormatShowsItsEnvelope(t *testing.T) {
	for _, c := range []envelope{
		{name: "syslog without a tag", wrap: prefix("Mar  7 09:15:03 @ "), origin: talos.origin},
		{name: "syslog without a host", wrap: prefix("Mar  7 09:15:03 ")},
		{name: "a JSON message alone", wrap: inJSON(`{"message":MSG,"mine":1}`)},
		{name: "logrus", wrap: inJSON(`time="2024-03-07 09:15:03" level=info msg=MSG`)},
		{name: "logrus JSON", wrap: inJSON(`{"level":"info","msg":MSG,"time":TIME}`)},
		{name: "Go's log", wrap: prefix("2024/03/07 09:15:03 ")},
		{name: "five columns", wrap: prefix("1 2 3 4 5 ")},
		{name: "a box", wrap: prefix("│")},
	} {
		for _, f := range ownFormats {
			t.Run(c.name+"/"+string(f), func(t *testing.T) { checkOwnFormat(t, f, c, string(f)+"first\n"+string(f)+"second") })
		}
	}
}

func TestOwnFormatInAnyExport(t *testing.T) {
	const f ownFormat = "backup done "
	lines := []string{string(f) + "first", "\tindented", string(f) + "second"}
	bare := []export{
		batch("messages alone", `[ENTRIES]`, envelope{wrap: inJSON(`MSG`)}, indent),
		batch("rows without names", `[ENTRIES]`, envelope{wrap: inJSON(`[TIME,MSG]`)}, compact),
	}
	for _, x := range slices.Concat(exports, bare) {
		t.Run(x.name, func(t *testing.T) { logtest.Equal(t, essence(f.read(join(lines...))), essence(f.read(x.write(lines)))) })
	}
}

func TestOwnFormatInProseIsNoEvent(t *testing.T) {
	for _, before := range []string{"then I saw ", `last="`, "Note: ", strings.Repeat("a1 ", 200)} {
		line := before + "backup done at last"
		assert.Equal(t, []string{"1 plain: " + line}, outline(ownFormats[0].read(line)))
	}
}
