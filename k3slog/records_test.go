package k3slog_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// sampleEvents returns the events of the test data.
func sampleEvents(tb testing.TB) (events []*kubelog.Event) {
	tb.Helper()
	cases, err := filepath.Glob("../testdata/cases/*/*.log")
	require.NoError(tb, err)
	for _, path := range append(cases, "../testdata/k3s.log", "../testdata/etcd.log") {
		log, err := os.ReadFile(path)
		require.NoError(tb, err)
		events = append(events, recordtest.Events(string(log))...)
	}
	return events
}

// TestRecords holds each type on the list to what all records promise.
func TestRecords(t *testing.T) {
	var records k3slog.Records
	samples := map[string][]*kubelog.Event{}
	for _, e := range sampleEvents(t) {
		checkLookUp(t, e)
		if record, err := records.Parse(e); err == nil {
			samples[record.RecordType()] = append(samples[record.RecordType()], e)
		}
	}
	for record := range records.All() {
		name := record.RecordType()
		assert.NotEmpty(t, samples[name], "testdata/cases has no %s", name)

		var list []kubelog.Attr
		for _, e := range samples[name] {
			assert.Zero(t, recordtest.Allocations(e, func(e *kubelog.Event) {
				_, _ = records.Parse(e)
				list = record.AppendAttrs(list[:0])
			}), "allocations for %s", e.Raw)
		}
	}
}

func TestEachPackageHasItsOwnRecords(t *testing.T) {
	var all k3slog.Records
	byPackage := map[string][]kubelog.Record{}
	for record := range all.All() {
		name := filepath.Base(reflect.TypeOf(record).Elem().PkgPath())
		byPackage[name] = append(byPackage[name], record)
	}
	require.Len(t, byPackage["trace"], 1)
	assert.ElementsMatch(t, slices.Concat(byPackage["etcdlog"], byPackage["trace"]), slices.Collect(new(etcdlog.Records).All()))
	assert.ElementsMatch(t, slices.Concat(byPackage["klog"], byPackage["trace"]), slices.Collect(new(klog.Records).All()))

	e := recordtest.Event(t, recordtest.Zap("slow fdatasync", `"took":"2s"`))
	record, err := new(etcdlog.Records).Parse(e)
	require.NoError(t, err)
	assert.IsType(t, new(etcdlog.SlowFdatasync), record)
	record, err = new(klog.Records).Parse(e)
	assert.True(t, record == nil && err == kubelog.ErrFormat)
}

// checkLookUp holds the look-up against trying every type in order.
func checkLookUp(t *testing.T, e *kubelog.Event) {
	t.Helper()
	var fast, slow k3slog.Records
	var want kubelog.Record
	wantErr := kubelog.ErrFormat
	for record := range slow.All() {
		recordtest.Check(t, record, e)
		if err := record.Parse(e); want == nil && err != kubelog.ErrFormat {
			want = record
			wantErr = err
		}
	}
	got, err := fast.Parse(e)
	require.Equal(t, wantErr, err, "%s", e.Raw)
	if want != nil {
		require.Equal(t, want.RecordType(), got.RecordType(), "%s", e.Raw)
		require.Equal(t, want.AppendAttrs(nil), got.AppendAttrs(nil), "%s", e.Raw)
	}
}

func FuzzRecords(f *testing.F) {
	var records k3slog.Records
	seeds := map[string]int{}
	for _, e := range sampleEvents(f) {
		if record, _ := records.Parse(e); record != nil && seeds[record.RecordType()] < 8 {
			seeds[record.RecordType()]++
			f.Add([]byte(e.Raw))
		}
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		for r := k3slog.NewReader(bytes.NewReader(log), nil); r.Scan(); {
			checkLookUp(t, r.Event())
			recordtest.Clipped(t, new(k3slog.Objects).Of(r.Event()))
		}
	})
}

func BenchmarkLookUp(b *testing.B) {
	var records k3slog.Records
	var untyped []*kubelog.Event
	for _, e := range recordtest.File(b, "k3s.log") {
		if record, _ := records.Parse(e); record == nil {
			untyped = append(untyped, e)
		}
	}
	for i := 0; b.Loop(); i++ {
		_, _ = records.Parse(untyped[i%len(untyped)])
	}
}
