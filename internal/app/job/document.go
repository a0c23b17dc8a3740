package job

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxFileSize = 4 << 20
	// maxWork bounds the work that aliases can multiply, and maxDepth ends one that contains itself.
	maxWork  = 1_000_000
	maxDepth = 100
)

// A document is a parsed job file.
type document struct {
	path string
	root *yaml.Node
	work int
}

func readDocument(path string) (*document, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	d := &document{path: path, root: &yaml.Node{Kind: yaml.MappingNode}}
	decoder, found := yaml.NewDecoder(bytes.NewReader(text)), false
	for {
		var node yaml.Node
		switch err := decoder.Decode(&node); {
		case errors.Is(err, io.EOF):
			return d, nil
		case err != nil:
			return nil, d.explainSyntax(string(text), err)
		case len(node.Content) == 0 || isNull(node.Content[0]):
		case found:
			return nil, d.errorAt(node.Line, "a second YAML document starts here, and a job file holds one: remove the ---")
		default:
			d.root, found = node.Content[0], true
		}
	}
}

func readText(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxFileSize+1))
	if len(text) > maxFileSize {
		return nil, fmt.Errorf("%s is over %d MiB, too large for a job file: list many targets with --urls-from", path, maxFileSize>>20)
	}
	return text, err
}

func (d *document) place(line int) string { return fmt.Sprintf("%s, line %d", d.path, line) }

func (d *document) errorAt(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %s", d.place(line), fmt.Sprintf(format, args...))
}

// A trap is a mistake that the parser reports obscurely, and often for another line.
type trap struct{ complaint, line, advice string }

const valueStart = `(^\s*-\s+|:\s+|[\[,]\s*)`

var traps = []trap{
	{`cannot start any token`, "^```", "this is a Markdown fence, not YAML: remove it"},
	{`tab character|cannot start any token`, `^ *\t\s*[^\s#]`, "YAML does not allow tabs for indenting: use spaces"},
	{`alphabetic or numeric`, valueStart + `\*[\w-]*([^\w\s,\]}-])`, `a value that starts with * needs quotes, as in '*/p/*'`},
	{`cannot start any token`, valueStart + "[@%`]", `a value that starts with @, % or a backquote needs quotes, as in '@hook.js'`},
	{`unknown escape|hexdecimal|hexadecimal`, `"[^"]*\\`, `between double quotes a backslash is an escape: use single quotes`},
	{`mapping values are not allowed`, `^[^#'"]*:\s+[^\s#'"{\[][^#]*:(\s|$)`, `a value that contains ": " needs quotes`},
	{`expected|mapping values`, `^[\s-]*\x{A0}|:\x{A0}|\x{A0}:`, "this line has a no-break space, as text copied from the web may: type a plain one"},
}

var unknownAnchor = regexp.MustCompile(`unknown anchor '([^']*)'`)

// explainSyntax never quotes the file, which may hold secrets.
func (d *document) explainSyntax(text string, err error) error {
	complaint := strings.TrimPrefix(err.Error(), "yaml: ")
	if anchor := unknownAnchor.FindStringSubmatch(complaint); anchor != nil {
		line := firstLine(text, `\*`+regexp.QuoteMeta(anchor[1]))
		return d.errorAt(line, `a value that starts with * needs quotes, as in '*/p/*', unless it names an &anchor above it`)
	}
	for _, t := range traps {
		if line := firstLine(text, t.line); line > 0 && regexp.MustCompile(t.complaint).MatchString(complaint) {
			return d.errorAt(line, "%s", t.advice)
		}
	}
	if strings.Contains(complaint, "UTF-8") || strings.Contains(complaint, "control characters") {
		return fmt.Errorf("%s is not text in UTF-8 (%s): save it as UTF-8", d.path, complaint)
	}
	if strings.HasPrefix(complaint, "line ") {
		return fmt.Errorf("%s, near %s: check the indenting and the quotes", d.path, complaint)
	}
	return fmt.Errorf("%s is not valid YAML: %s", d.path, complaint)
}

// firstLine returns the number of the first line that matches and is no comment, or 0.
func firstLine(text, expression string) int {
	pattern := regexp.MustCompile(expression)
	for i, line := range strings.Split(text, "\n") {
		if !strings.HasPrefix(strings.TrimSpace(line), "#") && pattern.MatchString(line) {
			return i + 1
		}
	}
	return 0
}
