package browsertest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const captures = "../../../testdata/"

// writePagesOfLogs builds whyslow, and has it write pages into dir.
func writePagesOfLogs(t *testing.T, dir string) {
	t.Helper()
	whyslow := filepath.Join(t.TempDir(), "whyslow.exe")
	run(t, "go", "build", "-o", whyslow, "..")
	inputs := map[string]string{
		"cluster": captures + "cluster",
		"etcd":    captures + "etcd.log",
		"node":    captures + "node",
		"kubelet": asTheKubeletKeepsThem(t),
		"hostile": hostile(t),
	}
	madeUp, err := os.ReadDir("testdata")
	require.NoError(t, err)
	for _, entry := range madeUp {
		inputs[strings.TrimSuffix(entry.Name(), ".log")] = filepath.Join("testdata", entry.Name())
	}
	for name, input := range inputs {
		run(t, whyslow, "-year", "2026", "-zone", "UTC", "-html", filepath.Join(dir, name+".html"), input)
	}
}

func run(t *testing.T, program string, args ...string) {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// copyLog writes a log of the captured cluster to path, with replacements.
func copyLog(t *testing.T, name, path string, oldnew ...string) {
	t.Helper()
	text, err := os.ReadFile(captures + "cluster/" + name + ".log")
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(strings.NewReplacer(oldnew...).Replace(string(text))), 0o644))
}

func asTheKubeletKeepsThem(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	const uid = "_0123456789abcdef0123456789abcdef"
	for _, pod := range []string{"etcd-cp-1", "etcd-cp-2", "etcd-cp-3"} {
		copyLog(t, pod, filepath.Join(dir, "kube-system_"+pod+uid, "etcd", "0.log"))
	}
	copyLog(t, "kube-apiserver", filepath.Join(dir, "kube-system_kube-apiserver-cp-1"+uid, "kube-apiserver", "0.log"))
	return dir
}

// hostile has markup, a bidi override and an escape in the name of a client, and the
// last two in the name of a file.
func hostile(t *testing.T) (dir string) {
	t.Helper()
	dir = t.TempDir()
	name := "api\u202e\x1b[2J.log"
	if os.PathSeparator == '\\' {
		name = "api\u202e.log" // Windows allows no control in a name
	}
	copyLog(t, "kube-apiserver", filepath.Join(dir, name), "shop-operator/", "<img>\u202e\x1b[2J</script><script>window.ran=1</script>/")
	copyLog(t, "etcd-cp-2", filepath.Join(dir, "etcd.log"))
	return dir
}
