package timeline

import (
	"fmt" // none stands for a line that must give no fact.
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/kubelog/kubelog/diagnose/internal/fact"
	"github.com/kubelog/kubelog/etcdlog"
)

const none = fact.Kinds

func TestWhatALineSays(t *testing.T) {
	const (
		status = "apiserver received an error that is not an metav1.Status: &errors.errorString{}: "
		dial   = `[core] grpc: addrConn.createTransport failed to connect to {Addr: "a:2379", }. Err: `
		lease  = `error retrieving resource lock kube-system/kube-scheduler: Get "https://a/apis/coordination.k8s.io/v1/leases/a": `
	)
	api := func(head, message string) files { return files{"kube-apiserver.log": klogLine(0, head, message)} }
	scheduler := func(head, message string) files { return files{"kube-scheduler.log": klogLine(0, head, message)} }
	etcd := func(level, message, fields string) files { return files{"log": etcdLine(0, level, message, fields)} }
	kine := func(message string) files {
		return files{"log": fmt.Sprintf("time=\"2026-03-07T09:00:00Z\" level=error msg=%q\n", message)}
	}
	audit := func(r request) files { return files{"log": r.String()} }
	drift := func(rtt string) files {
		return etcd("warn", "prober found high clock drift", `,"remote-peer-id":"b2","clock-drift":"2s","rtt":"`+rtt+`"`)
	}
	httpLine := func(verb, took string, status int) files {
		return api("I httplog.go", fmt.Sprintf(`"HTTP" verb=%q URI="/api/v1/pods" latency=%q userAgent="app" srcIP="a:1" resp=%d`, verb, took, status))
	}
	for name, test := range map[string]struct {
		logs files
		want fact.Kind
	}{
		"etcd timed out":          {api("E status.go", status+"etcdserver: request timed out"), fact.StorageFailed},
		"object too large":        {api("E status.go", status+"etcdserver: request is too large"), fact.UnknownError},
		"compacted":               {api("E status.go", status+"etcdserver: mvcc: required revision has been compacted"), none},
		"quota":                   {api("E status.go", status+"etcdserver: mvcc: database space exceeded"), fact.NoSpace},
		"corrupt":                 {api("E status.go", status+"etcdserver: corrupt cluster"), fact.DataDamage},
		"deadline":                {api("E status.go", status+"context deadline exceeded"), fact.StorageFailed},
		"client left":             {api("E status.go", status+"context canceled"), none},
		"lease timed out":         {api("E wrap.go", `timeout or abort while handling: GET "/apis/coordination.k8s.io/v1/namespaces/a/leases/b"`), fact.LeaseTimeout},
		"request timed out":       {api("E wrap.go", `timeout or abort while handling: GET "/api/v1/pods"`), fact.Abandoned},
		"watch ended":             {api("E wrap.go", `timeout or abort while handling: GET "/api/v1/pods?watch=true"`), none},
		"port closed":             {api("W logging.go", dial+"connect: connection refused"), fact.DialFailed},
		"host gone":               {api("W logging.go", dial+"dial tcp a:2379: i/o timeout"), fact.DialFailed},
		"slow handshake":          {api("W logging.go", dial+"authentication handshake failed: context deadline exceeded"), none},
		"spare connection":        {api("W logging.go", dial+"operation was canceled"), none},
		"plugin's socket":         {api("W logging.go", strings.Replace(dial, "a:2379", "/run/kms.sock", 1)+"connection refused"), none},
		"etcd's certificate":      {api("W logging.go", dial+"x509: certificate has expired"), fact.BadCertificate},
		"client's certificate":    {api("E authentication.go", `"Unable to authenticate the request" err="x509: certificate has expired"`), fact.BadClient},
		"client's token":          {api("E authentication.go", `"Unable to authenticate the request" err="invalid bearer token"`), fact.UnknownError},
		"stranger at the port":    {api("I log.go", "http: TLS handshake error from a:1: remote error: tls: bad certificate"), fact.UnknownWarning},
		"backend down":            {api("E available_controller.go", "v1.sales.example.com failed with: failing or missing response from https://a"), fact.APIUnavailable},
		"conflict on a backend":   {api("E available_controller.go", "v1.sales.example.com failed with: Operation cannot be fulfilled on apiservices"), none},
		"no OpenAPI document":     {api("E controller.go", `loading OpenAPI spec for "v1.sales.example.com" failed with: resource not found`), none},
		"webhook refuses":         {api("W dispatcher.go", "Failed calling webhook, failing closed hook: connection refused"), fact.WebhookFailed},
		"webhook is skipped":      {api("W dispatcher.go", "Failed calling webhook, failing open hook: connection refused"), fact.WebhookSkipped},
		"webhook hangs":           {api("W dispatcher.go", "Failed calling webhook, failing open hook: context deadline exceeded"), fact.WebhookHung},
		"built-in group":          {api("E available_controller.go", "v1.storage.k8s.io failed with: no"), none},
		"its own client":          {api("E a.go", `lease: Get "https://[::1]:6443/api/v1/a": connection refused`), fact.UnknownError},
		"unknown error":           {api("E a.go", "oops"), fact.UnknownError},
		"unknown warning":         {api("W a.go", "oops"), fact.UnknownWarning},
		"full disk":               {api("W a.go", "write audit.log: no space left on device"), fact.DiskFull},
		"full disk, informative":  {api("I a.go", "write audit.log: no space left on device"), none},
		"too many watches":        {api("W a.go", "inotify_add_watch /a: no space left on device"), fact.UnknownWarning},
		"slow HTTP line":          {httpLine("GET", "500ms", 200), fact.AuditedRequest},
		"quick HTTP line":         {httpLine("GET", "499ms", 499), none},
		"failed HTTP line":        {httpLine("GET", "1ms", 500), fact.RequestFailed},
		"HTTP line of a watch":    {httpLine("WATCH", "5m", 200), none},
		"no answer":               {scheduler("E leaderelection.go", lease+"connection refused"), fact.ClientFailed},
		"an answer":               {scheduler("E leaderelection.go", lease+"the object has been modified"), fact.UnknownError},
		"a controller's error":    {scheduler("E a.go", "oops"), fact.UnknownError},
		"stranger at etcd's port": {etcd("warn", "rejected connection on client endpoint", `,"remote-addr":"a:1","error":"remote error: tls: bad certificate"`), fact.BadCertificate},
		"drift":                   {drift("999ms"), fact.ClockDrift},
		"slow probe":              {drift("1s"), none},
		"damaged snapshot":        {etcd("error", "failed to read a snap file", `,"error":"crc mismatch"`), fact.DataDamage},
		"snapshot passed over":    {etcd("warn", "failed to read a snap file", `,"error":"crc mismatch"`), fact.UnknownWarning},
		"locked database":         {kine("error while range on /registry/pods/ : database is locked"), fact.SQLFailed},
		"kine's client left":      {kine("error while range on /registry/pods/ : context canceled"), none},
		"slow request":            {audit(request{took: 0.5}), fact.AuditedRequest},
		"quick request":           {audit(request{took: 0.499, status: 499}), none},
		"deleting all":            {audit(request{took: 9, verb: "deletecollection"}), none},
		"watch":                   {audit(request{took: 300, verb: "watch"}), none},
		"failed request":          {audit(request{status: 500}), fact.RequestFailed},
		"rejected request":        {audit(request{status: 429}), fact.Rejected},
		"eviction":                {audit(request{status: 429, verb: "create", uri: "/api/v1/namespaces/a/pods/b/eviction"}), none},
		"cache not ready":         {audit(request{status: 429, message: "storage is (re)initializing"}), none},
		"probe":                   {audit(request{status: 500, uri: "/readyz"}), fact.Unready},
		"discovery":               {audit(request{status: 503, uri: "/apis/metrics.k8s.io/v1", object: `"name":""`}), none},
		"failed open":             {audit(request{verb: "create", annotations: `"failed-open.validating.webhook.admission.k8s.io/round_0_index_0":"hook"`}), fact.WebhookSkipped},
		"failed closed":           {audit(request{verb: "create", status: 500, message: `failed calling webhook "hook": EOF`}), fact.WebhookFailed},
	} {
		t.Run(name, func(t *testing.T) {
			want := []fact.Kind{test.want}
			if test.want == none {
				want = nil
			}
			assert.Equal(t, want, kinds(test.logs.read(t).Facts.Where(func(f *fact.Fact) bool { return f.Kind != fact.Remark })))
		})
	}
}

