package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/arena"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// A HealthCheck is a question about its health that the apiserver or etcd answered
// with no. The checks named "poststarthook/..." fail at every start.
//
//	etcd,etcd-readiness check failed: readyz
//	[-]etcd failed: context deadline exceeded
//	[-]etcd-readiness failed: context deadline exceeded
//
//	"msg":"serving /health false; no leader"
type HealthCheck struct {
	_ struct{}
	// Endpoint has no slash: "readyz", "livez", "healthz" or etcd's "health".
	Endpoint kubelog.Text
	// Checks names those that failed, if the line says.
	Checks []kubelog.Text `attr:",list=checkNames"`
	// Error is that of the first. Kubernetes 1.17 withholds it.
	Error kubelog.Text
}

// maxChecks bounds HealthCheck.Checks far above the number that any server has.
const maxChecks = 256

type healthWording uint8

const (
	healthReport healthWording = iota
	healthZap
	healthCapnslog
)

const checkFailed = "check failed: "

var (
	healthWordings = phrase.NewTable(map[string]healthWording{
		"Health check error":      healthReport,
		"serving /health false; ": healthZap,
		"/health error; ":         healthCapnslog,
	})
	healthCues = catalog.Cues{FirstBytes: "[", Start: healthWordings.Phrases(), AfterFirstWord: []string{checkFailed}}
)

// Parse fills in h from e, or returns [kubelog.ErrFormat] for another kind of event.
func (h *HealthCheck) Parse(e *kubelog.Event) error {
	whole := cursor.WholeMessage(e)
	if wording, n := healthWordings.Match(whole); n > 0 {
		return h.parseEtcd(e, wording, n)
	}
	if word.HasPrefix(whole, "[+]") || word.HasPrefix(whole, "[-]") { // 1.17: the report comes first
		end := bytes.Index(whole, []byte("\nhealthz check failed"))
		if end < 0 {
			return kubelog.ErrFormat
		}
		h.reset(whole[end+1:][:len("healthz")])
		h.readReport(e, whole[:end])
		return nil
	}
	checks, rest := cursor.SplitFirstWord(whole)
	if !word.HasPrefix(rest, checkFailed) {
		return kubelog.ErrFormat
	}
	endpoint, report, _ := bytes.Cut(rest[len(checkFailed):], []byte{'\n'})
	switch {
	case isHealthEndpoint(endpoint):
		h.reset(endpoint)
	case isHealthEndpoint(checks) && bytes.IndexByte(endpoint, ' ') < 0: // 1.19 has them the other way round
		h.reset(checks)
		checks = endpoint
	default:
		return kubelog.ErrFormat
	}
	h.readReport(e, report)
	h.Checks = nil // the report may be cut off, or lost
	for check := range bytes.SplitSeq(checks, []byte{','}) {
		h.addCheck(e, check)
	}
	return nil
}

// checkNames is a list of names as [kubelog.Attrs].
type checkNames []kubelog.Text

func (names *checkNames) AppendAttrs(dst []kubelog.Attr) []kubelog.Attr {
	for _, name := range *names {
		dst = append(dst, kubelog.TextAttr("", name))
	}
	return dst
}

func isHealthEndpoint(name []byte) bool {
	return string(name) == "healthz" || string(name) == "readyz" || string(name) == "livez"
}

func (h *HealthCheck) reset(endpoint []byte) {
	*h = HealthCheck{Endpoint: decode.Clip(endpoint)}
}

func (h *HealthCheck) addCheck(e *kubelog.Event, name []byte) {
	if len(name) > 0 && len(h.Checks) < maxChecks {
		h.Checks = arena.Append(arena.Of(e.Arena), h.Checks, decode.Clip(name))
	}
}

// parseEtcd reads one of etcd's wordings, whose first words have n bytes.
func (h *HealthCheck) parseEtcd(e *kubelog.Event, wording healthWording, n int) error {
	message := cursor.Message(e)
	c := cursor.At(e, message[n:])
	if wording == healthReport && c.Skip(" path=/") { // capnslog
		c.Rest = cursor.WholeMessage(e)[n+len(" path=/"):]
		h.reset(c.Until(", reason="))
		c.TrimFrom(" (status code ")
		h.readReport(e, c.Rest)
		return nil
	}
	if wording == healthReport {
		if !word.HasPrefix(c.Text("path"), "/") {
			return kubelog.ErrFormat
		}
		h.reset(c.Text("path")[1:])
		h.readReport(e, c.Text("reason"))
		return nil
	}
	h.reset(message[word.Index(message, 0, '/')+1:][:len("health")])
	if wording == healthCapnslog {
		c.TrimFrom(" (status code ")
		c.Skip("QGET failed ")
	}
	h.Error = c.Text("error")
	if len(h.Error) == 0 {
		h.Error = c.Tail()
	}
	return nil
}

// readReport reads the lines "[-]NAME failed: ERROR", and skips all others.
func (h *HealthCheck) readReport(e *kubelog.Event, report []byte) {
	for line := range bytes.SplitSeq(report, []byte{'\n'}) {
		name, cause, failed := bytes.Cut(line, []byte(" failed: "))
		if !failed || !word.HasPrefix(name, "[-]") {
			continue
		}
		if len(h.Checks) == 0 && string(cause) != "reason withheld" {
			h.Error = decode.Clip(cause)
		}
		h.addCheck(e, name[len("[-]"):])
	}
}
