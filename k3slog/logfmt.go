package k3slog

import (
	"bytes"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/scan/sniff"
	"github.com/kubelog/kubelog/internal/scan/stamp"
)

// decodeLogfmt reads the pairs of slog's text handler, go-kit and their like, in any order:
//
//	time=2025-03-07T09:15:02.120Z level=WARN source=main.go:61 msg=retrying attempt=2
//	ts=2025-03-07T09:15:02.120Z caller=main.go:61 level=warn msg=retrying attempt=2
//
// The first pair of each role goes to its place in e, unless its value makes no sense there.
func (d *Decoder) decodeLogfmt(record []byte, e *kubelog.Event) error {
	decode.Begin(e, FormatLogfmt)
	d.scratch.Reset()
	err := d.pairs(decode.Message(record), 0)
	d.placeRoles(e, roles{})
	return err
}

// roles is a set of the roles of keys.
type roles [sniff.RoleLogger + 1]bool

// placeRoles gives e the pairs that have been read, of which some roles may have been placed already.
func (d *Decoder) placeRoles(e *kubelog.Event, placed roles) {
	kept := d.scratch.Fields[:0]
	for _, f := range d.scratch.Fields {
		if role := sniff.RoleOf(f.Key); role != sniff.RoleNone && !placed[role] && setPart(e, role, f.Value) {
			placed[role] = true
		} else {
			kept = append(kept, f)
		}
	}
	e.Fields = kept[:len(kept):len(kept)]
}

func setPart(e *kubelog.Event, role sniff.Role, v kubelog.Value) bool {
	text := v.Text()
	switch role {
	case sniff.RoleTime:
		return setTime(e, text)
	case sniff.RoleLevel:
		e.Level = logfmtLevel(text)
		return e.Level != kubelog.LevelUnknown
	case sniff.RoleMessage:
		e.Message = decode.Message(text)
	case sniff.RoleCaller:
		if !sniff.IsCaller(text) {
			return false
		}
		decode.SetCaller(e, text)
	case sniff.RoleLogger:
		e.Logger = text
	default:
		return false
	}
	return true
}

func setTime(e *kubelog.Event, text []byte) bool {
	t, lacks, n := stamp.Loose(text)
	if n == 0 || n < len(text) || lacks == stamp.NoTime {
		return false
	}
	e.Time = t
	e.Assumed = kubelog.Assumed(lacks)
	return true
}

// logfmtLevel also reads slog's levels between the named ones, such as INFO+2, the short
// names of log15, and those of syslog.
func logfmtLevel(name []byte) kubelog.Level {
	if sign := bytes.IndexAny(name, "+-"); sign > 0 {
		name = name[:sign]
	}
	switch string(name) {
	case "dbug":
		return kubelog.LevelDebug
	case "eror":
		return kubelog.LevelError
	}
	return priorityLevel(name)
}