func TestWhereAnAuditedRequestWaited(t *testing.T) {
	for annotations, want := range map[string]fact.Wait{
		`"apiserver.latency.k8s.io/etcd":"1.001s"`:                  fact.WaitEtcd,
		`"apiserver.latency.k8s.io/etcd":"1s"`:                      fact.WaitUnknown,
		`"apiserver.latency.k8s.io/apf-queue-wait":"2s"`:            fact.WaitQueue,
		`"apiserver.latency.k8s.io/validating-webhook":"2s"`:        fact.WaitWebhook,
		`"apiserver.latency.k8s.io/serialize-response-object":"2s"`: fact.WaitOwnWork,
	} {
		f := files{"log": request{took: 2, annotations: annotations}.String()}.read(t).Facts[0]
		assert.Equal(t, want, f.Wait, annotations)
		assert.Len(t, f.Detail.Spans, 2)
	}
}

func TestOnlyASoleMutatingWebhookIsNamed(t *testing.T) {
	called := func(i int) string {
		return fmt.Sprintf(`"mutation.webhook.admission.k8s.io/round_0_index_%d":"{\"configuration\":\"c\",\"webhook\":\"hook\",\"mutated\":true}"`, i)
	}
	for annotations, want := range map[string]string{
		called(0): "hook", called(0) + "," + called(1): "", called(0) + `,"apiserver.latency.k8s.io/validating-webhook":"2s"`: "",
	} {
		assert.Equal(t, want, files{"log": request{took: 2, verb: "create", annotations: annotations}.String()}.read(t).Facts[0].Webhook)
	}
}

