package promises

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/yoink-browser/yoink/"

var publicPackages = []string{"browser", "crawl", "extract", "fields", "filters", "linkcheck", "load", "selectors"}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// compiledPackages imports today's public packages, and all that they import.
func compiledPackages(t *testing.T) types.Importer {
	list := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}}\t{{.Export}}\t{{.Dir}}")
	for _, name := range publicPackages {
		list.Args = append(list.Args, module+name)
	}
	list.Stderr = t.Output()
	listed, err := list.Output()
	must(t, err)
	exportFiles := map[string]string{}
	for line := range strings.Lines(string(listed)) {
		columns := strings.Split(strings.TrimSpace(line), "\t")
		exportFiles[columns[0]] = columns[1]
		// Go's test cache watches the folders that a test reads, and not those that `go list` reads.
		_, err := os.ReadDir(columns[2])
		must(t, err)
	}
	return importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) })
}

func descriptionPath(name string) string { return "testdata/api/" + name + ".txt" }

func description(t *testing.T, name string) string {
	source, err := os.ReadFile(descriptionPath(name))
	must(t, err)
	return string(source)
}

// describedPackage type-checks a description. The packages that it imports are today's, which have their own check.
func describedPackage(t *testing.T, name, source string, imports types.Importer) *types.Package {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name+".txt", source, 0)
	must(t, err)
	config := types.Config{Importer: imports, IgnoreFuncBodies: true}
	described, err := config.Check(module+name, files, []*ast.File{file}, nil)
	must(t, err)
	return described
}
