package reading

import (
	"strings"
	"testing"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/k3slog"
)

func texts(e *kubelog.Event) []kubelog.Text {
	all := []kubelog.Text{e.Raw, e.Message, e.Logger, e.Caller.File}
	for _, f := range e.Fields {
		all = append(all, f.Key, f.Value.Text())
	}
	return all
}

func TestCloneSharesNothing(t *testing.T) {
	for _, c := range []envelope{envelopes[0], syslogFile, docker} {
		log := c.carry(everyRecord(), "node-a")
		var clones []*kubelog.Event
		r := k3slog.NewReader(strings.NewReader(log), in2024())
		for r.Scan() {
			e := r.Event()
			clones = append(clones, e.Clone())
			for _, text := range texts(e) {
				clear(text)
			}
			clear(e.Fields)
		}
		r.Reset(strings.NewReader(strings.ToUpper(log)))
		scanAll(r)

		var got []result
		for _, e := range clones {
			got = append(got, resultOf(e))
		}
		logtest.Equal(t, read(t, log, in2024()), got)
	}
}

func TestAppendingTouchesNoNeighbour(t *testing.T) {
	for _, c := range envelopes {
		log := c.carry(everyRecord(), "node-a")
		var got []result
		for r := k3slog.NewReader(strings.NewReader(log), in2024()); r.Scan(); {
			e := r.Event()
			for _, text := range texts(e) {
				_ = append(text, "overwritten"...)
			}
			_ = append(e.Fields, kubelog.Field{Key: kubelog.Text("added")})
			got = append(got, resultOf(e))
		}
		logtest.Equal(t, read(t, log, in2024()), got)
	}
}

func TestAnyByteReachesTheEvent(t *testing.T) {
	var all []byte
	for c := range 256 {
		if c != '\n' {
			all = append(all, byte(c))
		}
	}
	text := "bytes " + string(all)
	for _, c := range []envelope{envelopes[0], criWhole, podPrefix, stern} {
		events := read(t, c.carry(header+text+"\n"+text+"\n\n"+text, "node-a"), nil)
		logtest.Equal(t, []string{"1 klog: " + text + "\n" + text, "4 plain: " + text}, outline(events))
	}
}