func TestBodiesReachNoDetail(t *testing.T) {
	f := files{"log": request{took: 2, verb: "create", body: `"requestObject":{"data":"hunter2"},`}.String()}.read(t).Facts[0]
	assert.Contains(t, f.Detail.Records[0].Text, "ResponseComplete")
	assert.NotContains(t, f.Detail.Records[0].Text, "hunter2")
}

func TestWhichListsMayBeLarge(t *testing.T) {
	for query, want := range map[string]bool{"": true, "?limit=100": true, "?a=b&limit=99": false, "?limit=0": true, "?fieldSelector=metadata.name%3Da": false} {
		assert.Equal(t, want, mayBeLarge([]byte("/api/v1/pods"+query)), query)
	}
	list := func(name, step string, took int) bool {
		block := fmt.Sprintf("Trace[1]: \"List\" url:/api/v1/pods (07-Mar-2026 09:00:00.000) (total time: 1000ms):\n"+
			"Trace[1]: [%s 1000ms (09:00:00.000)\nTrace[1]:  ---%q %dms (09:00:00.%03[3]d)]\nTrace[1]: [1s] [1s] END", name, step, took)
		return files{"log": klogLine(1, "I trace.go", block)}.read(t).Facts[0].Bulk
	}
	assert.True(t, list(`"cacher.GetList"`, "getCurrentRV success", 500))
	assert.False(t, list(`"cacher.GetList"`, "getCurrentRV success", 501))
	assert.True(t, list(`"List(recursive=true) etcd3" limit:100`, "done", 900))
	assert.False(t, list(`"List(recursive=true) etcd3" limit:99`, "done", 900))
}

func TestWhichRangesAreLarge(t *testing.T) {
	for response, want := range map[string]bool{"1 size:1048576": true, "1 size:1048575": false, "1000 size:9": true, "999 size:9": false} {
		line := etcdLine(0, "warn", "apply request took too long",
			`,"took":"1s","prefix":"read-only range ","request":"key:\"/registry/pods/\" range_end:\"/registry/pods0\" ","response":"range_response_count:`+response+`"`)
		assert.Equal(t, want, files{"log": line}.read(t).Facts[0].Bulk, response)
	}
}

