package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	authnv1 "k8s.io/api/authentication/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	auditapi "k8s.io/apiserver/pkg/apis/audit"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"
	"k8s.io/apiserver/pkg/audit"
	auditlog "k8s.io/apiserver/plugin/pkg/audit/log"
	"pgregory.net/rapid"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

// maybeText is often empty, so that its key is left out, and often ordinary, so that
// the fast path gets to read it.
var maybeText = rapid.OneOf(rapid.Just(""), rapid.StringMatching(`[a-z:/]{1,70}`), rapid.Map(anyText, asJSONHasIt))

var anyAuditUser = rapid.Custom(func(t *rapid.T) authnv1.UserInfo {
	list := rapid.SliceOfN(maybeText, 0, 3)
	return authnv1.UserInfo{
		Username: maybeText.Draw(t, "name"), UID: maybeText.Draw(t, "uid"), Groups: list.Draw(t, "groups"),
		Extra: rapid.MapOfN(anyKey, rapid.Map(list, func(l []string) authnv1.ExtraValue { return l }), 0, 2).Draw(t, "extra"),
	}
})

// anyBody makes JSON that reuses the event's own keys.
var anyBody = rapid.Custom(func(t *rapid.T) *runtime.Unknown {
	var value any = anyText.Draw(t, "innermost")
	for range rapid.IntRange(1, 6).Draw(t, "depth") {
		if key := rapid.SampledFrom([]string{"", "verb", "user", "stageTimestamp", "annotations"}).Draw(t, "key"); key == "" {
			value = []any{anyText.Draw(t, "element"), value, 1.5}
		} else {
			value = map[string]any{key: value, "auditID": anyText.Draw(t, "decoy")}
		}
	}
	raw, err := json.Marshal(value)
	require.NoError(t, err)
	return &runtime.Unknown{Raw: raw, ContentType: runtime.ContentTypeJSON}
})

func sometimes[T any](t *rapid.T, label string, g *rapid.Generator[T]) (v T) {
	if rapid.Bool().Draw(t, "has "+label) {
		return g.Draw(t, label)
	}
	return v
}

var anyObjectRef = rapid.Custom(func(t *rapid.T) *auditapi.ObjectReference {
	return &auditapi.ObjectReference{
		Resource: maybeText.Draw(t, "resource"), Namespace: maybeText.Draw(t, "namespace"), Name: maybeText.Draw(t, "name"),
		UID: types.UID(maybeText.Draw(t, "uid")), APIGroup: maybeText.Draw(t, "group"), APIVersion: maybeText.Draw(t, "version"),
		ResourceVersion: maybeText.Draw(t, "revision"), Subresource: maybeText.Draw(t, "subresource"),
	}
})

var anyStatus = rapid.Custom(func(t *rapid.T) *metav1.Status {
	return &metav1.Status{
		Status: maybeText.Draw(t, "status"), Message: maybeText.Draw(t, "message"), Reason: metav1.StatusReason(maybeText.Draw(t, "reason")),
		Details: sometimes(t, "details", rapid.Just(&metav1.StatusDetails{Name: "web", RetryAfterSeconds: 1})),
		Code:    rapid.Int32Range(100, 599).Draw(t, "code"),
	}
})

var anyAuditEvent = rapid.Custom(func(t *rapid.T) *auditapi.Event {
	start := anyInstant.Draw(t, "start").Truncate(time.Microsecond)
	e := &auditapi.Event{
		Level:   auditapi.LevelRequestResponse,
		AuditID: types.UID("a" + maybeText.Draw(t, "id")),
		Stage: rapid.SampledFrom([]auditapi.Stage{
			auditapi.StageResponseComplete, auditapi.StageRequestReceived, auditapi.StageResponseStarted, auditapi.StagePanic,
		}).Draw(t, "stage"),
		RequestURI: "/" + maybeText.Draw(t, "uri"), Verb: maybeText.Draw(t, "verb"), User: anyAuditUser.Draw(t, "user"),
		SourceIPs:      rapid.SliceOfN(rapid.SampledFrom([]string{"192.0.2.9", "2001:db8::1", "::1"}), 0, 3).Draw(t, "addresses"),
		UserAgent:      maybeText.Draw(t, "agent"),
		ObjectRef:      sometimes(t, "object", anyObjectRef),
		ResponseStatus: sometimes(t, "status", anyStatus),
		RequestObject:  sometimes(t, "request", anyBody),
		ResponseObject: sometimes(t, "response", anyBody),
		Annotations:    rapid.MapOfN(rapid.Map(anyKey, func(k string) string { return "example.com/" + k }), maybeText, 0, 3).Draw(t, "annotations"),

		RequestReceivedTimestamp: metav1.NewMicroTime(start),
		StageTimestamp:           metav1.NewMicroTime(start.Add(time.Duration(rapid.Int64Range(0, 1e10).Draw(t, "took")) * time.Microsecond)),
	}
	if rapid.IntRange(0, 4).Draw(t, "impersonates") == 4 {
		e.ImpersonatedUser = new(anyAuditUser.Draw(t, "impersonated"))
	}
	for name, took := range rapid.MapOfN(anyKey, anyDuration, 0, 2).Draw(t, "latencies") {
		e.Annotations[latencyPrefix+name] = took.String()
	}
	return e
})

const latencyPrefix = "apiserver.latency.k8s.io/"

