// Package secrettest has text with a secret in every shape that redaction knows, for the tests of
// the library and of each program. All secrets are invented.
package secrettest

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Traces are the pieces of text that every secret has one of, and that nothing else has.
var Traces = []string{"hunter2", "104 117 110", "0x68, 0x75"}

// A Shape is a message in which each secret stands between « and ».
type Shape string

// Text returns the message as it is logged.
func (s Shape) Text() string { return strings.NewReplacer("«", "", "»", "").Replace(string(s)) }

var marked = regexp.MustCompile(`(?s)«.*?»`)

// Redacted returns the message as it should be shown. A secret that starts with a bracket in JSON
// becomes a string.
func (s Shape) Redacted() string {
	text := regexp.MustCompile(`(" ?: ?)«[\[{].*?»`).ReplaceAllString(string(s), `$1"[redacted]"`)
	return marked.ReplaceAllString(text, "[redacted]")
}

const key = `key:"/registry/secrets/shop/db"`

// Shapes lists them.
var Shapes = []Shape{
	// Stored values.
	`error in txn compare:<target:MOD ` + key + ` mod_revision:7 > success:<request_put:<` + key + ` value:"«k8s\000\"a b: hunter2\\»" > > : database is locked`,
	`error in put ` + key + ` value:"«hunter2»" : disk I/O error`,
	`header:{ID:1}  txn:{success:{request_put:{` + key + `  value:"«k8s\x00hunter2»"}}}`,
	`error in txn success:<request_put:<` + key + ` value:"«cut off in the hunter2»`,
	`request "ID:1059 Method:\"PUT\" Path:\"/shop/db\" Val:\"«hunter2»\" " took too long (1s) to execute`,
	`Slow SQL (started: 2025-03-07 09:15:01.25 +0000 UTC m=+4.3) (total time: 4.7s): INSERT INTO kine(name, value) values(?, ?) : [[/registry/secrets/shop/db «1 0 [104 117 110] hunter2»]]`,
	`Slow SQL: INSERT INTO kine(name, value) VALUES('/registry/secrets/shop/db', '«hunter2»')`,
	`QUERY ROW [/registry/secrets/shop/db 1 0 [«104 117 110 116 101 114»] []] : SELECT 1`,
	`rest.Config{Host:"https://192.0.2.1", KeyData:«[]uint8{0x68, 0x75}», Insecure:false}`,
	`dropping «[]byte{0x68, 0x75}» here`,
	`Response Body: «{"kind":"Secret","x":"hunter2"} [truncated 7 chars]»`,
	`sending {"verb":"create","requestObject":«{"x":["}","hunter2"]}»,"stage":"Panic"}`,
	`sending {"annotations":{"patch.webhook.admission.k8s.io/round_0_index_0":"«{\"patch\":\"hunter2\"}»","a":"b"}}`,
	`cannot apply {"kind":"Secret","data":«{"tls.key":"hunter2"}»,"type":"Opaque"}`,
	`cannot apply &Secret{Data:«map[string][]byte{a: [104 117 110],}»,Type:Opaque,}`,
	"cannot apply:\nkind: Secret\nstringData:\n«  a: hunter2\n  b: c»\ntype: Opaque",
	`container &Container{Env:[]EnvVar{EnvVar{Name:X,Value:«a, hunter2»,ValueFrom:nil,},},} start failed in pod`,
	`sending {"verb" : "create", "requestObject" : «{"x" : "hunter2"}», "stage" : "Panic"}`,
	Shape(`container &Container{Env:[]EnvVar{EnvVar{Name:X,Value:«"a" hunter2, Value: ` + strings.Repeat("x", 5000) + `»,ValueFrom:nil,},},}`),
	`creating [&KeyValue{Key:X,Value:«hunter2»,}] and [{Name:X Value:«hunter2»}]`,
	`INSERT INTO kine failed: password=«hunter2» dbname='«k3s»'`,
	"cannot apply:\ndata:\n«  a: b\n\n  c: hunter2»\ntype: Opaque",

	// Addresses.
	`building kine: parse "postgres://k3s:«p@ss:hunter2»": invalid port ":«hunter2»" after host`,
	`building kine: parse "postgres://k3s:«ab@cd:hunter2/x»@db:5432/k3s": invalid port ":«hunter2»" after host`,
	`building kine: parse "postgres://k3s:«hunter2\" b»@db:5432/k3s": net/url: invalid userinfo`,
	`building kine: parse "postgres://k3s:«ab@hunter2^d»": invalid character "«^»" in host name`,
	"cannot parse `postgres://CORP\\jürgen:«a hunter2»@db:5432/k3s`: failed",
	`dialing postgres://k3s:«1234/a://hunter2»@db/k3s and nats://«hunter2»@nats:4222 failed`,
	`dialing k3s:«hunter2»@(db:3306)/k3s and k3s:«hunter2»@db.example/k3s failed`,
	`bad config {"url":"postgres:\/\/k3s:«hunter2»@db\/x","dsn":"password\u003d«hunter2»"}`,
	`running etcdctl --user=root:«hunter2» get and k3s agent -t «hunter2» failed`,
	`building kine: parse "postgres://k3s:«hunter2»@db.example:54x/k3s": invalid port ":54x" after host`,
	`building kine: parse "postgres://k3s:«a b@c/hunter2»@db.example/k3s": net/url: invalid userinfo`,
	`building kine: parse "postgres://k3s:«hunter2»": invalid port ":«hunter2»" after host`,
	`building kine: parse "postgres://k3s:«hunter2/x»@db/k3s": invalid port ":«hunter2»" after host`,
	`dialing mysql://k3s:«p@ss:hunter2»@tcp(db.example:3306)/k3s failed`,
	`dialing dsn=k3s:«hunter2»@tcp(db.example:3306)/k3s failed`,
	`dialing redis://:«hunter2»@cache:6379,redis://b:«hunter2»@other failed`,
	`cloning https://«hunter2hunter2»@git.example/shop failed`,
	`connecting to host=db user=k3s password='«a hunter2»' dbname=k3s`,
	`pwd=«hunter2» dbPwd=«hunter2»`,
	`'pwd=«hunter2»' or $pwd=«hunter2» or {'pass': '«hunter2»', 'db_pwd': '«hunter2»'}`,
	`connecting to Server=db;Pwd=«hunter2»;Database=k3s`,
	`Get "https://s3.example/a?X-Amz-Credential=«hunter2»&X-Amz-Date=1&X-Amz-Signature=«hunter2»": EOF`,
	`Get "https://blob.example/a?sv=1&sig=«hunter2»": EOF`,

	// Flags, headers and fields.
	`Running k3s server --token=«hunter2» --node-name=a`,
	`Running k3s agent --token «hunter2» --server https://192.0.2.1:6443`,
	`FLAG: --etcd-s3-secret-key="«hunter2»"`,
	`starting with ["etcd","--initial-cluster-token","«hunter2»","--name","a"]`,
	`environment has AWS_SECRET_ACCESS_KEY=«a/hunter2+b» and PGPASSWORD=«a,b)hunter2» set`,
	`curl -H "Authorization: Bearer «hunter2»" -H "Accept: */*"`,
	`request had Authorization: Basic «hunter2==» and failed`,
	`request had map[Accept:[*/*] Authorization:«[Bearer hunter2]» X-Api-Key:«[hunter2]»]`,
	`request had Cookie: «a=hunter2; b=hunter2» and failed`,
	`request with bearer «hunter2» failed`,
	`bad config {"user":"ann","password":"«a \" hunter2»","auths":{"r":{"auth":"«hunter2»"}}}`,
	`bad config {"clientSecret": "«hunter2»", "port": 1}`,
	`bad config {User:ann Password:«hunter2» Port:1}`,
	`bad env [{"name":"DB_PASSWORD","value":"«hunter2»"}]`,
	"bad config:\n  user: ann\n  password: «hunter2»\n  token: «hunter2»\n  port: 1",
	`authenticate:<name:root simple_token:«hunter2»>`,
	`rejected token: «hunter2.197»`,
	`Connecting to wss://rancher.example/v3/connect with token «hunter2hunter2»`,
	`Connecting to wss://rancher.example/v3/connect with token starting with «hunter2»`,
	`PWD=«hunter2» &AuthConfig{Username:ann,Password:«hunter2»,Auth:«hunter2»,Email:,}`,
	`request had Authorization: ApiKey «hunter2» and failed`,
	`Running k3s server --vpn-auth=«name=tailscale,joinKey=hunter2» client_secret=«hunter2/a»`,
	"bad config:\n- password: «correct hunter2 battery»\n  port: 1",
	`bad token "«hunter2hunter2»" given`,
	"read\tpassword: «hunter2»\t{\"a\": 1}",
	`2025/03/07 09:15:03 password: «a hunter2»`,

	// Tokens and keys.
	Shape(`joining with K10` + strings.Repeat("0a", 32) + `::«server:hunter2» failed`),
	`joining with abcdef.«hunter2hunter2ab» failed`,
	`not valid: «eyJhbGciOiJSUzI1NiJ9.eyJzdWIiOiJhIn0.hunter2-a_b» has expired`,
	`not valid: «eyJ0eXAiOiJKV1QifQ.eyJzdWIiOiJhIn0.hunter2»`,
	`not valid: «sha256~hunter2»`,
	"bad key -----BEGIN EC PRIVATE KEY-----«\nMHcCAQEEhunter2\nAwEH==\n»-----END EC PRIVATE KEY----- in file",
	"bad key -----BEGIN PRIVATE KEY-----«\nMHcCAQEEhunter2»",
	`bad key «LS0tLS1CRUdJTiBSU0EgUFJJhunter2==» in file`,

	// Commands.
	`GET /api/v1/namespaces/shop/pods/web-0/exec?command=«mysql»&command=«-phunter2»&container=db failed`,
	`Exec for "0a1b" with command [«sh -c echo ] hunter2»], tty false and stdin false`,
	`ExecSync failed: cmd=«["redis-cli","-a","hunter2"]» timeout=5s`,
	`ExecSync 0a1b '«redis-cli -a hunter2»' from runtime service failed: EOF`,
	`Exec lifecycle hook ([«login hunter2»]) for Container "c" failed - error: command '«login hunter2»' exited with 1`,
	`container &Container{Command:«[sh -c case $1 in a) login hunter2;; esac]»,Args:«[login hunter2]»,WorkingDir:,}`,
	`exec: "«login hunter2»": executable file not found in $PATH`,
	`Liveness probe failed: command "«redis-cli -a hunter2»" timed out`,
}

