package main

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/examples/internal/input"
	"github.com/kubelog/kubelog/k3slog"
)

func TestCrewPrintsWhatOnePrinterDoes(t *testing.T) {
	names, err := filepath.Glob("../../testdata/cases/*/*.log")
	require.NoError(t, err)
	var cases []byte
	for _, name := range append(names, "../../testdata/etcd.log") {
		log, err := os.ReadFile(name)
		require.NoError(t, err)
		cases = append(append(cases, log...), '\n')
	}
	large := strings.Repeat("x", shiftBytes+1) + "\n"
	coloured := "{\"level\":\"info\",\"msg\":\"a \x1b[01;31mmatch\x1b[m\"}\n"
	log := strings.Repeat(string(cases), 8) + large + large + coloured + string(cases)

	var want, got bytes.Buffer
	p := newPrinter(&want)
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		p.event(r.Event())
	}
	require.NoError(t, p.flush())
	require.NoError(t, printEvents(new(input.Log), k3slog.NewReader(strings.NewReader(log), nil), newCrew(&got, 2)))
	require.Equal(t, strings.Split(want.String(), "\n"), strings.Split(got.String(), "\n"))
}

type fullDisk struct{ writes int }

var errFullDisk = errors.New("no space left")

func (d *fullDisk) Write([]byte) (int, error) {
	d.writes++
	return 0, errFullDisk
}

func TestCrewStopsWhenOutputFails(t *testing.T) {
	src, out := strings.NewReader(strings.Repeat("a line\n", 1<<20)), new(fullDisk)
	require.ErrorIs(t, printEvents(new(input.Log), k3slog.NewReader(src, nil), newCrew(out, 2)), errFullDisk)
	require.Equal(t, 1, out.writes)
	require.NotZero(t, src.Len(), "it read on")
}
