package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// A kind says how a value is held. That of a single value is named as its method of attrs.List.
type kind string

const (
	kindText     kind = "Text"
	kindString   kind = "String"
	kindInt      kind = "Int"
	kindUint     kind = "Uint"
	kindID       kind = "ID" // printed in hex
	kindBool     kind = "Bool"
	kindDuration kind = "Duration"
	kindTime     kind = "Time"
	kindSlice    kind = "slice"
	kindStruct   kind = "struct"
	kindOther    kind = "other"
)

// kindsByName has the types whose declarations are not looked into.
var kindsByName = map[string]kind{
	"kubelog.Text":  kindText,
	"string":        kindString,
	"int":           kindInt,
	"int64":         kindInt,
	"uint64":        kindUint,
	"MemberID":      kindID,
	"bool":          kindBool,
	"time.Duration": kindDuration,
	"time.Time":     kindTime,
}

// A goType is the type of a record or of a field.
type goType struct {
	name   string // as the source spells it
	kind   kind
	elem   *goType // of a slice
	fields []field // of a struct, with the unexported ones
}

// sharesMemory reports whether a plain copy of a value of type t may do so.
func (t goType) sharesMemory() bool {
	if t.kind == kindStruct {
		return slices.ContainsFunc(t.fields, func(f field) bool { return f.typ.sharesMemory() })
	}
	return t.kind == kindText || t.kind == kindSlice || t.kind == kindOther
}

// A field is a field of a struct.
type field struct {
	name string
	typ  goType
	// key is that of the field's Attr, or "-" if it has none. option and argument are
	// what its tag has after the key.
	key, option, argument string
}

// declarations has what each type is declared as, under a name such as "etcdlog.Key".
type declarations map[string]ast.Expr

// load adds the types of a package to d, and returns its records. It reads only the syntax,
// since a package does not compile while a record lacks its methods.
func (d declarations) load(pkg string) ([]goType, error) {
	paths, err := filepath.Glob(filepath.Join(root, pkg, "*.go"))
	if err != nil {
		return nil, err
	}
	var listed []ast.Expr
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") || filepath.Base(path) == methodFile {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.TypeSpec:
				d[pkg+"."+node.Name.Name] = node.Type
			case *ast.IndexExpr:
				if _, isOwn := node.Index.(*ast.Ident); isOwn && types.ExprString(node.X) == "catalog.Of" {
					listed = append(listed, node.Index)
				}
			}
		}
	}
	var records []goType
	for _, name := range listed {
		records = append(records, d.resolve(pkg, name))
	}
	return records, nil
}

// resolve returns the type that expr stands for in a package.
func (d declarations) resolve(pkg string, expr ast.Expr) goType {
	name := types.ExprString(expr)
	if kind, ok := kindsByName[name]; ok {
		return goType{name: name, kind: kind}
	}
	t := goType{kind: kindOther}
	switch expr := expr.(type) {
	case *ast.Ident:
		if declared, ok := d[pkg+"."+name]; ok {
			t = d.resolve(pkg, declared)
		}
	case *ast.SelectorExpr:
		t = d.resolve(types.ExprString(expr.X), expr.Sel)
	case *ast.ArrayType:
		if expr.Len == nil {
			elem := d.resolve(pkg, expr.Elt)
			t = goType{kind: kindSlice, elem: &elem}
		}
	case *ast.StructType:
		t.kind = kindStruct
		for _, f := range expr.Fields.List {
			for _, ident := range f.Names {
				t.fields = append(t.fields, newField(ident.Name, d.resolve(pkg, f.Type), f.Tag))
			}
		}
	}
	t.name = name
	return t
}

func newField(name string, typ goType, tag *ast.BasicLit) field {
	f := field{name: name, typ: typ}
	if tag != nil {
		f.key, f.option, _ = strings.Cut(reflect.StructTag(strings.Trim(tag.Value, "`")).Get("attr"), ",")
		f.option, f.argument, _ = strings.Cut(f.option, "=")
	}
	switch {
	case !ast.IsExported(name):
		f.key = "-"
	case f.key == "" && typ.kind == kindDuration:
		f.key = snakeCase(name) + "_ns"
	case f.key == "":
		f.key = snakeCase(name)
	}
	return f
}

var wordBoundary = regexp.MustCompile(`([a-z])([A-Z])|([A-Z])([A-Z][a-z])`)

// snakeCase turns "DBSizeInUse" into "db_size_in_use".
func snakeCase(name string) string {
	return strings.ToLower(wordBoundary.ReplaceAllString(name, "${1}${3}_${2}${4}"))
}
