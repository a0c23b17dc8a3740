package promises

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const shownPath = "testdata/shown.txt"

var (
	codeInMarkdown = regexp.MustCompile("(?s)```go.*?```|`[^`\n]+`")
	exportedName   = regexp.MustCompile(`\b[A-Z]\w*`)
)

// namesInDocs returns the capitalised words in the docs' code and in the packages' examples.
func namesInDocs(t *testing.T) []string {
	names := map[string]bool{}
	for _, pattern := range []string{"README.md", "docs/*.md", "*/*example_test.go"} {
		paths, err := filepath.Glob("../../" + pattern)
		must(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			must(t, err)
			code := string(text)
			if strings.HasSuffix(path, ".md") {
				code = strings.Join(codeInMarkdown.FindAllString(code, -1), " ")
			}
			for _, name := range exportedName.FindAllString(code, -1) {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// promised keeps the breaks of what the release's docs showed. JSON names are a stored format, so all of those count.
func promised(t *testing.T, breaks []string) []string {
	text, err := os.ReadFile(shownPath)
	must(t, err)
	shown := strings.Fields(string(text))
	return slices.DeleteFunc(breaks, func(message string) bool {
		subject, change, _ := strings.Cut(message, ": ")
		isUnknown := func(name string) bool { return !slices.Contains(shown, name) }
		return !strings.HasPrefix(change, "its JSON name") && slices.ContainsFunc(exportedName.FindAllString(subject, -1), isUnknown)
	})
}

func TestOnlyWhatTheDocsShowIsPromised(t *testing.T) {
	kept := []string{"Join: removed", "(*Page).EnqueueLinks: removed", "Unshown.Field: its JSON name changed"}
	free := []string{"OpenNamedCheckpoint: removed", "(*Checkpoint).HasHandlers: removed"}
	if got := promised(t, slices.Concat(kept, free)); !slices.Equal(got, kept) {
		t.Errorf("got %q, want %q", got, kept)
	}
}
