// Generate writes the methods RecordType, AppendAttrs, ErrorKind, LogValue and Clone of the typed records,
// and their keys in docs/records.md. Run it with "go generate ./internal/record/...".
//
// A record is a struct that its package lists with catalog.Of. Each exported field gives one
// Attr, in the order of the fields, unless its value is empty or zero. A bool always gives one.
// The key is the field's name in snake case, with "_ns" after that of a duration. A field
// that is a struct gives the Attrs of its own fields. A field named Error also gives the
// Attr "error_kind" and the method ErrorKind.
//
// A tag changes the key or adds an option:
//
//	attr:"took_ns"          another key
//	attr:"-"                no Attr
//	attr:",always"          an Attr for zero too
//	attr:",if=hasTerm()"    an Attr, for zero too, only if that field or method of the struct is true
//	attr:",decimal"         an id, as a string in base 10
//	attr:",list=memberIDs"  a slice as a list; the named type gives its elements as kubelog.Attrs
//	attr:",group=latencies" the same for a group
package main

import (
	"log"
	"os"
	"path/filepath"
)

//go:generate go run .

const (
	root       = "../../.." // of the module
	manualFile = "docs/records.md"
	methodFile = "records_generated.go"
)

// packages are those that declare records. Each comes after those that it imports.
var packages = []string{"etcdlog", "klog", "k3slog"}

func main() {
	log.SetFlags(0)
	files, err := generate()
	if err != nil {
		log.Fatal(err)
	}
	for path, text := range files {
		if err := os.WriteFile(path, text, 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns what each generated file should hold, by its path.
func generate() (map[string][]byte, error) {
	files := map[string][]byte{}
	keys := map[string][]string{}
	declared := declarations{}
	for _, pkg := range packages {
		records, err := declared.load(pkg)
		if err != nil {
			return nil, err
		}
		var w methodWriter
		for _, record := range records {
			keys[record.name] = w.record(record)
		}
		files[filepath.Join(root, pkg, methodFile)], err = w.source(pkg)
		if err != nil {
			return nil, err
		}
	}
	path := filepath.Join(root, manualFile)
	manual, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	files[path], err = withKeys(string(manual), keys)
	return files, err
}