// The ways in which a logger takes a message, each given the time and the text.
var loggers = []func(at time.Time, text string) string{
	func(at time.Time, text string) string { return klogHeader("E", at) + text },
	func(at time.Time, text string) string { return klogHeader("F", at) + text },
	func(at time.Time, text string) string {
		return klogHeader("E", at) + `"Unhandled Error" err=` + strconv.Quote(text) + " detail=" + strconv.Quote(text)
	},
	func(at time.Time, text string) string {
		return klogHeader("W", at) + "Failed calling webhook, failing closed a.example: " + strconv.Quote(text)
	},
	func(at time.Time, text string) string { return logrus(at, "error", text) },
	func(at time.Time, text string) string { return logrus(at, "fatal", text) },
	func(at time.Time, text string) string {
		return fmt.Sprintf(`{"level":"fatal","ts":%q,"caller":"etcdmain/etcd.go:204","msg":"discovery failed","error":%s,"more":{"a":[%[2]s]}}`, iso(at), inJSON(text))
	},
	func(at time.Time, text string) string {
		return fmt.Sprintf(`{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Request","auditID":"%d","stage":"ResponseComplete",`+
			`"requestURI":"/api/v1/namespaces/shop/pods/a/exec?command=hunter2\u0026command=hunter2","verb":"create","user":{"username":"ann"},`+
			`"responseStatus":{"message":%s,"code":500},"requestObject":{"x":"hunter2"},"requestReceivedTimestamp":%q,"stageTimestamp":%q}`,
			at.UnixMilli(), inJSON(text), iso(at.Add(-2*time.Second)), iso(at))
	},
	func(at time.Time, text string) string {
		return klogHeader("I", at) + fmt.Sprintf(`Trace[1]: "Get" url:/api/v1/pods (%s) (total time: 2000ms):`, at.Add(-2*time.Second).Format("02-Jan-2006 15:04:05.000")) +
			"\nTrace[1]: ---\"failed\" err:" + strings.ReplaceAll(text, "\n", `\n`) + " 2000ms (" + at.Format("15:04:05.000") + ")\nTrace[1]: [2s] [2s] END"
	},
	func(at time.Time, text string) string { return logrus(at, "info", "next") + "\npanic: " + text },
}

