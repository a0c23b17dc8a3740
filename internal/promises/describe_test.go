package promises

import (
	"flag"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

var release = flag.Bool("release", false, "write today's API to testdata/api, if it keeps the released one")

// madeUpName is what the compiler calls a result that has no name, in a function that ranges over an iterator.
var madeUpName = regexp.MustCompile(`#rv\d+ `)

// A describer writes a package's exported declarations.
type describer struct {
	of      *types.Package
	imports map[string]bool
	text    strings.Builder
}

func describe(p *types.Package) (string, error) {
	d := &describer{of: p, imports: map[string]bool{}}
	for _, name := range p.Scope().Names() {
		if object := p.Scope().Lookup(name); object.Exported() {
			d.declare(object)
		}
	}
	var imports strings.Builder
	for _, path := range slices.Sorted(maps.Keys(d.imports)) {
		if strings.HasPrefix(path, module+"internal/") {
			return "", fmt.Errorf("%s exports a type of %s, which its users can't name", p.Name(), path)
		}
		fmt.Fprintf(&imports, "%q\n", path)
	}
	source, err := format.Source(fmt.Appendf(nil, "package %s\nimport (\n%s)\n%s", p.Name(), &imports, madeUpName.ReplaceAllString(d.text.String(), "")))
	return string(source), err
}

func (d *describer) qualify(p *types.Package) string {
	if p == d.of {
		return ""
	}
	d.imports[p.Path()] = true
	return p.Name()
}

func (d *describer) name(t types.Type) string { return types.TypeString(t, d.qualify) }

func (d *describer) declare(object types.Object) {
	switch object := object.(type) {
	case *types.Const:
		typeName := d.name(object.Type())
		if strings.HasPrefix(typeName, "untyped ") {
			typeName = ""
		}
		fmt.Fprintf(&d.text, "const %s %s = %s\n", object.Name(), typeName, object.Val().ExactString())
	case *types.TypeName:
		d.declareType(object)
	default:
		fmt.Fprintln(&d.text, types.ObjectString(object, d.qualify))
	}
}

// declareType writes an alias as a type of its own, so that the internal one is free to move.
func (d *describer) declareType(object *types.TypeName) {
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		fmt.Fprintf(&d.text, "type %s struct {\n%s}\n", object.Name(), d.fields(fields))
	} else {
		fmt.Fprintf(&d.text, "type %s %s\n", object.Name(), d.name(object.Type().Underlying()))
	}
	named := types.Unalias(object.Type()).(*types.Named)
	for _, method := range slices.SortedFunc(named.Methods(), func(a, b *types.Func) int { return strings.Compare(a.Name(), b.Name()) }) {
		receiver := object.Name()
		if _, isPointer := method.Signature().Recv().Type().(*types.Pointer); isPointer {
			receiver = "*" + receiver
		}
		if method.Exported() {
			fmt.Fprintf(&d.text, "func (%s) %s%s\n", receiver, method.Name(), strings.TrimPrefix(d.name(method.Type()), "func"))
		}
	}
}

func (d *describer) fields(fields *types.Struct) string {
	var lines strings.Builder
	blank := ""
	for i := range fields.NumFields() {
		field := fields.Field(i)
		switch {
		case !field.Exported() && types.Comparable(fields):
			blank = "_ int\n"
		case !field.Exported():
			blank = "_ func()\n"
		default:
			if !field.Embedded() {
				lines.WriteString(field.Name() + " ")
			}
			if lines.WriteString(d.name(field.Type())); fields.Tag(i) != "" {
				lines.WriteString(" `" + fields.Tag(i) + "`")
			}
			lines.WriteString("\n")
		}
	}
	return lines.String() + blank
}

func TestTodaysAPICanBeDescribed(t *testing.T) {
	compiled := compiledPackages(t)
	sources := map[string]string{}
	for _, name := range publicPackages {
		current, err := compiled.Import(module + name)
		must(t, err)
		sources[name], err = describe(current)
		must(t, err)
		described := describedPackage(t, name, sources[name], compiled)
		for _, change := range breakingChanges(described, current) {
			t.Errorf("the description differs: %s.%s", name, change)
		}
		for _, change := range apidiff.Changes(described, current).Changes {
			if change.Compatible {
				t.Errorf("the description lacks something: %s.%s", name, change.Message)
			}
		}
	}
	if *release && !t.Failed() && t.Run("kept", TestTheReleasedAPIIsKept) {
		must(t, os.WriteFile(shownPath, []byte(strings.Join(namesInDocs(t), "\n")+"\n"), 0o644))
		for name, source := range sources {
			must(t, os.WriteFile(descriptionPath(name), []byte(source), 0o644))
		}
	}
}
