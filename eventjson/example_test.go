package eventjson_test

import (
	"bufio"
	"context"
	"log"
	"os"
	"strings"

	"github.com/kubelog/kubelog/eventjson"
	"github.com/kubelog/kubelog/k3slog"
	"github.com/kubelog/kubelog/logfile"
)

func ExamplePrinter() {
	const text = `{"level":"warn","ts":"2025-03-07T09:15:02.120Z","caller":"wal/wal.go:805","msg":"slow fdatasync","took":"1.5s"}`
	out := bufio.NewWriter(os.Stdout)
	var p eventjson.Printer
	for r := k3slog.NewReader(strings.NewReader(text), nil); r.Scan(); {
		if err := p.Print(out, r.Event()); err != nil {
			log.Fatal(err)
		}
	}
	if err := out.Flush(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"line":1,"time":"2025-03-07T09:15:02.12Z","level":"warn","format":"zap","msg":"slow fdatasync","caller":"wal/wal.go:805","fields":{"took":"1.5s"},"record":{"type":"SlowFdatasync","took_ns":1500000000}}
}

// Print is a [logfile.Printer], so files and bundles can be printed on all cores.
func ExamplePrinter_allCores() {
	ctx := context.Background()
	logs, err := logfile.Find(ctx, []string{"-"}, &logfile.Options{Stdin: strings.NewReader("waited 2s\n")})
	if err != nil {
		log.Fatal(err)
	}
	defer logs.Close()
	err = logs.Print(ctx, os.Stdout, func() logfile.Printer {
		p := &eventjson.Printer{AddPattern: true}
		return p.Print
	})
	if err != nil {
		log.Print(err)
	}
	// Output:
	// {"line":1,"format":"plain","msg":"waited 2s","pattern":"waited <*>"}
}
