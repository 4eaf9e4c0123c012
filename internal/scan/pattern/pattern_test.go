package pattern_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog/internal/fastpath"
	"github.com/kubelog/kubelog/internal/scan/pattern"
)

// An example is a message and its pattern, which is empty if it is the message.
type example struct{ message, want string }

var printf = map[string][]example{
	"shapes": {
		{"sync duration of 1.2s, expected less than 1s", "sync duration of <*>, expected less than <*>"},
		{"Serving securely on [::]:8443", "Serving securely on <*>"},
		{"8e9e05c52164694d became leader at term 2", "<*> became leader at term <*>"},
		{"acquired lease kube-system/scheduler...", "acquired lease <*>..."},
		{"Listing and watching *v1.Pod from k8s.io/client-go/informers/factory.go:134", "Listing and watching <*> from <*>"},
		{`FLAG: --profiling="true"`, "FLAG: <*>"},
		{"started with limit=600, name=x and SomeGate=true.", "started with limit=<*>, name=<*> and <*>."},
		{"trace[77] range", "trace[<*>] range"},
		{"Event(v1.ObjectReference{Kind:\"Pod\", Name:\"a b\"}): type: 'Normal' reason: 'Started' hello", "Event(<*>): type: <*>"},
		{"watching configmaps since Mon Jan 2 15:04:05 2006", "watching <*> since <*>"},
		{"got " + strings.Repeat("A", 65), "got <*>"},
		{"got \x1b[2J", "got <*>"},
	},
	"words": {
		{"the v1beta1 API needs x509 and IPv6 in k3s, not V3", ""},
		{"Neither --kubeconfig nor --master was specified.", ""},
		{"can't reach metav1.Status or ContainerInfoV2 - the pods' owner is gone", ""},
		{"[graceful-termination] timed out (local node might have slow network)", ""},
		{"Größe überschritten", ""},
		{"node1 and eth0 and aB3xK9zQ", "<*> and <*> and <*>"},
	},
	"quotes and brackets": {
		{`pod "a \" b" is gone`, "pod <*> is gone"},
		{`path "C:\\" is gone`, "path <*> is gone"},
		{`cipher 'isn't safe' detected`, "cipher <*> detected"},
		{`sending {a [b "}"] (c)} to cc`, "sending <*> to cc"},
		{"cacher (pods) has [a b] queued", "cacher <*> has <*> queued"},
		{`cut off in "the middle of`, "cut off in <*>"},
		{"cut off in {the [middle] of", "cut off in <*>"},
	},
	"runs of values": {
		{"peers 10.0.0.1, 10.0.0.2, 10.0.0.3, all up", "peers <*>, all up"},
		{"peers 10.0.0.1, all up", "peers <*>, all up"},
		{"pod  was admitted", "pod <*> was admitted"},
		{"Done.  Next", ""},
	},
	"names": {
		{"pod web-a in namespace default validated", "pod <*> in namespace <*> validated"},
		{"kube-public failed again", "<*> failed again"},
		{"created role in kube-system", "created role in <*>"},
		{"Starting #1 worker of ConfigObserver controller ...", "Starting <*> worker of <*> controller ..."},
		{"Adding GroupVersion apps v1beta1 to ResourceManager", "Adding GroupVersion <*> v1beta1 to ResourceManager"},
		{"Caches are synced for service account ", "Caches are synced for <*>"},
		{"Caches are synced for autoregister controller", "Caches are synced for <*> controller"},
		{"Waited due to client-side throttling", ""},
		{"Shutting down crd-autoregister controller", ""},
		{"Starting DiscoveryController", ""},
		{"timed out waiting for read index", ""},
		{"there is no room for the pod", ""},
		{"This is not recommended for production.", ""},
	},
	"details": {
		{`error retrieving resource lock a/b: Get "https://c": EOF`, "error retrieving resource lock <*>: <*>"},
		{"Failed to release lock: resource name may not be empty", "Failed to release lock: <*>"},
		{"Failed to release lock:", "Failed to release lock: <*>"},
		{"compact failed: etcdserver: request timed out", "compact failed: <*>"},
		{"a/b.go:1: Failed to watch *v1.Pod: unknown", "<*>: Failed to watch <*>: <*>"},
		{"http: TLS handshake error from 10.0.0.1:5: EOF", "http: TLS handshake error from <*>: <*>"},
		{"etcdserver: mvcc: database space exceeded", ""},
		{"panic: runtime error: index out of range [5]", "panic: runtime error: index out of range <*>"},
	},
	"lines": {
		{"", ""},
		{"\n  first 1\nsecond", "first <*>"},
		{`Trace[42]: "Get" url:/api (07-Mar-2025 09:15:02.400) (total time: 700ms):` + "\nTrace[42]: END", `Trace[<*>]: "Get" <*>`},
		{`Trace[42]: "Get /api/v1/pods/a" (started: 2019-03-07 09:15:02 +0000 UTC) (total time: 1s):`, "Trace[<*>]: <*>: <*>"},
		{strings.Repeat("word ", 100), strings.Repeat("word ", 45) + "<*>"},
	},
}

var structured = []example{
	{"Can't get zone information for node", ""},
	{"Insufficient Node information: zone not specified", ""},
	{"pod web-a is gone", ""},
	{`StopPodSandbox for "4f2a" failed: EOF`, "StopPodSandbox for <*> failed: <*>"},
}