func TestWhereAnEtcdRequestWaited(t *testing.T) {
	for _, test := range []struct {
		raft, store time.Duration
		want        fact.Wait
	}{{800, 200, fact.WaitStore}, {800, 199, fact.WaitRaft}, {500, 0, fact.WaitRaft}, {499, 0, fact.WaitNowhere}} {
		r := etcdlog.SlowRequest{Took: 1000, TraceLine: 1, Steps: []etcdlog.Step{{Name: "process raft request", Took: test.raft}, {Name: "get key", Took: test.store}}}
		raft, store := timeInSteps(&r)
		assert.Equal(t, test.want, etcdWait(&r, raft, store), test)
	}
}

func TestLoad(t *testing.T) {
	text := repeated(30, 0, 0.1, func(s float64) string { return request{start: s, took: 0.01}.String() }) +
		request{start: 3, took: 1, user: "bob", agent: "tool"}.String() + request{start: 4, took: 60, verb: "watch"}.String()
	load := files{"log": text}.read(t).Load
	assert.Equal(t, 31, load.Count)
	assert.Equal(t, []Share{{"ann", 30, 300 * time.Millisecond}, {"bob", 1, time.Second}}, load.Users.ByCount(5))
	assert.Equal(t, 10, load.Rates[Bin{"app/v1", clock(1).Unix()}])

	for second := range int64(2 * maxBins) {
		load.addRate(Bin{"a", second}, 1)
	}
	assert.Equal(t, 4*time.Second, load.Step)
	assert.Equal(t, 4, load.Rates[Bin{"a", 8}])
}

func TestHoles(t *testing.T) {
	get := func(second float64) string { return request{start: second}.String() }
	// A log has requests at a rate for 20 s up to second 0, then none, then a burst and more.
	log := func(rate, hole float64, burst int) string {
		return repeated(int(20*rate)+1, -20, 1/rate, get) + repeated(burst, hole, 0, get) + repeated(int(20*rate), hole, 1/rate, get)
	}
	without := func(text string, seconds ...float64) string {
		for _, second := range seconds {
			text = regexp.MustCompile(`.*`+clock(second).Format("15:04:05")+`.*\n`).ReplaceAllString(text, "")
		}
		return text
	}
	started := request{start: 6, user: "system:apiserver", object: `"resource":"priorityclasses","name":"system-node-critical"`}.String()
	for name, test := range map[string]struct {
		text string
		want []fact.Kind
	}{
		"short":                    {log(10, 2.499, 20), nil},
		"long enough":              {log(10, 2.5, 20), []fact.Kind{fact.Silence}},
		"longest":                  {log(10, 360, 20), []fact.Kind{fact.Silence}},
		"a piece is missing":       {log(10, 361, 20), nil},
		"few were due":             {log(4, 4.9, 20), nil},
		"many were due":            {log(4, 5, 20), []fact.Kind{fact.Silence}},
		"no burst":                 {log(10, 4, 0), nil},
		"least burst":              {log(10, 4, 1), []fact.Kind{fact.Silence}},
		"unsteady before":          {without(log(10, 4, 20), -4), nil},
		"one lull":                 {without(log(10, 4, 20), -5), []fact.Kind{fact.Silence}},
		"two lulls":                {without(log(10, 4, 20), -5, -9), nil},
		"lulls after a start":      {strings.Replace(started, "09:00:06", "08:59:41", 2) + without(log(10, 4, 20), -5, -9), []fact.Kind{fact.Started, fact.Silence}},
		"lulls long after a start": {strings.Replace(started, "09:00:06", "08:59:35", 2) + without(log(10, 4, 20), -5, -9), []fact.Kind{fact.Started}},
		"expired on arrival":       {get(0) + request{start: 7, status: 504}.String(), []fact.Kind{fact.Silence, fact.RequestFailed}},
		"expired afterwards":       {get(0) + request{start: 7, took: 0.5, status: 504}.String(), []fact.Kind{fact.RequestFailed}},
		"the apiserver starts":     {log(10, 4, 20) + started, []fact.Kind{fact.Restarted, fact.Started}},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, kinds(files{"log": test.text}.read(t).Facts)) })
	}
}

