//go:build unix

package main

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// asCollector makes the test binary run main, which saves linking a second
	// Collector and puts this one under the race detector too.
	asCollector = "KUBELOG_TEST_AS_COLLECTOR"

	moduleDir   = "../.."
	testdataDir = "../../../../testdata"
)

func TestMain(m *testing.M) {
	if os.Getenv(asCollector) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// A collector is a Collector in a process of its own.
type collector struct {
	t       testing.TB
	cmd     *exec.Cmd
	logPath string
	exited  chan struct{}
}

// launch runs a Collector in the module's folder.
func launch(tb testing.TB, env []string, args ...string) *collector {
	tb.Helper()
	self, err := os.Executable()
	require.NoError(tb, err)
	log, err := os.Create(filepath.Join(tb.TempDir(), "collector.log"))
	require.NoError(tb, err)
	defer log.Close()

	c := &collector{tb, exec.CommandContext(tb.Context(), self, args...), log.Name(), make(chan struct{})}
	c.cmd.Dir = moduleDir
	c.cmd.Stdout = log
	c.cmd.Stderr = log
	c.cmd.Env = append(append(os.Environ(), asCollector+"=1", "GOCOVERDIR="+tb.TempDir()), env...)
	require.NoError(tb, c.cmd.Start())
	go func() {
		_ = c.cmd.Wait() // wait checks the status
		close(c.exited)
	}()
	tb.Cleanup(func() {
		<-c.exited
		if tb.Failed() {
			tb.Logf("%v logged:\n%s", args, c.log())
		}
	})
	return c
}

func (c *collector) log() []byte {
	log, err := os.ReadFile(c.logPath)
	require.NoError(c.t, err)
	return log
}

// waitForLog reports whether c logged text before it exited.
func (c *collector) waitForLog(text string) (logged bool) {
	c.t.Helper()
	waitFor(c.t, "the Collector to log "+text, func() bool {
		select {
		case <-c.exited:
			return true
		default:
			logged = bytes.Contains(c.log(), []byte(text))
			return logged
		}
	})
	return logged
}

// stop ends c as the kubelet does.
func (c *collector) stop() {
	c.t.Helper()
	require.NoError(c.t, c.cmd.Process.Signal(syscall.SIGTERM))
	c.wait()
}

func (c *collector) wait() {
	c.t.Helper()
	<-c.exited
	require.True(c.t, c.cmd.ProcessState.Success(), "the Collector ended with %v", c.cmd.ProcessState)
}

func waitFor(tb testing.TB, what string, done func() bool) {
	tb.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		require.True(tb, time.Now().Before(deadline), "gave up waiting for %s", what)
	}
}

func freeAddress(tb testing.TB) string {
	tb.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(tb, err)
	defer l.Close()
	return l.Addr().String()
}
