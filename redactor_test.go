package kubelog_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/test/logtest"
	"github.com/kubelog/kubelog/internal/test/secrettest"
	"github.com/kubelog/kubelog/k3slog"
)

const zapStart = `{"level":"info","ts":"2024-03-07T09:15:02.120Z","caller":"a/b.go:7","msg":`

func redactedText(text string) string {
	return string(new(kubelog.Redactor).AppendRedacted(nil, []byte(text)))
}

// allText returns every part of an event that has text.
func allText(e *kubelog.Event) string {
	return fmt.Sprintln(e.Raw, e.Message, e.Logger, e.Caller, e.Fields, e.Err)
}

func TestRedactionLeavesTheRest(t *testing.T) {
	for _, shape := range secrettest.Shapes {
		for _, indent := range []string{"", " "} { // phrases are looked for at every second byte
			assert.Equal(t, indent+shape.Redacted(), redactedText(indent+shape.Text()))
		}
	}
}

func TestRedactionOfQuotedText(t *testing.T) {
	for _, shape := range secrettest.Shapes {
		goQuoted, inJSON := shape.Text(), shape.Text()
		for range 3 {
			goQuoted = strconv.Quote(goQuoted)
			b, err := json.Marshal(inJSON)
			require.NoError(t, err)
			inJSON = string(b)
			assert.Empty(t, secrettest.Leak(redactedText(goQuoted)), goQuoted)
			assert.Empty(t, secrettest.Leak(redactedText(inJSON)), inJSON)
		}
	}
}

func TestAValueThatRunsOnIntoTheNextName(t *testing.T) {
	assert.Equal(t, `token=[redacted]: [redacted]`, redactedText(`token=a\npassword: hunter2`))
}

func TestWhatOnlyResemblesASecretStays(t *testing.T) {
	for _, text := range []string{
		`Unable to authenticate the request err="[invalid bearer token, service account token has expired]"`,
		`failed to get token: context deadline exceeded`,
		`failed to fetch token: Unauthorized`,
		`"Get" url:/apis/example.org/v1/users/ann@example.org/status,verb:GET`,
		`failed to read token: x509: certificate has expired`,
		`open /var/run/secrets/kubernetes.io/serviceaccount/token: no such file or directory`,
		`Post "https://192.0.2.1:6443/api/v1/namespaces/a/serviceaccounts/default/token": dial tcp: i/o timeout`,
		`pull access denied: authorization: server message: insufficient_scope`,
		`error when reading response body: context canceled`,
		`--token is required`,
		`--token-auth-file=/etc/tokens.csv --tls-private-key-file=/etc/a.key --use-service-account-credentials=true --token=""`,
		`Couldn't get secret shop/db: secret "db" not found`,
		`"Syncing" secret="kube-system/k3s-serving" bypass=all`,
		`{"secret":{"secretName":"db"},"metadata":{"name":"a"},"data-dir":"/var/lib/etcd"}`,
		`{"authorization.k8s.io/decision":"allow","apiserver.latency.k8s.io/authorization":"1.2s"}`,
		`Secret:(*v1.SecretVolumeSource)(nil), Command:[]string(nil)`,
		`ImageCreate event name:"a" labels:{key:"io.cri-containerd.image" value:"managed"}`,
		`request_put:<key:"/registry/pods/shop/web-0" value_size:812 >`,
		`spec.replicas: Invalid value: "x": must be a number`,
		`pulling https://registry.example:5000/shop/web@sha256:0a1b2c failed`,
		`Get "https://192.0.2.1:6443/apis/user.example/v1/users/ann@example.org": EOF`,
		`delete /api/v1/pods/a by oidc:ann@example.org: 403 Forbidden`,
		`events "worker.17a3b5c8d9e0f123" is forbidden`,
		`processors [0 1 2 3 4 5 6 7] are reserved`,
		`failed to fetch oauth token: 401`,
		`INSERT INTO kine failed: can't connect`,
		`calling mutate.gatekeeperpolicy.svc failed`,
		`exec: "bash": executable file not found in $PATH`,
		`/go/pkg/mod/k8s.io/client-go@v0.31.0/rest/request.go:1017 +0x1a`,
		`parse "https://192.0.2.1:6443/%zz": invalid URL escape "%zz"`,
		`unknown command "serve" for "k3s"`,
		"-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----",
	} {
		assert.Equal(t, text, redactedText(text))
	}
}

