package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// hangLimit only ends a run that hangs. No test asserts on time.
const hangLimit = 3 * time.Minute

// output runs a program, which must succeed, and returns its standard output.
func output(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hangLimit)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
	t.Logf("%s\n%s", strings.Join(args, " "), &stderr)
	return stdout
}

func yoink[T any](t *testing.T, args ...string) []T {
	t.Helper()
	var values []T
	for line := range bytes.Lines(output(t, binary, args...)) {
		var value T
		if err := json.Unmarshal(line, &value); err != nil {
			t.Fatalf("%v in the output line %q", err, line)
		}
		values = append(values, value)
	}
	return values
}

// extract returns the URLs that the extract command gives, in order.
func extract(t *testing.T, args ...string) []string {
	t.Helper()
	var urls []string
	for _, request := range yoink[struct{ URL string }](t, append([]string{"extract"}, args...)...) {
		urls = append(urls, request.URL)
	}
	return urls
}

// A page is the part of a crawl record that must not depend on timing, or on how the page was read.
type page struct {
	FinalURL   string         `json:"final_url"`
	Status     int            `json:"status_code"`
	Title      string         `json:"title"`
	Links      []string       `json:"links"`
	Data       map[string]any `json:"data"`
	Markdown   string         `json:"markdown"`
	Error      string         `json:"error"`
	Incomplete bool           `json:"incomplete"`
}

// crawl returns the pages that the crawl command gives, by URL, and how many were read each way.
func crawl(t *testing.T, args ...string) (pages map[string]page, rendered map[string]int) {
	t.Helper()
	type record struct {
		page
		URL      string `json:"url"`
		Rendered string `json:"rendered"`
	}
	pages, rendered = map[string]page{}, map[string]int{}
	for _, r := range yoink[record](t, append([]string{"crawl"}, args...)...) {
		if _, again := pages[r.URL]; again {
			t.Errorf("%s has more than one record", r.URL)
		}
		if r.Error != "" || r.Incomplete {
			t.Errorf("%s has the error %q, and incomplete is %t", r.URL, r.Error, r.Incomplete)
		}
		pages[r.URL] = r.page
		rendered[r.Rendered]++
	}
	return pages, rendered
}

func writeFile(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
