package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/klog"
)

// A parser passes every record of a log to a sink.
type parser struct {
	name string
	read func(data []byte, s *sink) error
}

// A workload is a log and its parsers, of which the first is kubelog.
type workload struct {
	name, file string
	// splitsPairs is set if every parser splits structured messages.
	splitsPairs bool
	starts      func(line []byte) bool   // whether a line starts a record
	wants       func(record []byte) bool // nil for all records
	parsers     []parser
}

func workloads() []workload {
	always := func([]byte) bool { return true }
	return []workload{
		{name: "etcd", file: "etcd.log", starts: always, parsers: []parser{
			{"kubelog", library(new(etcdlog.Decoder))},
			{"jsonparser", byLine(withJSONParser())},
			{"sonic", byLine(withSonic())},
			{"fastjson", byLine(withFastJSON())},
			{"jsontext", byLine(withJSONText())},
			{"encoding/json", byLine(withEncodingJSON())},
		}},
		{name: "klog", file: "kube-apiserver.log", starts: klogHeader.Match, parsers: []parser{
			{"kubelog", library(new(klog.Decoder))},
			{"strings.Cut", byKlogRecord(klogByCut)},
			{"regexp", byKlogRecord(klogByRegexp)},
		}},
		{name: "k3s", file: "k3s.log", starts: always, parsers: []parser{
			{"kubelog", library(new(k3slog.Decoder))},
			{"strings.Cut, jsonparser", byLine(syslogByCut(mixed(klogByCut, withJSONParser())))},
			{"go-syslog, strings.Cut, jsonparser", byLine(withGoSyslog(mixed(klogByCut, withJSONParser())))},
			{"go-syslog, regexp, encoding/json", byLine(withGoSyslog(mixed(klogByRegexp, withEncodingJSON())))},
		}},
		{name: "structured", file: "bench/structured.log", starts: always, splitsPairs: true, parsers: []parser{
			{"kubelog", library(new(klog.Decoder))},
			{"strings.Cut, strconv", byLine(withPairs(klogByCut))},
			{"regexp, strconv", byLine(withPairs(klogByRegexp))},
		}},
		{name: "audit", file: "bench/audit.log", starts: always, parsers: auditParsers()},
		{name: "slow", file: "etcd.log", starts: always, wants: isSlowRequest, parsers: []parser{
			{"kubelog", slowByLibrary()},
			{"jsonparser, strings.Cut", slowByJSONParser()},
		}},
	}
}

// load draws records from the workload's file until they fill size bytes.
func (w workload) load(dir string, size int) (data []byte, count int, err error) {
	file, err := os.ReadFile(filepath.Join(dir, w.file))
	if err != nil {
		return nil, 0, err
	}
	var records [][]byte
	for line := range bytes.Lines(file) {
		if w.starts(line) {
			records = append(records, nil)
		}
		if last := len(records) - 1; last >= 0 && len(bytes.TrimSpace(line)) > 0 {
			records[last] = append(records[last], line...)
		}
	}
	if w.wants != nil {
		records = slices.DeleteFunc(records, func(r []byte) bool { return !w.wants(r) })
	}
	if len(records) == 0 || !bytes.HasSuffix(file, []byte("\n")) {
		return nil, 0, fmt.Errorf("%s: want records, and a final newline", w.file)
	}
	for rng := rand.New(rand.NewPCG(7, 7)); len(data) < size; count++ {
		data = append(data, records[rng.IntN(len(records))]...)
	}
	return data, count, nil
}

// compare returns an error unless all parsers read the same from data.
func (w workload) compare(data []byte) error {
	var want []kept
	for i, p := range w.parsers {
		s := sink{keep: true}
		if err := p.read(data, &s); err != nil {
			return fmt.Errorf("%s: %s: %w", w.name, p.name, err)
		}
		if i == 0 {
			want = s.kept
			continue
		}
		if len(s.kept) != len(want) {
			return fmt.Errorf("%s: %s read %d records, kubelog %d", w.name, p.name, len(s.kept), len(want))
		}
		for n, got := range s.kept {
			if !w.splitsPairs {
				got = splitLike(want[n], got)
			}
			if diff := cmp.Diff(want[n], got); diff != "" {
				return fmt.Errorf("%s: record %d (-kubelog +%s):\n%s", w.name, n+1, p.name, diff)
			}
		}
	}
	return nil
}

// splitLike allows for the work that only kubelog does: it splits a structured klog
// message into its text and its pairs.
func splitLike(want, got kept) kept {
	if quoted, err := strconv.QuotedPrefix(got.Record.Message); err == nil && got.Record.Thread != 0 && got.Record.Message != want.Record.Message {
		message, _ := strconv.Unquote(quoted)
		got.Record.Message = strings.TrimRight(message, "\n")
		got.Fields = want.Fields
	}
	return got
}
