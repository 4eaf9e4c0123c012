package k3slog

import (
	"bytes"
	"slices"

	"github.com/kubelog/kubelog"
	"github.com/kubelog/kubelog/internal/read/decode"
	"github.com/kubelog/kubelog/internal/record/catalog"
	"github.com/kubelog/kubelog/internal/record/cursor"
	"github.com/kubelog/kubelog/internal/scan/phrase"
	"github.com/kubelog/kubelog/internal/scan/word"
)

// kernelMessage returns e's message without a time in brackets before it, which is still there
// if the Decoder does not know [FormatDmesg], or if dmesg has printed it in another way.
func kernelMessage(e *kubelog.Event) []byte {
	c := cursor.At(e, cursor.Message(e))
	if word.HasPrefix(c.Rest, "[") {
		c.Past("] ")
	}
	return c.Rest
}

// An OOMKill is a process that the kernel killed for lack of memory.
//
//	Out of memory: Killed process 2210 (kube-apiserver) total-vm:6200400kB, anon-rss:3100000kB, file-rss:0kB
//
// The lines before it are no OOMKill: the process that "invoked oom-killer" can be any.
type OOMKill struct {
	_ struct{}
	// Scope is empty for old kernels, which do not say in this line.
	Scope OOMScope
	// Program is cut at 15 bytes: "kube-controller".
	Program kubelog.Text
	PID     int
	// RSS is the anonymous memory that the process had, in bytes.
	RSS int64
}

// An OOMScope is what ran out of memory.
type OOMScope string

// The scopes of an [OOMKill].
const (
	OOMNode   OOMScope = "node"
	OOMCgroup OOMScope = "cgroup" // a container or a service reached its limit
)

var (
	oomWordings = phrase.NewTable(map[string]OOMScope{
		"Out of memory: Killed process ":                            OOMNode,
		"Out of memory (oom_kill_allocating_task): Killed process ": OOMNode,
		"Memory cgroup out of memory: Killed process ":              OOMCgroup,
		"Killed process ": "",
	})
	oomCues = catalog.Cues{FirstBytes: "[", Start: oomWordings.Phrases()}
)

// Parse fills in o from e, or returns [kubelog.ErrFormat] for another kind of event.
func (o *OOMKill) Parse(e *kubelog.Event) error {
	message := kernelMessage(e)
	scope, n := oomWordings.Match(message)
	if n == 0 || (scope == "" && !bytes.Contains(message, []byte(" total-vm:"))) {
		return kubelog.ErrFormat
	}
	c := cursor.At(e, message[n:])
	*o = OOMKill{Scope: scope, PID: c.Next("pid").Small()}
	c.Skip(" (")
	program := cursor.At(e, c.Until(" total-vm:"))
	program.TrimFrom(")") // some kernels add ", UID 0,"
	o.Program = program.Tail()
	if c.Past("anon-rss:") {
		o.RSS = min(c.Value("anon-rss", c.Until("kB")).Int(), 1<<52) << 10
	}
	return c.Err
}

// A DiskError is the kernel's report of a failing disk or file system. It need not be
// one that the control plane uses.
//
//	blk_update_request: I/O error, dev sda, sector 204800
//	EXT4-fs (vdb1): Remounting filesystem read-only
type DiskError struct {
	_      struct{}
	Action DiskAction
	// Device is the kernel's name: "nvme0n1", "dm-3".
	Device kubelog.Text
}

// A DiskAction is what happened in a [DiskError].
type DiskAction string

// The actions of a [DiskError].
const (
	DiskIO         DiskAction = "io"
	DiskFilesystem DiskAction = "filesystem"
	DiskReadOnly   DiskAction = "read_only" // the file system takes no more writes
)

const (
	xfsStart       = "XFS ("
	writebackError = "writeback error on inode " // after the device and a colon
)

type diskWording struct {
	action      DiskAction
	afterDevice string
}

var (
	// blockFunctions are what older kernels put before the error of a request.
	blockFunctions = phrase.NewTable(map[string]bool{"blk_update_request: ": true, "print_req_error: ": true, "end_request: ": true})
	diskWordings   = phrase.NewTable(map[string]diskWording{
		"I/O error, dev ":             {DiskIO, ", "},
		"critical medium error, dev ": {DiskIO, ", "},
		"critical target error, dev ": {DiskIO, ", "},
		"Buffer I/O error on dev ":    {DiskIO, ", "},
		"Buffer I/O error on device ": {DiskIO, ", "},
		"EXT4-fs error (device ":      {DiskFilesystem, ")"},
		"BTRFS: error (device ":       {DiskFilesystem, ")"},
		"BTRFS error (device ":        {DiskFilesystem, ")"},
		"BTRFS critical (device ":     {DiskFilesystem, ")"},
		"BTRFS info (device ":         {DiskReadOnly, "): forced readonly"},
		"EXT4-fs (":                   {DiskReadOnly, "): Remounting filesystem read-only"},
	})
	// xfsErrors are in the lines that follow "XFS (sdb1): ". It logs mounts and recoveries in the same way.
	xfsErrors = []string{
		"I/O error", "I/O Error", "writeback error", "Corruption", "corruption detected", "CRC error", "CRC mismatch", "Internal error ",
		"Shutting down filesystem", "has been shut down", "xfs_repair", "rectify the problem",
	}
	diskCues = catalog.Cues{
		FirstBytes: "[", Start: slices.Concat(diskWordings.Phrases(), blockFunctions.Phrases(), []string{xfsStart}), AfterFirstWord: []string{writebackError},
	}
)

// Parse fills in d from e, or returns [kubelog.ErrFormat] for another kind of event.
func (d *DiskError) Parse(e *kubelog.Event) error {
	message := kernelMessage(e)
	if c := cursor.At(e, message); c.Skip(xfsStart) {
		device := c.Until("): ")
		if !slices.ContainsFunc(xfsErrors, func(words string) bool { return cursor.Index(c.Rest, words) >= 0 }) {
			return kubelog.ErrFormat
		}
		*d = DiskError{Action: DiskFilesystem, Device: device}
		return nil
	}
	if first, rest := cursor.SplitFirstWord(message); word.HasPrefix(rest, writebackError) && word.HasSuffix(first, ":") {
		*d = DiskError{Action: DiskIO, Device: decode.Clip(first[:len(first)-1])}
		return nil
	}
	_, n := blockFunctions.Match(message)
	message = message[n:]
	w, n := diskWordings.Match(message)
	if n == 0 {
		return kubelog.ErrFormat
	}
	end := cursor.Index(message[n:], w.afterDevice)
	if end < 0 {
		return kubelog.ErrFormat
	}
	device, _, _ := bytes.Cut(message[n:][:end], []byte(" state ")) // btrfs: "sdb1: state EA"
	*d = DiskError{Action: w.action, Device: decode.Clip(bytes.TrimSuffix(device, []byte(":")))}
	return nil
}