func TestNoPartOfAnEventKeepsASecret(t *testing.T) {
	var redactor kubelog.Redactor
	for _, shape := range secrettest.Shapes {
		for _, log := range shape.Logs() {
			r := k3slog.NewReader(strings.NewReader(log), nil)
			for r.Scan() {
				before := allText(r.Event())
				require.Empty(t, secrettest.Leak(allText(redactor.Redact(r.Event()))), before)
				require.Empty(t, secrettest.Leak(allText(redactor.Redact(r.Event().Clone()))), before)
				require.Equal(t, before, allText(r.Event()))
			}
		}
	}
}

func TestAKeyWithARecordForEachLine(t *testing.T) {
	fullLine := "MHcCAQEEhunter2" + strings.Repeat("A", 49)
	var redactor kubelog.Redactor
	for _, format := range []string{"%s", "2025-03-07T09:15:03Z stderr F %s", header + "%s", `time="2025-03-07T09:15:03Z" level=error msg=%q`} {
		for line, want := range map[string]string{fullLine: "[redacted]", "hunter2AQ0+AwEHo": "[redacted]", "hunter2=": "[redacted]", "ContainerStarted": "ContainerStarted"} {
			r := k3slog.NewReader(strings.NewReader(fmt.Sprintf(format, line)), nil)
			require.True(t, r.Scan())
			e := redactor.Redact(r.Event())
			assert.Equal(t, want, e.Message.String(), format)
			assert.Empty(t, secrettest.Leak(allText(e)), format)
		}
	}
}

// A part that is added to Event must be added to Redact, or to this list of those without logged text.
func TestRedactKnowsEveryPartOfAnEvent(t *testing.T) {
	var parts []string
	for _, field := range reflect.VisibleFields(reflect.TypeFor[kubelog.Event]()) {
		parts = append(parts, field.Name)
	}
	redacted := []string{"Raw", "Message", "Logger", "Caller", "Fields", "Err"}
	others := []string{"_", "Time", "Received", "Assumed", "Level", "Format", "Thread", "Origin", "Line", "Offset", "Arena"}
	assert.ElementsMatch(t, append(redacted, others...), parts)

	secret := kubelog.Text("token=hunter2")
	e := new(kubelog.Redactor).Redact(&kubelog.Event{
		Message: secret, Logger: secret, Caller: kubelog.Caller{File: secret},
		Fields: kubelog.Fields{{Key: secret, Value: kubelog.StringValue(secret)}},
		Err:    fmt.Errorf("%w: %s", kubelog.ErrTooLong, secret),
	})
	assert.Empty(t, secrettest.Leak(allText(e)))
	assert.ErrorIs(t, e.Err, kubelog.ErrTooLong)
}

func TestRedactedFields(t *testing.T) {
	for line, want := range map[string]string{
		header + `"m" password="hunter2" user="ann" token=12345 secret="shop/db"`:           `[password=[redacted] user=ann token=[redacted] secret=shop/db]`,
		header + `"m" cmd=["login","hunter2"] command="mount"`:                              `[cmd=[redacted] command=mount]`,
		header + "\"Request Body\" body=<\n\t00000000  68 75  |hunter2|\n >":                `[body=[redacted]]`,
		zapStart + `"m","variable-name":"ETCD_DISCOVERY_TOKEN","variable-value":"hunter2"}`: `[variable-name=ETCD_DISCOVERY_TOKEN variable-value=[redacted]]`,
		zapStart + `"m","config":{"token":12345,"port":1},"args":["--token=hunter2","-v"]}`: `[config={"token":"[redacted]","port":1} args=["--token=[redacted]","-v"]]`,
	} {
		r := k3slog.NewReader(strings.NewReader(line), nil)
		require.True(t, r.Scan())
		e := new(kubelog.Redactor).Redact(r.Event())
		assert.Equal(t, want, fmt.Sprint(e.Fields))
		assert.Empty(t, secrettest.Leak(allText(e)))
	}
}

