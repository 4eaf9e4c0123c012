// Whyslow reads the logs of a Kubernetes control plane and says why it was slow.
//
//	whyslow [-json] [-html FILE] [-year N] [-zone NAME|±HH:MM] [PATH...]
//
// It works in three steps, one package each: timeline reads the logs into facts,
// diagnosis finds their cause, and report shows it. docs/whyslow.md is the manual.
package main

import (
	"errors"
	"io"
	"os"

	"github.com/kubelog/kubelog/examples/internal/cli"
	"github.com/kubelog/kubelog/examples/whyslow/internal/diagnosis"
	"github.com/kubelog/kubelog/examples/whyslow/internal/report"
	"github.com/kubelog/kubelog/examples/whyslow/internal/timeline"
)

const about = "Says why a Kubernetes control plane was slow. Give it the logs of kube-apiserver\nand of every member of etcd, or those of k3s."

func main() {
	cli.LimitMemory()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) (status int) {
	c := cli.New("whyslow", about, stdin, stdout, stderr)
	asJSON := c.Flags.Bool("json", false, "print the report as one JSON object")
	page := c.Flags.String("html", "", "also write the timeline to `file`, as a self-contained page")
	if !c.Parse(args) {
		return c.Status
	}

	stopProgress := c.ShowProgress()
	c.Input.Find(c.Paths)
	defer c.Input.Close()
	t := timeline.Read(c.Input.Logs, *page != "")
	stopProgress()
	c.Fail(c.Input.Errors...)
	c.Fail(t.Errors...)
	if t.Logs == 0 && c.Status != cli.StatusOK {
		return c.Status
	}

	r := report.New(t, diagnosis.Diagnose(t), c.Input.Skipped)
	if *asJSON {
		c.Fail(r.WriteJSON(stdout))
	} else {
		c.Fail(r.WriteText(stdout, report.Screen{Width: cli.Width(stdout), Colour: wantsColour(stdout)}))
	}
	if *page != "" {
		c.Fail(writePage(*page, r))
	}
	return c.Status
}

func wantsColour(w io.Writer) bool {
	name := os.Getenv("TERM") // unset in a Windows console, which may not know the codes
	return cli.IsTerminal(w) && os.Getenv("NO_COLOR") == "" && name != "" && name != "dumb"
}

func writePage(path string, r *report.Report) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(r.WriteHTML(f), f.Close())
}
