package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// asCommand makes the test binary act as the command, for tests that need a process of its own.
const asCommand = "TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	goleak.VerifyTestMain(m, Unending...)
}

func subprocess(t *testing.T, args ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0], args...)
	command.Env = append(os.Environ(), asCommand+"=1", "GORACE=atexit_sleep_ms=0")
	return command
}

// A shell calls the command in this process.
type shell struct {
	stdin string
	env   map[string]string
}

type ending struct {
	status         int
	stdout, stderr string
}

func (s shell) call(t *testing.T, args ...string) ending {
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, process{strings.NewReader(s.stdin), &stdout, &stderr, func(name string) (string, bool) {
		value, found := s.env[name]
		return value, found
	}})
	return ending{status, stdout.String(), stderr.String()}
}

func call(t *testing.T, args ...string) ending { return shell{}.call(t, args...) }

// want checks the exit status, and that standard error has each of the parts.
func (e ending) want(t *testing.T, status int, parts ...string) ending {
	t.Helper()
	if e.status != status {
		t.Fatalf("exit status %d, want %d:\n%s", e.status, status, e.stderr)
	}
	for _, part := range parts {
		if !strings.Contains(e.stderr, part) {
			t.Errorf("standard error lacks %q:\n%s", part, e.stderr)
		}
	}
	return e
}

func (e ending) wantLines(t *testing.T, want ...string) {
	t.Helper()
	if got := strings.Fields(e.stdout); !slices.Equal(got, want) {
		t.Errorf("output = %v, want %v:\n%s", got, want, e.stderr)
	}
}

func parseRecords(t *testing.T, lines string) []crawl.Record {
	t.Helper()
	var records []crawl.Record
	for line := range strings.Lines(lines) {
		var record crawl.Record
		must(t, json.Unmarshal([]byte(line), &record))
		records = append(records, record)
	}
	slices.SortFunc(records, func(a, b crawl.Record) int { return strings.Compare(a.URL, b.URL) })
	return records
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func await(t *testing.T, what string, happened func() bool) {
	t.Helper()
	Await(t, 2*time.Minute, what, happened)
}

func withAndWithoutBrowser(t *testing.T, test func(t *testing.T, render string)) {
	for _, mode := range []string{"never", "always"} {
		t.Run(mode, func(t *testing.T) { test(t, "--render="+mode) })
	}
}