func TestAKeyWhoseLinesAreRecordsOfTheirOwn(t *testing.T) {
	body := []string{strings.Repeat("MIIEvQIBADANBgk+", 4), "AwEHoUQDQgAE/a==", strings.Repeat("0a", 32), strings.Repeat("104 117 ", 10)}
	log := "-----BEGIN PRIVATE KEY-----\n" + strings.Join(body, "\n") + "\n-----END PRIVATE KEY-----\nStopping\nCrashLoopBackOff"
	var got []string
	for r := k3slog.NewReader(strings.NewReader(log), nil); r.Scan(); {
		got = append(got, new(kubelog.Redactor).Redact(r.Event()).Message.String())
	}
	const mark = "[redacted]"
	assert.Equal(t, []string{"-----BEGIN PRIVATE KEY-----", mark, mark, mark, mark, "-----END PRIVATE KEY-----", "Stopping", "CrashLoopBackOff"}, got)
}

func TestRedactDoesNotAllocate(t *testing.T) {
	var events []*kubelog.Event
	for _, shape := range secrettest.Shapes {
		for r := k3slog.NewReader(strings.NewReader(strings.Join(shape.Logs(), "")), nil); r.Scan(); {
			if r.Event().Err == nil {
				events = append(events, r.Event().Clone())
			}
		}
	}
	var redactor kubelog.Redactor
	var lender cursor.Lender // which makes each event like a Reader's
	assert.Zero(t, testing.AllocsPerRun(1, func() {
		for _, e := range events {
			redactor.Redact(lender.WithArena(e))
		}
	}))
}

// FuzzRedact checks that redaction only replaces, that a redacted event is well-formed, and that
// a secret is found whatever stands on the line before it.
func FuzzRedact(f *testing.F) {
	for i, shape := range secrettest.Shapes {
		f.Add(shape.Text(), uint8(i))
		f.Add(shape.Logs()[i%len(shape.Logs())][:400], uint8(i+1))
	}
	f.Fuzz(func(t *testing.T, text string, choice uint8) {
		rest := text
		for kept := range strings.SplitSeq(redactedText(text), "[redacted]") {
			var found bool
			_, rest, found = strings.Cut(rest, strings.Trim(kept, `\"`))
			require.True(t, found, "%q is not from the text", kept)
		}

		var redactor kubelog.Redactor
		for r := k3slog.NewReader(strings.NewReader(text), nil); r.Scan(); {
			logtest.CheckEvent(t, redactor.Redact(r.Event()))
		}

		if !strings.ContainsAny(text, `"'([{<\-`) && secrettest.Leak(text) == "" { // none of it reaches into the next line
			shape := secrettest.Shapes[int(choice)%len(secrettest.Shapes)]
			require.Empty(t, secrettest.Leak(redactedText(text+" .\n"+shape.Text())))
		}
	})
}

func BenchmarkRedact(b *testing.B) {
	for _, name := range []string{"etcd.log", "kube-apiserver.log", "k3s.log", "bench/audit.log"} {
		log, err := os.ReadFile("testdata/" + name)
		require.NoError(b, err)
		b.Run(name, func(b *testing.B) {
			var redactor kubelog.Redactor
			src := strings.NewReader("")
			r, text := k3slog.NewReader(nil, nil), string(log)
			b.SetBytes(int64(len(log)))
			for b.Loop() {
				src.Reset(text)
				for r.Reset(src); r.Scan(); {
					redactor.Redact(r.Event())
				}
			}
		})
	}
}

// Text that is all phrases has each rule read as far as it may. Its rate must not fall with its size.
func BenchmarkRedactPhrases(b *testing.B) {
	for _, phrase := range []string{"@a", "a://b:c ", "token ", "secret:{", `"data":"`, "command '", "{Name:a,Value:", "INSERT INTO ", "[99 99 ", "token:\n", `parse "a://b:`, "ExecSync a '", "password: a "} {
		for _, size := range []int{1 << 16, 1 << 20} {
			text := []byte(strings.Repeat(phrase, size/len(phrase)))
			b.Run(fmt.Sprintf("%q/%d", phrase, size), func(b *testing.B) {
				var redactor kubelog.Redactor
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					redactor.AppendRedacted(nil, text)
				}
			})
		}
	}
}
