package main

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/buger/jsonparser"
	"github.com/bytedance/sonic"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/klog"
)

// An auditEvent is what every parser has to find in the audit log. Its strings may be views.
type auditEvent struct {
	Start, End                                    time.Time
	ID, Stage, Verb, URI, User, UserAgent, Remote string
	Group, Resource, Namespace, Name, Subresource string
	Status                                        int
	Latency                                       time.Duration // the sum of its parts
}

func (s *sink) audit(a *auditEvent) {
	s.sum += a.End.Nanosecond() + a.Status + len(a.URI) + len(a.User) + len(a.Resource) + int(a.Latency)
	if s.keep {
		a.Start = a.Start.UTC()
		a.End = a.End.UTC()
		s.keepTyped(*a)
	}
}

//go:noinline
func auditByLibrary() func([]byte, *sink) error {
	record := new(klog.Audit)
	return byEvent(new(klog.Decoder), func(e *kubelog.Event, s *sink) error {
		if err := record.Parse(e); err != nil {
			return err
		}
		var latency time.Duration
		for _, part := range record.Latency {
			latency += part.Took
		}
		o := &record.Object
		if !s.keep { // the others fill in one struct too, and not two
			s.sum += e.Time.Nanosecond() + record.Status + len(record.URI) + len(record.User) + len(o.Resource) + int(latency)
			return nil
		}
		s.audit(&auditEvent{
			Start: record.Start, End: e.Time, ID: view(record.ID), Stage: string(record.Stage), Verb: record.Verb, URI: view(record.URI),
			User: view(record.User), UserAgent: view(record.UserAgent), Remote: view(record.Remote), Status: record.Status, Latency: latency,
			Group: o.Group, Resource: o.Resource, Namespace: view(o.Namespace), Name: view(o.Name), Subresource: view(o.Subresource),
		})
		return nil
	})
}

func (a *auditEvent) addAnnotation(key, value string) error {
	if !strings.HasPrefix(key, "apiserver.latency.k8s.io/") {
		return nil
	}
	took, err := time.ParseDuration(value)
	a.Latency += took
	return err
}

// An unescaper has room for the strings of one line.
type unescaper struct{ buf, free []byte }

func (u *unescaper) reset(line []byte) {
	if len(u.buf) < len(line) {
		u.buf = make([]byte, 2*len(line))
	}
	u.free = u.buf
}

func (u *unescaper) text(value []byte) (string, error) {
	if bytes.IndexByte(value, '\\') < 0 {
		return view(value), nil
	}
	value, err := jsonparser.Unescape(value, u.free)
	u.free = u.free[len(value):]
	return view(value), err
}

// auditByJSONParser unescapes only the strings that can have escapes and are wanted.
//
//go:noinline
func auditByJSONParser() func([]byte, *sink) error {
	a, u := new(auditEvent), new(unescaper)
	objectMember := func(key, value []byte, _ jsonparser.ValueType, _ int) error {
		switch string(key) {
		case "apiGroup":
			a.Group = view(value)
		case "resource":
			a.Resource = view(value)
		case "namespace":
			a.Namespace = view(value)
		case "name":
			a.Name = view(value)
		case "subresource":
			a.Subresource = view(value)
		}
		return nil
	}
	address := func(value []byte, _ jsonparser.ValueType, _ int, _ error) { a.Remote = view(value) }
	annotation := func(key, value []byte, _ jsonparser.ValueType, _ int) error {
		return a.addAnnotation(view(key), view(value))
	}
	member := func(key, value []byte, _ jsonparser.ValueType, _ int) (err error) {
		switch string(key) {
		case "auditID":
			a.ID = view(value)
		case "stage":
			a.Stage = view(value)
		case "verb":
			a.Verb = view(value)
		case "requestURI":
			a.URI, err = u.text(value)
		case "userAgent":
			a.UserAgent, err = u.text(value)
		case "user":
			a.User, _ = jsonparser.GetUnsafeString(value, "username") // missing if authentication failed
		case "sourceIPs":
			_, err = jsonparser.ArrayEach(value, address)
		case "objectRef":
			err = jsonparser.ObjectEach(value, objectMember)
		case "responseStatus":
			code, _ := jsonparser.GetUnsafeString(value, "code")
			a.Status, err = strconv.Atoi(code)
		case "requestReceivedTimestamp":
			a.Start, err = time.Parse(time.RFC3339, view(value))
		case "stageTimestamp":
			a.End, err = time.Parse(time.RFC3339, view(value))
		case "annotations":
			err = jsonparser.ObjectEach(value, annotation)
		}
		return err
	}
	return eachLine(func(line []byte, s *sink) error {
		*a = auditEvent{}
		u.reset(line)
		err := jsonparser.ObjectEach(line, member)
		s.audit(a)
		return err
	})
}

