// Peers times kubelog beside other Go parsers, after checking that they all read
// the same values:
//
//	go run -C internal/test/peers .
//
// Each log is 1 MiB of records drawn at random from the test data, which is too
// much for the branch predictor to learn. The parsers take turns in short rounds,
// so a busy machine slows them alike: trust the ratios.
//
// Patterns are timed beside Drain on the test data's logs, or on those that you name:
//
//	go run -C internal/test/peers . -only pattern /var/log/kube-apiserver.log
package main

import (
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"testing"
	"text/tabwriter"
	"time"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("data", "../../../testdata", "the `folder` with the logs")
	only := flag.String("only", "", "run the one `workload` of this name: etcd, klog, k3s, structured, audit, slow or pattern")
	rounds := flag.Int("rounds", 100, "how often each parser reads each log")
	flag.Parse()
	if *rounds < 1 {
		log.Fatal("-rounds must be at least 1")
	}
	runtime.GOMAXPROCS(1)
	chosen := slices.DeleteFunc(workloads(), func(w workload) bool { return *only != "" && w.name != *only })
	if len(chosen) == 0 && *only != "pattern" {
		log.Fatalf("there is no workload %q", *only)
	}
	for _, w := range chosen {
		data, records, err := w.load(*dir, 1<<20)
		if err == nil {
			err = w.compare(data)
		}
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %d records from %s\n", w.name, records, w.file)
		report(w.parsers, race(w.parsers, data, *rounds), data, records)
	}
	if *only == "" || *only == "pattern" {
		if err := reportPatterns(*dir, flag.Args(), *rounds); err != nil {
			log.Fatal(err)
		}
	}
}

// race returns the seconds that each parser took in each round.
func race(parsers []parser, data []byte, rounds int) [][]float64 {
	seconds := make([][]float64, len(parsers))
	for range rounds {
		for _, i := range rand.Perm(len(parsers)) {
			runtime.GC() // no parser pays for another's garbage
			start := time.Now()
			_ = parsers[i].read(data, new(sink)) // compare has seen it succeed
			seconds[i] = append(seconds[i], time.Since(start).Seconds())
		}
	}
	return seconds
}

// report prints how many times as fast as each parser the first is.
func report(parsers []parser, seconds [][]float64, data []byte, records int) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "parser\tMB/s\tns/record\tallocs/record\tkubelog is")
	for i, p := range parsers {
		ratios := make([]float64, len(seconds[i]))
		for round := range ratios {
			ratios[round] = seconds[i][round] / seconds[0][round]
		}
		s := new(sink)
		allocs := testing.AllocsPerRun(2, func() { _ = p.read(data, s) })
		typical := median(seconds[i])
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.2f\t%.1f×\n", p.name,
			float64(len(data))/typical/1e6, typical*1e9/float64(records), allocs/float64(records), median(ratios))
	}
	fmt.Fprintln(table)
	table.Flush()
}

func median(x []float64) float64 { return slices.Sorted(slices.Values(x))[len(x)/2] }
