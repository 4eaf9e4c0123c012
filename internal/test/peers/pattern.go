package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/jaeyo/go-drain3/pkg/drain3"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

// patternLogs are the files of the test data whose messages are turned into patterns.
var patternLogs = []string{"etcd.log", "kube-apiserver.log", "k3s.log", "bench/structured.log"}

// batchSize is how many messages are timed as one. That takes well under a
// millisecond, so even on a busy machine some round is not interrupted.
const batchSize = 200

// A message is the text that both miners get: the first line of an event's message, or
// of its error if the message says nothing.
type message struct {
	text       []byte
	structured bool
}

// reportPatterns times Event.AppendPattern beside Drain. The two group messages
// differently, so there is no agreement to check.
func reportPatterns(dir string, files []string, rounds int) error {
	if len(files) == 0 {
		for _, name := range patternLogs {
			files = append(files, filepath.Join(dir, name))
		}
	}
	var ours, drain time.Duration
	count := 0
	for _, file := range files {
		messages, err := loadMessages(file)
		if err != nil {
			return err
		}
		a, b, err := racePatterns(messages, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		ours += a
		drain += b
		count += len(messages)
	}
	if count == 0 {
		return errors.New("pattern: the logs have no messages")
	}
	n := time.Duration(count)
	fmt.Printf("pattern: %d messages from %d logs\n", count, len(files))
	fmt.Printf("kubelog %d ns/message, Drain %d: kubelog is %.1f×\n", ours/n, drain/n, float64(drain)/float64(ours))
	return nil
}

func loadMessages(file string) (messages []message, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	r := k3slog.NewReader(bytes.NewReader(data), nil)
	for r.Scan() {
		e := r.Event()
		m := message{e.Message, len(e.Fields) > 0}
		if string(e.Message) == "Unhandled Error" {
			m = message{e.Fields.Get("err").Text(), false}
		}
		line, _, _ := bytes.Cut(m.text, []byte{'\n'})
		m.text = bytes.Clone(line)
		messages = append(messages, m)
	}
	return messages, r.Err()
}

// racePatterns returns the time that each miner takes for a log, as the sum of its
// fastest round on each batch. That leaves out most of what Drain's garbage costs.
func racePatterns(messages []message, rounds int) (ours, drain time.Duration, err error) {
	batches := slices.Collect(slices.Chunk(messages, batchSize))
	ourTimes := make([][]time.Duration, len(batches))
	drainTimes := make([][]time.Duration, len(batches))
	s := new(sink)
	for range rounds {
		miner, err := drain3.NewDrain()
		if err != nil {
			return 0, 0, err
		}
		for i, batch := range batches {
			start := time.Now()
			patternsByLibrary(batch, s)
			between := time.Now()
			if err := patternsByDrain(miner, batch, s); err != nil {
				return 0, 0, err
			}
			drainTimes[i] = append(drainTimes[i], time.Since(between))
			ourTimes[i] = append(ourTimes[i], between.Sub(start))
		}
	}
	for i := range batches {
		ours += slices.Min(ourTimes[i])
		drain += slices.Min(drainTimes[i])
	}
	return ours, drain, nil
}

var someFields = kubelog.Fields{{Key: []byte("pod")}}

//go:noinline
func patternsByLibrary(batch []message, s *sink) {
	var e kubelog.Event
	var buf [320]byte
	for _, m := range batch {
		e.Message = m.text
		e.Fields = nil
		if m.structured {
			e.Fields = someFields
		}
		s.sum += len(e.AppendPattern(buf[:0]))
	}
}

//go:noinline
func patternsByDrain(miner *drain3.Drain, batch []message, s *sink) error {
	for _, m := range batch {
		cluster, _, err := miner.AddLogMessage(view(m.text))
		if err != nil {
			return err
		}
		s.sum += len(cluster.GetTemplate())
	}
	return nil
}
