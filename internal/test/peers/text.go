package main

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/leodido/go-syslog/v4/rfc3164"
)

var errLine = errors.New("line not understood")

// A klogParser reads a line into r, and reports whether it has a header.
type klogParser func(line string, r *record) bool

var klogHeader = regexp.MustCompile(`^([IWEF])(\d{4} [\d:.]{15}) +(\d+) ([^:]+):(\d+)\] `)

func klogByRegexp(line string, r *record) bool {
	m := klogHeader.FindStringSubmatch(line)
	return m != nil && setHeader(r, m[1], m[2], m[3], m[4], m[5], line[len(m[0]):])
}

func klogByCut(line string, r *record) bool {
	const afterTime = len("I0307 09:15:02.000431")
	if len(line) <= afterTime || line[5] != ' ' {
		return false
	}
	header, message, found := strings.Cut(line[afterTime:], "] ")
	thread, caller, _ := strings.Cut(strings.TrimLeft(header, " "), " ")
	file, number, _ := strings.Cut(caller, ":")
	return found && setHeader(r, line[:1], line[1:afterTime], thread, file, number, message)
}

func setHeader(r *record, letter, when, thread, file, number, message string) bool {
	t, err := time.Parse("0102 15:04:05.000000", when)
	level := strings.Index("IWEF", letter)
	if err != nil || level < 0 {
		return false
	}
	r.Time = t.AddDate(year, 0, 0)
	r.Level = [...]string{"info", "warn", "error", "fatal"}[level]
	r.File = file
	r.Message = message
	r.Thread, err = strconv.Atoi(thread)
	if err != nil {
		return false
	}
	r.Line, err = strconv.Atoi(number)
	return err == nil
}

// byKlogRecord adds the lines without a header to the message above them.
//
//go:noinline
func byKlogRecord(parse klogParser) func([]byte, *sink) error {
	held, next := new(record), new(record)
	return func(data []byte, s *sink) error {
		text, message := view(data), -1
		var end int
		for start := 0; start < len(text); start = end + 1 {
			end = start + strings.IndexByte(text[start:], '\n')
			switch {
			case parse(text[start:end], next):
				if message >= 0 {
					s.record(held)
				}
				message = end - len(next.Message)
				held, next = next, held
			case message >= 0:
				held.Message = text[message:end]
			default:
				return errLine
			}
		}
		s.record(held)
		return nil
	}
}

// mixed reads a line that is klog's or zap's.
//
//go:noinline
func mixed(klog klogParser, zap lineParser) lineParser {
	return func(line []byte, r *record, s *sink) error {
		if len(line) > 0 && line[0] == '{' {
			return zap(line, r, s)
		}
		if !klog(view(line), r) {
			return errLine
		}
		return nil
	}
}

//go:noinline
func syslogByCut(inner lineParser) lineParser {
	return func(line []byte, r *record, s *sink) error {
		const afterTime = len(time.Stamp)
		prefix, message, found := strings.Cut(view(line), "]: ")
		if !found || len(prefix) <= afterTime {
			return errLine
		}
		t, err := time.Parse(time.Stamp, prefix[:afterTime])
		if err != nil {
			return err
		}
		sender, pid, _ := strings.Cut(prefix[afterTime+1:], "[")
		r.Received = t.AddDate(year, 0, 0)
		r.Host, r.Program, _ = strings.Cut(sender, " ")
		r.PID, err = strconv.Atoi(pid)
		if err != nil {
			return err
		}
		return inner(line[len(line)-len(message):], r, s)
	}
}

//go:noinline
func withGoSyslog(inner lineParser) lineParser {
	machine := rfc3164.NewMachine(rfc3164.WithOptionalPriority(), rfc3164.WithYear(rfc3164.Year{YYYY: year}))
	return func(line []byte, r *record, s *sink) error {
		parsed, err := machine.Parse(line)
		if err != nil {
			return err
		}
		m := parsed.(*rfc3164.SyslogMessage)
		hasSender := m.Hostname != nil && m.Appname != nil && m.ProcID != nil
		if m.Timestamp == nil || !hasSender || m.Message == nil {
			return errLine
		}
		r.Received = *m.Timestamp
		r.Host = *m.Hostname
		r.Program = *m.Appname
		r.PID, err = strconv.Atoi(*m.ProcID)
		if err != nil {
			return err
		}
		return inner(line[len(line)-len(*m.Message):], r, s)
	}
}
