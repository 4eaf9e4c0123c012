package klog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// APIUnavailable says that a group of the API does not answer. Mostly the server
// behind an APIService is down; discovery also fails when the apiserver itself is.
//
//	v1beta1.gauges.example.com failed with: failing or missing response from https://198.51.100.4:4443/apis/...
//	unable to retrieve the complete list of server APIs: gauges.example.com/v1beta1: the server is currently unable to handle the request
type APIUnavailable struct {
	_      struct{}
	Action APIAction
	// Group and Version are those of the API. Of several, they are the first. The garbage
	// collector of 1.28 to 1.31 does not say.
	Group, Version kubelog.Text
	// Namespace and Name are set instead for APIProxyFailed. They name a Service.
	Namespace, Name kubelog.Text
	Error           kubelog.Text
}

// An APIAction is what failed in an [APIUnavailable] record.
type APIAction string

// The actions of an [APIUnavailable] record.
const (
	APICheckFailed     APIAction = "check_failed"     // the apiserver's own check, or the saving of its result
	APIOpenAPIFailed   APIAction = "openapi_failed"   // the download of the schema
	APIProxyFailed     APIAction = "proxy_failed"     // a request could not be passed on
	APIDiscoveryFailed APIAction = "discovery_failed" // a client could not list the group's resources
)

type apiWording uint8

const (
	apiOpenAPI apiWording = iota
	apiProxy
	apiResourceList
	apiResourceListFields
	apiSomeGroups
	apiSomeGroupsFields
)

const (
	apiCheckWording = "failed with: " // after the name of the APIService
	apiListWording  = "unable to retrieve the complete list of server APIs: "
)

var (
	apiWordings = phrase.NewTable(map[string]apiWording{
		`loading OpenAPI spec for "`:           apiOpenAPI,
		`Error updating APIService "`:          apiOpenAPI,
		"error resolving ":                     apiProxy,
		"couldn't get resource list for ":      apiResourceList,
		"Couldn't get resource list":           apiResourceListFields,
		"failed to discover some groups: map[": apiSomeGroups,
		"failed to discover some groups":       apiSomeGroupsFields,
	})
	apiCues = catalog.Cues{
		Start: apiWordings.Phrases(), AfterFirstWord: []string{apiCheckWording},
		Search: catalog.SearchCause, InError: []string{"APIs"},
	}
)

// Parse fills in a from e, or returns [kubelog.ErrFormat] for another kind of event.
func (a *APIUnavailable) Parse(e *kubelog.Event) error {
	message := cursor.Message(e)
	if wording, n := apiWordings.Match(message); n > 0 {
		c := cursor.At(e, message[n:])
		if a.parseWording(&c, wording) {
			return c.Err
		}
	}
	if service, rest := cursor.SplitFirstWord(message); word.HasPrefix(rest, apiCheckWording) {
		// Other controllers use the same words for other keys.
		if version, group, ok := bytes.Cut(service, []byte{'.'}); ok && isVersion(version) {
			*a = APIUnavailable{Action: APICheckFailed, Group: group, Version: decode.Clip(version), Error: decode.Clip(rest[len(apiCheckWording):])}
			return nil
		}
	}
	text := cursor.ErrorText(e)
	at := cursor.Find(text, apiListWording)
	if at < 0 {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, text[at+len(apiListWording):])
	a.setDiscovery(c.Until(": "))
	a.Error = untilNextGroup(c.Rest, ", ")
	return nil
}

// parseWording reads what follows the first words, and reports whether that belongs
// to them.
func (a *APIUnavailable) parseWording(c *cursor.Cursor, wording apiWording) bool {
	switch wording {
	case apiOpenAPI:
		version, group, _ := bytes.Cut(c.Until(`" `), []byte{'.'})
		c.Past(": ")
		*a = APIUnavailable{Action: APIOpenAPIFailed, Group: group, Version: decode.Clip(version), Error: c.Tail()}
	case apiProxy:
		service := c.Until(": ")
		if bytes.Count(service, []byte{'/'}) != 1 || bytes.ContainsAny(service, ` ".:`) {
			return false
		}
		*a = APIUnavailable{Action: APIProxyFailed, Error: c.Tail()}
		a.Namespace, a.Name = cursor.SplitName(service)
	case apiResourceList:
		a.setDiscovery(c.Until(": "))
		a.Error = c.Tail()
	case apiResourceListFields:
		groupVersion := c.Text("gv")
		if len(groupVersion) == 0 {
			groupVersion = c.Need("groupVersion", c.Text("groupVersion"))
		}
		a.setDiscovery(groupVersion)
		a.Error = c.ErrorField()
	case apiSomeGroups:
		a.setDiscovery(c.Until(":"))
		c.TrimSuffix("]")
		a.Error = untilNextGroup(c.Rest, " ")
	case apiSomeGroupsFields:
		a.readGroupsField(c)
	}
	return true
}

// readGroupsField reads groups="map[\"GROUP/VERSION\":\"ERROR\"]". From 1.28 to 1.31 the field has
// only an error of the logger's, and the record then names no group.
func (a *APIUnavailable) readGroupsField(c *cursor.Cursor) {
	c.Rest = c.Text("groups")
	if !c.Skip("map[") {
		a.setDiscovery(nil)
		return
	}
	a.setDiscovery(c.Next("groups").Quoted())
	a.Error = c.After(":", "groups").Quoted()
}

// setDiscovery starts a record about "GROUP/VERSION", or about the core group's "v1".
func (a *APIUnavailable) setDiscovery(groupVersion []byte) {
	*a = APIUnavailable{Action: APIDiscoveryFailed}
	a.Group, a.Version = cursor.SplitName(groupVersion)
}

var groupVersionBytes = word.NewClass(word.Lower + word.Digits + "./-")

// untilNextGroup returns the first error of a list in which the others follow a
// separator and "GROUP/VERSION:".
func untilNextGroup(list []byte, separator string) kubelog.Text {
	for rest := list; ; {
		_, after, found := bytes.Cut(rest, []byte(separator))
		if !found {
			return decode.Clip(list)
		}
		n := groupVersionBytes.Span(after)
		if _, version := cursor.SplitName(after[:n]); isVersion(version) && word.HasPrefix(after[n:], ":") {
			return decode.Clip(list[:len(list)-len(after)-len(separator)])
		}
		rest = after
	}
}

var versionBytes = word.NewClass(word.Lower + word.Digits)

// isVersion reports whether text looks like "v1" or "v2beta1".
func isVersion(text []byte) bool {
	return word.HasShape(text, "v0") && versionBytes.Span(text) == len(text)
}