// A stage holds what both of the apiserver's formats have.
type stage struct {
	id, stage, verb, uri, user, impersonated, agent, namespace string
	status                                                     int
}

func stageOf(a *klog.Audit) stage {
	return stage{
		a.ID.String(), string(a.Stage), a.Verb, a.URI.String(), a.User.String(), a.ImpersonatedUser.String(),
		a.UserAgent.String(), a.Object.Namespace.String(), a.Status,
	}
}

func loggedStage(e *auditapi.Event) stage {
	s := stage{id: string(e.AuditID), stage: string(e.Stage), verb: e.Verb, uri: e.RequestURI, user: e.User.Username, agent: e.UserAgent}
	if e.ImpersonatedUser != nil {
		s.impersonated = e.ImpersonatedUser.Username
	}
	if e.ObjectRef != nil {
		s.namespace = e.ObjectRef.Namespace
	}
	if e.ResponseStatus != nil {
		s.status = int(e.ResponseStatus.Code)
	}
	return s
}

// logAudit writes an event through the apiserver's own backend, and reads it back.
func logAudit(t *rapid.T, format string, logged *auditapi.Event) (*kubelog.Event, *klog.Audit) {
	var output bytes.Buffer
	backend := auditlog.NewBackend(&output, format, auditv1.SchemeGroupVersion)
	e := readOne(t, &output, func() { require.True(t, backend.ProcessEvents(logged)) })
	a := new(klog.Audit)
	require.NoError(t, a.Parse(e))
	return e, a
}

func auditJSON(t *rapid.T) {
	logged := anyAuditEvent.Draw(t, "event")
	e, a := logAudit(t, auditlog.FormatJson, logged)
	requireAudit(t, logged, e, a)
}

func requireAudit(t *rapid.T, logged *auditapi.Event, e *kubelog.Event, a *klog.Audit) {
	require.Equal(t, loggedStage(logged), stageOf(a))
	require.True(t, e.Time.Equal(logged.StageTimestamp.Time), "time %v", e.Time)
	require.True(t, a.Start.Equal(logged.RequestReceivedTimestamp.Time), "start %v", a.Start)
	require.Equal(t, logged.Stage != auditapi.StageRequestReceived, a.HasTook)
	if a.HasTook {
		require.Equal(t, logged.StageTimestamp.Sub(logged.RequestReceivedTimestamp.Time), a.Took)
	}
	require.NotContains(t, e.Message.String(), "\n")
	addresses := append([]string{""}, logged.SourceIPs...)
	require.Equal(t, addresses[len(addresses)-1], a.Remote.String())
	if o := logged.ObjectRef; o != nil {
		require.Equal(t, []string{o.APIGroup, o.Resource, o.Name, o.Subresource},
			[]string{a.Object.Group, a.Object.Resource, a.Object.Name.String(), a.Object.Subresource.String()})
	}
	if s := logged.ResponseStatus; s != nil {
		require.Equal(t, []string{string(s.Reason), s.Message}, []string{a.Reason, a.Error.String()})
	}
	var groups []string
	for group := range e.Fields.Get("user.groups").Elems() {
		groups = append(groups, group.String())
	}
	require.Equal(t, fmt.Sprintf("%q", logged.User.Groups), fmt.Sprintf("%q", groups))
	for key, value := range logged.Annotations {
		require.Equal(t, value, e.Fields.Get(key).String())
		if name, ok := strings.CutPrefix(key, latencyPrefix); ok {
			require.Equal(t, value, a.LatencyOf(name).String())
		}
	}
	requireBody(t, logged.RequestObject, a.RequestBody())
	requireBody(t, logged.ResponseObject, a.ResponseBody())
}

func requireBody(t *rapid.T, logged *runtime.Unknown, got kubelog.Value) {
	if logged == nil {
		require.Equal(t, kubelog.KindMissing, got.Kind())
	} else {
		require.JSONEq(t, string(logged.Raw), got.String())
	}
}

func TestAuditJSON(t *testing.T) { rapid.Check(t, auditJSON) }
func FuzzAuditJSON(f *testing.F) { fuzz(f, auditJSON) }

// Legacy text has the first address, and not the last.
func TestAuditText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		logged := anyAuditEvent.Draw(t, "event")
		e, a := logAudit(t, auditlog.FormatLegacy, logged)
		require.Equal(t, loggedStage(logged), stageOf(a))
		require.True(t, e.Time.Equal(logged.RequestReceivedTimestamp.Time), "time %v", e.Time)
		require.False(t, a.HasTook)
		require.Equal(t, append(logged.SourceIPs, "")[0], a.Remote.String())
	})
}

// What a webhook gets is an EventList.
func TestAuditEventList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		list := new(auditapi.EventList)
		for _, e := range rapid.SliceOfN(anyAuditEvent, 1, 3).Draw(t, "events") {
			list.Items = append(list.Items, *e)
		}
		output, err := runtime.Encode(audit.Codecs.LegacyCodec(auditv1.SchemeGroupVersion), list)
		require.NoError(t, err)
		events := readAll(t, output)
		require.Len(t, events, len(list.Items), "%s", output)
		for i, e := range events {
			a := new(klog.Audit)
			require.NoError(t, a.Parse(e))
			requireAudit(t, &list.Items[i], e, a)
		}
	})
}