// auditBySonic reads into a struct that has only what is wanted, and copies no string.
//
//go:noinline
func auditBySonic() func([]byte, *sink) error {
	type wanted struct {
		AuditID    string   `json:"auditID"`
		Stage      string   `json:"stage"`
		RequestURI string   `json:"requestURI"`
		Verb       string   `json:"verb"`
		SourceIPs  []string `json:"sourceIPs"`
		UserAgent  string   `json:"userAgent"`
		User       struct {
			Username string `json:"username"`
		} `json:"user"`
		ObjectRef struct {
			Resource    string `json:"resource"`
			Namespace   string `json:"namespace"`
			Name        string `json:"name"`
			APIGroup    string `json:"apiGroup"`
			Subresource string `json:"subresource"`
		} `json:"objectRef"`
		ResponseStatus struct {
			Code int `json:"code"`
		} `json:"responseStatus"`
		Start       time.Time         `json:"requestReceivedTimestamp"`
		End         time.Time         `json:"stageTimestamp"`
		Annotations map[string]string `json:"annotations"`
	}
	w, a := new(wanted), new(auditEvent)
	return eachLine(func(line []byte, s *sink) error {
		clear(w.Annotations)
		*w = wanted{SourceIPs: w.SourceIPs[:0], Annotations: w.Annotations}
		if err := sonic.ConfigFastest.UnmarshalFromString(view(line), w); err != nil {
			return err
		}
		o := &w.ObjectRef
		*a = auditEvent{
			Start: w.Start, End: w.End, ID: w.AuditID, Stage: w.Stage, Verb: w.Verb, URI: w.RequestURI,
			User: w.User.Username, UserAgent: w.UserAgent, Status: w.ResponseStatus.Code,
			Group: o.APIGroup, Resource: o.Resource, Namespace: o.Namespace, Name: o.Name, Subresource: o.Subresource,
		}
		return a.finish(w.SourceIPs, w.Annotations, s)
	})
}

func (a *auditEvent) finish(addresses []string, annotations map[string]string, s *sink) error {
	if len(addresses) > 0 {
		a.Remote = addresses[len(addresses)-1]
	}
	for key, value := range annotations {
		if err := a.addAnnotation(key, value); err != nil {
			return err
		}
	}
	s.audit(a)
	return nil
}

// auditByRealType reads into the type that the apiserver wrote.
//
//go:noinline
func auditByRealType(unmarshal func([]byte, any) error) func([]byte, *sink) error {
	e, a := new(auditv1.Event), new(auditEvent)
	return eachLine(func(line []byte, s *sink) error {
		*e = auditv1.Event{}
		if err := unmarshal(line, e); err != nil {
			return err
		}
		*a = auditEvent{
			Start: e.RequestReceivedTimestamp.Time, End: e.StageTimestamp.Time, ID: string(e.AuditID), Stage: string(e.Stage),
			Verb: e.Verb, URI: e.RequestURI, User: e.User.Username, UserAgent: e.UserAgent,
		}
		if o := e.ObjectRef; o != nil {
			a.Group = o.APIGroup
			a.Resource = o.Resource
			a.Namespace = o.Namespace
			a.Name = o.Name
			a.Subresource = o.Subresource
		}
		if e.ResponseStatus != nil {
			a.Status = int(e.ResponseStatus.Code)
		}
		return a.finish(e.SourceIPs, e.Annotations, s)
	})
}

func auditParsers() []parser {
	return []parser{
		{"kubelog", auditByLibrary()},
		{"jsonparser", auditByJSONParser()},
		{"sonic, small struct", auditBySonic()},
		{"sonic, real type", auditByRealType(sonic.ConfigFastest.Unmarshal)},
		{"encoding/json, real type", auditByRealType(json.Unmarshal)},
	}
}
