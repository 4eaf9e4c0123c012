package etcdlog_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/etcdlog"
	"github.com/kubelog/kubelog/internal/test/recordtest"
	"github.com/kubelog/kubelog/trace"
)

type text = kubelog.Text

// key returns the Key of a built-in resource.
func key(raw, resource, namespace, name string) etcdlog.Key {
	return etcdlog.Key{Raw: text(raw), Resource: resource, Namespace: text(namespace), Name: text(name)}
}

var keyCases = []struct{ key, rangeEnd, group, resource, namespace, name string }{
	{"/registry/pods/ns1/web-0", "", "", "pods", "ns1", "web-0"},
	{"/registry/clusterroles/system:node", "", "", "clusterroles", "", "system:node"},
	{"/registry/example.com/widgets/ns1/w1", "", "example.com", "widgets", "ns1", "w1"},
	{"/registry/example.com/gadgets/g1", "", "example.com", "gadgets", "", "g1"},
	{"/registry/example.com/minions/m", "", "example.com", "minions", "", "m"},
	{"/registry/apiregistration.k8s.io/apiservices/v1.apps", "", "apiregistration.k8s.io", "apiservices", "", "v1.apps"},
	{"/registry/minions/node-a.example.com", "", "", "nodes", "", "node-a.example.com"},
	{"/registry/services/specs/ns1/web", "", "", "services", "ns1", "web"},
	{"/registry/services/endpoints/ns1/web", "", "", "endpoints", "ns1", "web"},
	{"/registry/controllers/ns1/rc", "", "", "replicationcontrollers", "ns1", "rc"},
	{"/registry/ingress/ns1/front", "", "", "ingresses", "ns1", "front"},
	{"/registry/podsecuritypolicy/p", "", "", "podsecuritypolicies", "", "p"},
	{"/registry/masterleases/192.0.2.1", "", "", "masterleases", "", "192.0.2.1"},
	{"/registry/ranges/serviceips", "", "", "ranges", "", "serviceips"},
	{"/registry/health", "", "", "health", "", ""},
	{"/registry/pods", "", "", "pods", "", ""},
	{"/kubernetes.io/pods/ns1/web-0", "", "", "pods", "ns1", "web-0"},
	{"/kubernetes.io/example.com/gadgets/g1", "", "example.com", "gadgets", "", "g1"},
	{"/openshift.io/builds/ns1/b", "", "", "builds", "ns1", "b"},
	{"/openshift.io/oauth/accesstokens/t", "", "", "oauthaccesstokens", "", "t"},
	{"/openshift.io/useridentities/ldap:u", "", "", "identities", "", "ldap:u"},

	{"/registry/pods/", "/registry/pods0", "", "pods", "", ""},
	{"/registry/pods/ns1/", "/registry/pods/ns10", "", "pods", "ns1", ""},
	{"/registry/secrets", "/registry/secrett", "", "secrets", "", ""},
	{"/registry/services/specs", "/registry/services/spect", "", "services", "", ""},
	{"/registry/example.com/widgets/ns1/", "/registry/example.com/widgets/ns10", "example.com", "widgets", "ns1", ""},
	{"/registry/pods/ns1/web-0\x00", "/registry/pods0", "", "pods", "", ""},
	{"/registry/pods/ns1/web-0\x00", "/registry/pods/ns10", "", "pods", "ns1", ""},
	{"/registry/minions/node-a\x00", "/registry/minions0", "", "nodes", "", ""},
	{"/registry/minions/node", "/registry/minions/nodf", "", "nodes", "", ""},
	{"/registry/pods/ns1/web-0", "/registry/pods/ns1/web-0\x00", "", "pods", "ns1", "web-0"},
	{"/registry/pods/ns1/web-0", "\x00", "", "pods", "", ""},
	{"/registry/pods/ns1/web-0\x00", "/registry0", "", "", "", ""},

	{"", "", "", "", "", ""},
	{"compact_rev_key", "", "", "", "", ""},
	{"/bootstrap/0a1b2c3d4e5f", "", "", "", "", ""},
	{"/registryx/pods/ns1/web-0", "", "", "", "", ""},
	{"/calico/ipam/v2/", "/calico/ipam/v20", "", "", "", ""},
}

