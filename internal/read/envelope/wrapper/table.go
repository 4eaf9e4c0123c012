// Package wrapper knows the JSON objects in which shippers and clouds hold a line:
// under which keys they keep the message, its time and its sender.
//
//	{"log":"MSG","stream":"stderr","time":"2025-03-07T09:15:02Z","kubernetes":{"pod_name":"etcd-0"}}
package wrapper

import "strings"

// A Role is what a value means.
type Role uint8

// The roles that a path can have.
const (
	Message Role = iota
	Time

	Host
	Program
	PID
	Namespace
	Pod
	Container
	Stream

	Partial // says whether the next entry goes on with this line

	// The parts of a klog header.
	Severity
	Thread
	File
	Line

	// The parts of an audit event. See audit.go.
	auditID
	auditLevel
	auditStage
	auditURI
	auditVerb
	auditUser
	auditAddresses
	auditAgent
	auditObject
	auditStatus
	auditRequest
	auditResponse
	auditBegin
	auditEnd
	auditAnnotations
	gkeService
	gkeMethod
	gkeResource
	gkePrincipal
	gkeImpersonated
	gkeCode
	gkeError
	gkeResponseCode
	gkeFirst
	gkeLast

	kept // the roles above have their values kept

	proof     // no program logs this key itself
	nested    // an object in which all paths count again, for less
	pairs     // a list of names and values, among which those of the sender count
	typed     // a value in OpenTelemetry's form
	recordKey // a sign that a shipper has merged a record's keys with its own
	other     // of no use, but usual in this row
)

// A row gives the paths of one wrapper, with commas between them. A dot leads into
// an object, or is part of a key that was flattened. A table's column is a path too.
type row map[Role]string

// The rows that need more than their paths.
const (
	dockerRow  = 0
	journalRow = 1
)