var requests = []example{
	{"list /api/v1/pods by ann: 200", "list /api/v1/pods by <*>: 200"},
	{"get /api/v1/namespaces/shop/pods/web/log by system:node:a: 403 Forbidden", "get /api/v1/namespaces/<*>/pods/<*>/log by <*>: 403 Forbidden"},
	{"update /apis/apps/v1/namespaces/shop/deployments/web by ann", "update /apis/apps/v1/namespaces/<*>/deployments/<*> by <*>"},
	{"get /api/v1/nodes/a/proxy/logs/b/c by ann: 200", "get /api/v1/nodes/<*>/proxy/<*> by <*>: 200"},
	{"get /openapi/v3/apis/apps: 401 Unauthorized", "get /openapi/<*>: 401 Unauthorized"},
	{"get /readyz by ann: 500", "get /readyz by <*>: 500"},
	{"get / by ann: 403", "get / by <*>: 403"},
	{"get /" + strings.Repeat("a", 400) + " by ann: 404", "get <*> by ann: <*>"},
	{"cut off at 12", "cut off at <*>"},
}

func check(t *testing.T, examples []example, appendPattern func(dst, message []byte) []byte) {
	t.Helper()
	for _, e := range examples {
		if e.want == "" {
			e.want = e.message
		}
		assert.Equal(t, e.want, string(appendPattern(nil, []byte(e.message))))
	}
}

func appendPrintf(dst, message []byte) []byte { return pattern.Append(dst, message, pattern.Printf) }

func appendStructured(dst, message []byte) []byte {
	return pattern.Append(dst, message, pattern.Structured)
}

func TestPrintf(t *testing.T) {
	for name, examples := range printf {
		t.Run(name, func(t *testing.T) { check(t, examples, appendPrintf) })
	}
}

func TestStructured(t *testing.T) { check(t, structured, appendStructured) }

func TestRequest(t *testing.T) { check(t, requests, pattern.AppendRequest) }

func allMessages() (messages [][]byte) {
	groups := [][]example{structured, requests}
	for _, examples := range printf {
		groups = append(groups, examples)
	}
	for _, examples := range groups {
		for _, e := range examples {
			messages = append(messages, []byte(e.message))
		}
	}
	return messages
}

var appenders = []func(dst, message []byte) []byte{appendPrintf, appendStructured, pattern.AppendRequest}

func TestNoAllocations(t *testing.T) {
	messages := allMessages()
	buf := make([]byte, 0, pattern.MaxLen)
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for _, message := range messages {
			for _, appendPattern := range appenders {
				appendPattern(buf, message)
			}
		}
	}))
}

func FuzzAppend(f *testing.F) {
	for _, message := range allMessages() {
		f.Add(message)
	}
	f.Fuzz(checkProperties)
}

func checkProperties(t *testing.T, message []byte) {
	original := bytes.Clone(message)
	for _, appendPattern := range appenders {
		got := appendPattern(nil, message)
		require.LessOrEqual(t, len(got), pattern.MaxLen)
		require.NotContains(t, string(got), "\n")
		require.Equal(t, len(bytes.Trim(message, " \t\r\n")) == 0, len(got) == 0, "only a blank message has no pattern")
		require.True(t, utf8.Valid(got) || !utf8.Valid(message), "a character was split")
		require.Equal(t, "1, "+string(got), string(appendPattern([]byte("1, "), message)), "dst plays no part")
		require.Equal(t, original, message)
		fastpath.Without(func() { require.Equal(t, got, appendPattern(nil, message), "%q", message) })
	}

	// One number is as good as another.
	one := appendPrintf(nil, append([]byte("took 1 "), message...))
	other := appendPrintf(nil, append([]byte("took 20.5ms "), message...))
	require.Equal(t, string(one), string(other), "%q", message)
}

func TestDstStaysOnTheStack(t *testing.T) {
	message := []byte("pod web-0 is gone")
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		var buf [pattern.MaxLen]byte
		pattern.Append(buf[:0], message, pattern.Printf)
	}))
}

// The fast paths read words of eight bytes, so lengths around the multiples of that count.
func TestWordsOfEveryLength(t *testing.T) {
	for n := range 70 {
		for _, form := range []string{"%s", "%s:", "A%s b", "in a %sB", "%sBc/d", "%s=1 x", "%sé."} {
			checkProperties(t, fmt.Appendf(nil, form, strings.Repeat("a", n)))
			checkProperties(t, fmt.Appendf(nil, form, strings.Repeat("A", n)))
		}
	}
}

func BenchmarkAppend(b *testing.B) {
	messages := allMessages()
	buf := make([]byte, 0, pattern.MaxLen)
	for i := 0; b.Loop(); i++ {
		appendPrintf(buf, messages[i%len(messages)])
	}
}

// The fuzzer seldom spells a word of the vocabulary, or reaches the longest pattern.
func TestRandomPhrases(t *testing.T) {
	pieces := strings.Split(`for|in|namespace|controller|failed|true|the|word|wordiness|configmaps|resource|GroupVersion|API|x509|V|v1|a-b|a=|f(|1|/|"|'|(|)|[|]|\|:|,|.|-|é|`+
		"\t|  | | | | | | | | | | | |(in words)|"+strings.Repeat("long ", 20), "|")
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 4000 {
		var message []byte
		for range rng.IntN(30) {
			message = append(message, pieces[rng.IntN(len(pieces))]...)
			if round%2 == 0 && rng.IntN(4) > 0 { // the fast paths want single spaces
				message = append(bytes.TrimRight(message, " "), ' ')
			}
		}
		checkProperties(t, message)
	}
}
