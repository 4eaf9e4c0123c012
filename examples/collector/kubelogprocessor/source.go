package kubelogprocessor

import (
	"encoding/binary"
	"regexp"
	"slices"
	"strconv"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/plog"

	"github.com/kubelog/kubelog/examples/collector/internal/attr"
)

// A source is the resource and the scope that a stream's records come with. It
// outlasts their batch.
type source struct {
	resource                    pcommon.Resource
	scope                       pcommon.InstrumentationScope
	resourceSchema, scopeSchema string
}

// podPath matches the kubelet's /var/log/pods/NAMESPACE_POD_UID/CONTAINER/RESTARTS.log,
// also after rotation.
var podPath = regexp.MustCompile(`[/\\]([^_/\\]+)_([^_/\\]+)_([0-9a-f-]{32,36})[/\\]([^_/\\]+)[/\\](\d{1,9})\.log(?:\.[\d-]+)?$`)

func newSource(rl plog.ResourceLogs, sl plog.ScopeLogs, path string) *source {
	s := &source{pcommon.NewResource(), pcommon.NewInstrumentationScope(), rl.SchemaUrl(), sl.SchemaUrl()}
	rl.Resource().CopyTo(s.resource)
	sl.Scope().CopyTo(s.scope)
	if names := podPath.FindStringSubmatch(path); names != nil {
		m := s.resource.Attributes()
		for i, key := range []string{attr.Namespace, attr.Pod, attr.PodUID, attr.Container} {
			attr.AddString(m, key, names[i+1])
		}
		if v, had := m.GetOrPutEmpty(attr.Restarts); !had {
			restarts, _ := strconv.ParseInt(names[5], 10, 64) // nine digits fit
			v.SetInt(restarts)
		}
	}
	return s
}

// appendTo adds s to batch, and returns the place for its records.
func (s *source) appendTo(batch plog.Logs) plog.LogRecordSlice {
	rl := batch.ResourceLogs().AppendEmpty()
	s.resource.CopyTo(rl.Resource())
	rl.SetSchemaUrl(s.resourceSchema)
	sl := rl.ScopeLogs().AppendEmpty()
	s.scope.CopyTo(sl.Scope())
	sl.SetSchemaUrl(s.scopeSchema)
	return sl.LogRecords()
}

// appendSourceKey appends bytes that are the same only for the same source.
func appendSourceKey(key []byte, rl plog.ResourceLogs, sl plog.ScopeLogs) []byte {
	for _, s := range [...]string{rl.SchemaUrl(), sl.SchemaUrl(), sl.Scope().Name(), sl.Scope().Version()} {
		key = appendStringKey(key, s)
	}
	return appendMapKey(appendMapKey(key, rl.Resource().Attributes()), sl.Scope().Attributes())
}

// appendMapKey sorts m, whose order the file-log receiver changes from batch to batch.
func appendMapKey(key []byte, m pcommon.Map) []byte {
	entries := make([]string, 0, m.Len())
	for name, v := range m.All() {
		entries = append(entries, string(appendValueKey(appendStringKey(nil, name), v)))
	}
	slices.Sort(entries)
	key = binary.AppendUvarint(key, uint64(len(entries)))
	for _, entry := range entries {
		key = append(key, entry...)
	}
	return key
}

func appendValueKey(key []byte, v pcommon.Value) []byte {
	return appendStringKey(append(key, byte(v.Type())), v.AsString())
}

func appendStringKey(key []byte, s string) []byte {
	return append(binary.AppendUvarint(key, uint64(len(s))), s...)
}
