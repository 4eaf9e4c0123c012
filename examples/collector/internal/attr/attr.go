// Package attr holds the attributes that the processor writes and the connector
// reads, and converts a log's values to the Collector's.
package attr

// The attributes for which the semantic conventions have no name.
const (
	Format  = "kubelog.format"
	Logger  = "kubelog.logger"
	Program = "kubelog.program"
	Assumed = "kubelog.assumed"
	Error   = "kubelog.error"

	FieldPrefix = "kubelog.field."
)

// The attributes of the semantic conventions.
const (
	CodeFile = "code.file.path"
	CodeLine = "code.line.number"
	ThreadID = "thread.id"

	FilePath = "log.file.path"
	FileName = "log.file.name"
	IOStream = "log.iostream"
	Original = "log.record.original"

	Host    = "host.name"
	PID     = "process.pid"
	Service = "service.name"

	Namespace = "k8s.namespace.name"
	Pod       = "k8s.pod.name"
	PodUID    = "k8s.pod.uid"
	Container = "k8s.container.name"
	Restarts  = "k8s.container.restart_count"
)
