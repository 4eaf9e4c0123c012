// Tojson prints the events of Kubernetes control-plane logs as JSON, one object
// per line.
//
//	tojson [-year N] [-zone NAME|±HH:MM] [PATH...]
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/k3slog"
)

func main() {
	opts := kubelog.Options{Lookahead: 1 << 20}
	flag.IntVar(&opts.Year, "year", 0, "the year of the first record, for logs that have none")
	flag.Func("zone", "the zone of logs that have none: a name or ±HH:MM", func(s string) (err error) {
		if t, err := time.Parse("-07:00", s); err == nil {
			_, east := t.Zone()
			opts.Location = time.FixedZone(s, east)
			return nil
		}
		opts.Location, err = time.LoadLocation(s)
		return err
	})
	flag.Parse()
	paths := flag.Args()
	if len(paths) == 0 {
		paths = []string{"-"}
	}
	p, status := newPrinter(os.Stdout), 0
	for _, path := range paths {
		if err := convert(p, path, opts); err != nil {
			fmt.Fprintln(os.Stderr, "tojson:", err)
			status = 1
		}
	}
	os.Exit(status)
}

func convert(p *printer, path string, opts kubelog.Options) error {
	var src io.Reader = os.Stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return err
		}
		defer f.Close()
		src, opts.Source = f, path
	}
	r := k3slog.NewReader(src, &opts)
	for r.Scan() {
		p.event(r.Event())
	}
	if err := p.flush(); err != nil {
		return err
	}
	return r.Err()
}