func TestLoops(t *testing.T) {
	for _, test := range []struct {
		level string
		n     int
		step  float64
		loops int
	}{
		{"W", 10, 1, 1}, {"W", 9, 1, 0}, {"W", 10, 2.2, 1}, {"W", 10, 2.3, 0},
		{"W", 10, 0.028, 1}, {"W", 10, 0.027, 0}, {"W", 100, 0, 1}, {"W", 99, 0, 0},
		{"I", 100, 0.2, 1}, {"I", 99, 0.2, 0}, {"I", 100, 0.21, 0}, {"I", 101, 0.1, 1}, {"I", 100, 0.1, 0},
	} {
		text := repeated(test.n, 0, test.step, func(s float64) string { return klogLine(s, test.level+" a.go", "again") })
		assert.Len(t, files{"log": text}.read(t).Loops, test.loops, test)
	}
	for gap, want := range map[float64]int{10: 40, 10.1: 20} {
		line := func(s float64) string { return klogLine(s, "W a.go", "again") }
		assert.Equal(t, want, files{"log": repeated(20, -1.9, 0.1, line) + repeated(20, gap, 0.1, line)}.read(t).Loops[0].Count)
	}
}

func TestAWebhookHungIfItsRequestWasSlow(t *testing.T) {
	for took, want := range map[float64][]fact.Kind{0.499: {fact.WebhookFailed}, 0.5: {fact.AuditedRequest, fact.WebhookHung}} {
		got := files{"log": request{took: took, verb: "create", status: 500, message: `failed calling webhook "hook": EOF`}.String()}.read(t)
		assert.Equal(t, want, kinds(got.Facts))
		assert.Equal(t, len(want)-1, got.Audited.Count)
	}
}

func TestAnHTTPLineTellsOfItsQueue(t *testing.T) {
	for execution, want := range map[string]fact.Wait{"499ms": fact.WaitQueue, "500ms": fact.WaitUnknown} {
		line := `"HTTP" verb="GET" URI="/api/v1/pods/a" latency="1s" userAgent="app" srcIP="a:1" apf_execution_time="` + execution + `" resp=200`
		assert.Equal(t, want, files{"kube-apiserver.log": klogLine(0, "I httplog.go", line)}.read(t).Facts[0].Wait)
	}
}

func TestWhatATraceSays(t *testing.T) {
	update := func(spans ...string) *fact.Fact {
		block := `Trace[1]: "Update" url:/api/v1/pods/a (07-Mar-2026 09:00:00.000) (total time: 900ms):`
		for _, span := range append(spans, "[900ms] [900ms] END") {
			block += "\nTrace[1]: " + span
		}
		return files{"log": klogLine(1, "I trace.go", block)}.read(t).Facts[0]
	}
	const txn = `---"Txn call completed" 400ms (09:00:00.400)`
	assert.False(t, update(txn).Retried)
	assert.True(t, update(txn, txn).Retried)
	assert.Equal(t, "slow", update(
		`["Call mutating webhook" webhook:slow 900ms (09:00:00.000)]`, `["Call mutating webhook" webhook:quick 100ms (09:00:00.800)]`).Webhook)
}

func TestRaftIsHeldUpByTwoSpareAnswersAtOnce(t *testing.T) {
	heldUp := func(second, late float64) bool {
		var q readQueue
		q.stale(clock(0))
		q.stale(clock(second))
		return q.heldUpRaft(clock(second + late))
	}
	assert.True(t, heldUp(0.019, 0.019))
	assert.False(t, heldUp(0.02, 0))
	assert.False(t, heldUp(0, 0.02))
}

func TestWhatIsKeptOfEndlessNamesIsBounded(t *testing.T) {
	var text strings.Builder
	for i := range maxNames + 9 {
		name := strconv.Itoa(i)
		text.WriteString(inJournal(0, "kube-apiserver["+name+"]", request{user: name}.String()))
	}
	got := files{"log": text.String()}.read(t)
	assert.Equal(t, maxNames+9, got.Load.Count)
	assert.LessOrEqual(t, len(got.Load.Users), maxNames+1)
	assert.LessOrEqual(t, len(got.Processes), maxRuns+1)
}