func TestKeyParse(t *testing.T) {
	var got etcdlog.Key
	for _, c := range keyCases {
		want := key(c.key, c.resource, c.namespace, c.name)
		want.Group = c.group
		raw, rangeEnd := []byte(c.key), []byte(c.rangeEnd)
		got.Parse(raw, rangeEnd)
		recordtest.Equal(t, want, got, c.key+" to "+c.rangeEnd)
		require.Equal(t, c.key, got.String())
		require.Zero(t, testing.AllocsPerRun(10, func() { got.Parse(raw, rangeEnd) }))
	}
}

func TestKeyParseSpan(t *testing.T) {
	var got etcdlog.Key
	var tr trace.Trace
	parse := func(title string) error {
		require.NoError(t, tr.Parse(recordtest.Event(t, recordtest.Klog("Trace[1]: "+title+" (07-Mar-2025 09:15:01.400) (total time: 700ms):"))))
		return got.ParseSpan(tr.Spans[0].Name, tr.Spans[0].Fields)
	}
	for title, want := range map[string]etcdlog.Key{
		`"GuaranteedUpdate etcd3" key:/leases/kube-system/x,type:*coordination.Lease`: key("/leases/kube-system/x", "leases", "kube-system", "x"),
		`"Create etcd3" key:/minions/node-a`:                                          key("/minions/node-a", "nodes", "", "node-a"),
		`"List(recursive=true) etcd3" key:/pods/ns1,limit:500`:                        key("/pods/ns1", "pods", "ns1", ""),
		`"List(recursive=true) etcd3" key:/pods/ns1/,limit:500`:                       key("/pods/ns1/", "pods", "ns1", ""),
		`"List etcd3" key:/services/specs,limit:0`:                                    key("/services/specs", "services", "", ""),
		`"List(recursive=false) etcd3" key:/namespaces/ns1`:                           key("/namespaces/ns1", "namespaces", "", "ns1"),
		`"GetToList etcd3" key:/registry/minions/node-a`:                              key("/registry/minions/node-a", "nodes", "", "node-a"),
		`"List etcd3" key:/example.com/widgets/ns1`: {
			Raw: text("/example.com/widgets/ns1"), Group: "example.com", Resource: "widgets", Namespace: text("ns1"),
		},
	} {
		require.NoError(t, parse(title))
		recordtest.Equal(t, want, got, title)
	}
	require.Equal(t, kubelog.ErrFormat, parse(`"Get" url:/api`))
}

func FuzzKey(f *testing.F) {
	for _, c := range keyCases {
		f.Add([]byte(c.key), []byte(c.rangeEnd))
	}
	for busy := range strings.FieldsSeq("leases masterleases health pods events minions namespaces configmaps " +
		"secrets serviceaccounts endpointslices deployments replicasets") {
		for _, rest := range []string{"", "/", "/a", "/a/", "//b", "/a/b/c"} {
			f.Add([]byte("/registry/"+busy+rest), []byte(nil))
		}
	}
	var reused etcdlog.Key
	f.Fuzz(func(t *testing.T, raw, rangeEnd []byte) {
		var k etcdlog.Key
		k.Parse(slices.Clip(raw), slices.Clip(rangeEnd))
		reused.Parse(raw, rangeEnd)
		require.Equal(t, describeKey(k), describeKey(reused))
		recordtest.Clipped(t, reused)
		require.Equal(t, string(raw), k.String())
		require.NotContains(t, k.Group+k.Resource+string(k.Namespace), "/")
		require.Equal(t, k.Group != "", strings.Contains(k.Group, "."))
		if len(k.Name) > 0 {
			require.True(t, bytes.HasSuffix(raw, []byte(string(k.Namespace)+"/"+string(k.Name))))
		}

		// However far a list has got, it is the same list.
		if last := len(raw) - 1; last >= 0 && raw[last] == '/' {
			end := append(slices.Clone(raw[:last]), '0')
			k.Parse(raw, end)
			reused.Parse(slices.Concat(raw, rangeEnd), end)
			require.Equal(t, describeKey(k), describeKey(reused))
			require.Empty(t, k.Name)
		}
	})
}

func describeKey(k etcdlog.Key) [4]string {
	return [...]string{k.Group, k.Resource, string(k.Namespace), string(k.Name)}
}

func BenchmarkKeyParse(b *testing.B) {
	var k etcdlog.Key
	raw := []byte("/registry/leases/kube-node-lease/node-a")
	for b.Loop() {
		k.Parse(raw, nil)
	}
}