// table lists the wrappers. Pipelines mix them, so the paths of all rows count in every
// object. Where two give the same role, the one that stands first here wins.
var table = [...]row{
	dockerRow: {Message: "log", Time: "time", Stream: "stream", other: "attrs"},
	journalRow: {
		Message: "MESSAGE", Time: "__REALTIME_TIMESTAMP", Partial: "_LINE_BREAK, CONTAINER_PARTIAL_MESSAGE",
		Host: "_HOSTNAME", Program: "SYSLOG_IDENTIFIER, _COMM, _SYSTEMD_UNIT", PID: "_PID, SYSLOG_PID",
		proof: "__REALTIME_TIMESTAMP, __MONOTONIC_TIMESTAMP, __CURSOR, _BOOT_ID, _MACHINE_ID, _HOSTNAME, _PID",
	},
	{ // Fluent Bit and Fluentd
		Message: "log, message", Time: "time, @timestamp, timestamp, date", Stream: "stream", Partial: "_p, logtag",
		Namespace: "kubernetes.namespace_name", Pod: "kubernetes.pod_name", Container: "kubernetes.container_name",
		Host: "kubernetes.host", Program: "ident",
		proof: "kubernetes", other: "tag, pri, pid, host, hostname",
	},
	{ // Vector
		Message: "message", Namespace: "kubernetes.pod_namespace", Host: "kubernetes.pod_node_name, host, hostname", Program: "appname", PID: "procid",
		proof: "source_type",
	},
	{ // Elasticsearch, Kibana and the Beats
		Message: "message", Namespace: "kubernetes.namespace", Pod: "kubernetes.pod.name", Container: "kubernetes.container.name",
		Host: "kubernetes.node.name, host.name, host.hostname", Program: "process.name", PID: "process.pid",
		nested: "_source, fields, json", proof: "_index, _source, log.offset, agent.type",
	},
	{ // stern
		Message: "message", Host: "nodeName", Namespace: "namespace", Pod: "podName, pod", Container: "containerName, container",
		other: "labels, annotations, timestamp",
	},
	{ // CloudWatch Logs: events, subscriptions and Insights
		Message: "message, @message", Time: "timestamp, @timestamp", Pod: "logStreamName, logStream, @logStream",
		proof: "@message, logStreamName, logStream, ingestionTime", other: "id",
	},
	{ // Azure Monitor: diagnostic settings, and the tables of Log Analytics
		Message: "properties.log, log_s, Message, LogMessage, LogEntry", Time: "TimeGenerated, TimeGenerated [UTC], TimeGenerated [Local Time]",
		Host: "Computer", Program: "category, Category", Stream: "stream_s, Stream, LogSource",
		Namespace: "PodNamespace", Pod: "pod_s, PodName", Container: "ContainerName",
		nested: "properties", proof: "log_s, TimeGenerated, properties.log",
	},
	{ // Datadog
		Message: "attributes.message, content.message", Namespace: "kube_namespace", Container: "kube_container_name", Host: "kube_node",
		nested: "attributes, content", pairs: "tags", proof: "attributes.message, content.message",
	},
	{ // Google Cloud Logging. gcloud heads a column with the last key of its path
		Message: "textPayload, text_payload, jsonPayload, json_payload", Time: "timestamp",
		Namespace: "resource.labels.namespace_name, namespace_name", Pod: "resource.labels.pod_name, pod_name",
		Container: "resource.labels.container_name, container_name", Program: "resource.labels.component_name, component_name",
		Host:     `resource.labels.node_name, labels.compute\.googleapis\.com/resource_name, node_name`,
		Severity: "severity", Thread: "pid", File: "sourceLocation.file, file", Line: "sourceLocation.line, line",
		nested: "jsonPayload", proof: "insertId, logName, textPayload, text_payload, jsonPayload",
	},
	{ // Loki, logcli and Grafana
		Message: "line, Line", Time: "timestamp, ts, tsNs, date, Date, Time", Host: "node", Program: "unit",
		nested: "labels, stream, fields",
	},
	{ // Splunk
		Message: "_raw", Time: "_time", nested: "result", proof: "_raw",
	},
	{ // OpenTelemetry
		Message: "body.stringValue, body.kvlistValue", Time: "timeUnixNano, observedTimeUnixNano", Stream: "log.iostream",
		Namespace: "k8s.namespace.name", Pod: "k8s.pod.name", Container: "k8s.container.name", Host: "k8s.node.name",
		pairs: "attributes, resource.attributes", typed: "body.kvlistValue", proof: "timeUnixNano, observedTimeUnixNano, body.kvlistValue",
	},
	{ // Datadog's CSV
		Message: "Content", Program: "service",
	},
	{ // the tables AKSAudit and AKSAuditAdmin
		auditID: "AuditId", auditLevel: "Level", auditStage: "Stage", auditURI: "RequestUri", auditVerb: "Verb", auditUser: "User",
		auditAddresses: "SourceIps", auditAgent: "UserAgent", auditObject: "ObjectRef", auditStatus: "ResponseStatus",
		auditRequest: "RequestObject", auditResponse: "ResponseObject", auditAnnotations: "Annotations",
		auditBegin: "RequestReceivedTime, RequestReceivedTime [UTC], RequestReceivedTime [Local Time]",
		auditEnd:   "StageReceivedTime, StageReceivedTime [UTC], StageReceivedTime [Local Time]",
		proof:      "AuditId, StageReceivedTime",
	},
	{ // GKE's audit entries
		auditID: "operation.id, insertId", gkeFirst: "operation.first", gkeLast: "operation.last", auditAnnotations: "labels",
		gkeService: inGKEPayload("serviceName"), gkeMethod: inGKEPayload("methodName"), gkeResource: inGKEPayload("resourceName"),
		gkePrincipal: inGKEPayload("authenticationInfo.principalEmail"), gkeImpersonated: inGKEPayload("authenticationInfo.authoritySelector"),
		auditAddresses: inGKEPayload("requestMetadata.callerIp"), auditAgent: inGKEPayload("requestMetadata.callerSuppliedUserAgent"),
		gkeCode: "protoPayload.status.code, protopayload_auditlog.status.code, code", gkeError: "protoPayload.status.message, protopayload_auditlog.status.message",
		auditRequest: "protoPayload.request, protopayload_auditlog.requestJson", auditResponse: "protoPayload.response, protopayload_auditlog.responseJson",
		gkeResponseCode: "protoPayload.response.code", proof: "protoPayload, protopayload_auditlog",
	},
	{recordKey: "ts, msg, auditID, kubernetes.audit.auditID"},
}

// inGKEPayload returns the paths of a value in Cloud Logging and in BigQuery, and its head in gcloud's CSV.
func inGKEPayload(path string) string {
	return "protoPayload." + path + ", protopayload_auditlog." + path + ", " + path[strings.LastIndexByte(path, '.')+1:]
}