func iso(t time.Time) string { return t.Format(time.RFC3339Nano) }

func klogHeader(severity string, at time.Time) string {
	return severity + at.Format("0102 15:04:05.000000") + "       1 a.go:1] "
}

func logrus(at time.Time, level, text string) string {
	return fmt.Sprintf("time=%q level=%s msg=%q", iso(at), level, text)
}

func inJSON(text string) []byte {
	quoted, _ := json.Marshal(text) // any string can be written
	return quoted
}

// Logs returns a log of k3s for each logger, in which that repeats the message often enough
// for a report to quote it.
func (s Shape) Logs() (logs []string) {
	start := time.Date(2025, time.March, 7, 9, 15, 0, 0, time.UTC)
	for _, write := range loggers {
		lines := []string{logrus(start, "info", "Starting k3s v1.31.6+k3s1 (0a1b2c3d)")}
		for i := range 12 {
			lines = append(lines, write(start.Add(time.Duration(i+3)*time.Second), s.Text()))
		}
		logs = append(logs, strings.Join(lines, "\n")+"\n")
	}
	return logs
}

// Leak returns some text around the first secret in output, or "".
func Leak(output string) string {
	for _, trace := range Traces {
		if i := strings.Index(output, trace); i >= 0 {
			return output[max(i-100, 0):min(i+40, len(output))]
		}
	}
	return ""
}
