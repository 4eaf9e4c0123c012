package logfile_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing/fstest"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/logfile"
)

// All slow requests in a support bundle, in the order of their times.
func Example() {
	ctx := context.Background()
	logs, err := logfile.Find(ctx, []string{"testdata/support.tar.gz"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer logs.Close()
	for m, err := range kubelog.Matches[etcdlog.SlowApply](logs.Events(ctx)) {
		if err != nil {
			log.Print(err) // of one file; the others go on
			continue
		}
		if slow := m.Record; !slow.Rejected {
			fmt.Println(m.Event.Time.Format(time.TimeOnly), m.Event.Origin.Host, slow.Took, slow.Request.Op, slow.Request.Key.Resource)
		}
	}
	// Output:
	// 09:15:02 cp-1 613ms range leases
	// 09:15:03 cp-2 1.4s range pods
	// 09:15:09 cp-1 220ms range configmaps
}

// What an end-to-end test would ask of its artifacts: was the disk slow? To find no such line is
// worth something only if etcd's log is there.
func ExampleFindFS() {
	ctx := context.Background()
	artifacts := fstest.MapFS{
		"cp-1/etcd.log": {Data: []byte(`{"level":"warn","ts":"2025-03-07T09:15:02Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.8s"}`)},
	}
	logs, err := logfile.FindFS(ctx, artifacts, nil)
	if err != nil {
		log.Fatal(err) // also if there is no log at all
	}
	defer logs.Close()
	var disk etcdlog.SlowFdatasync
	sawEtcd := false
	for e, err := range logs.Events(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		sawEtcd = sawEtcd || strings.Contains(e.Origin.String(), "etcd")
		if disk.Parse(e) != kubelog.ErrFormat {
			fmt.Printf("%s:%d: the disk took %v\n", e.Origin.Source, e.Line, disk.Took)
		}
	}
	if !sawEtcd {
		log.Fatal("the artifacts have no line of etcd's")
	}
	// Output:
	// cp-1/etcd.log:1: the disk took 1.8s
}

// Counting on all cores.
func ExampleSet_Each() {
	ctx := context.Background()
	logs, err := logfile.Find(ctx, []string{"testdata/support.tar.gz"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer logs.Close()
	var warnings atomic.Int64
	err = logs.Each(ctx, func(part *logfile.Part) error {
		var n int64
		for e := range part.Events() {
			if e.Level >= kubelog.LevelWarn {
				n++
			}
		}
		warnings.Add(n)
		return nil
	})
	fmt.Println(warnings.Load(), "warnings in", len(logs.Logs), "logs; error:", err)
	for _, skip := range logs.Skipped {
		fmt.Printf("%s is %s\n", filepath.Base(skip.Name), skip.Reason)
	}
	// Output:
	// 4 warnings in 3 logs; error: <nil>
	// pods.yaml is JSON or YAML, and no log
}

// Two seconds of a bundle as text. The apiserver's log has no year, and borrows etcd's.
func ExampleSet_Print() {
	ctx := context.Background()
	since := time.Date(2025, 3, 7, 9, 15, 3, 0, time.UTC)
	logs, err := logfile.Find(ctx, []string{"testdata/support.tar.gz"}, &logfile.Options{Since: since, Until: since.Add(2 * time.Second)})
	if err != nil {
		log.Fatal(err)
	}
	defer logs.Close()
	err = logs.Print(ctx, os.Stdout, func() logfile.Printer {
		return func(w io.Writer, e *kubelog.Event) error {
			_, err := fmt.Fprintln(w, e.Time.Format(time.DateTime), e.Origin.Host, e.Message)
			return err
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// 2025-03-07 09:15:03 cp-2 apply request took too long
	// 2025-03-07 09:15:04 cp-1 Failed to update lease
}

// A shipper that neither loses nor repeats an error, through rotations and restarts.
func ExampleFollow() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	out := bufio.NewWriter(os.Stdout)
	opts := &logfile.Options{StateFile: "/var/lib/shipper/state.json", Flush: out.Flush}
	for e, err := range logfile.Follow(ctx, []string{"/var/log/pods"}, opts) {
		if err != nil {
			log.Print(err)
		} else if e.Level >= kubelog.LevelError {
			fmt.Fprintln(out, e.Time, e.Origin.Pod, e.Message)
		}
	}
}
