package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAFlagBeatsAVariableWhichBeatsTheFile(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/1"), "/1": Links("/2"), "/2": "end"})
	args := []string{"crawl", "--config", WriteFile(t, "job.yaml", "depth: 0\nformat: urls\n"), site.URL}
	withVariable := shell{env: map[string]string{"YOINK_DEPTH": "1"}}
	call(t, args...).want(t, 0).wantLines(t, site.URL+"/")
	withVariable.call(t, args...).want(t, 0).wantLines(t, site.URL+"/", site.URL+"/1")
	withVariable.call(t, append(args, "-d", "2")...).want(t, 0).wantLines(t, site.URL+"/", site.URL+"/1", site.URL+"/2")
}

func TestJSONLogsMaskPasswords(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/gone")})
	target := strings.Replace(site.URL, "//", "//ann:hunter2@", 1)
	for _, args := range [][]string{{"crawl", target}, {"extract", target + "/gone"}, {"extract", "ftp://ann:hunter2@a.example"}, {"extract", "--limit", target}} {
		for _, format := range []string{"text", "json"} {
			got := call(t, append([]string{"--log-format", format}, args...)...)
			if got.stderr == "" || strings.Contains(got.stdout+got.stderr, "hunter2") {
				t.Errorf("%v printed %s%s", args, got.stdout, got.stderr)
			}
			for line := range strings.Lines(got.stderr) {
				if json.Valid([]byte(line)) != (format == "json") {
					t.Errorf("%v: this is not %s: %s", args, format, line)
				}
			}
		}
	}
}

func TestHelpVersionAndCompletion(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"--version": "yoink-browser version", "crawl --help": "Manners:", "completion bash": "__start_yoink-browser",
		"__complete extract --strategy s": "same-domain",
	} {
		if got := call(t, strings.Fields(line)...).want(t, 0); !strings.Contains(got.stdout, want) {
			t.Errorf("%s printed %s", line, got.stdout)
		}
	}
}

func TestRoutesThenExportAndStats(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<a class="item" href="/p">p</a>` + Links("/about"), "/p": `<b class="price">7</b>` + Links("/more")})
	job := WriteFile(t, "job.yaml", "routes:\n  default:\n    follow:\n      - {selector: a.item, label: product}\n  product:\n    fields: {price: .price}\n")
	checkpoint, report := filepath.Join(t.TempDir(), "job.db"), filepath.Join(t.TempDir(), "report.html")
	crawled := call(t, "crawl", site.URL, "--config", job, "--checkpoint", checkpoint).want(t, 0)
	if records := parseRecords(t, crawled.stdout); len(records) != 2 || fmt.Sprint(records[1].Data) != "map[price:7]" {
		t.Errorf("records = %+v", records)
	}
	if exported := call(t, "export", checkpoint).want(t, 0); exported.stdout != crawled.stdout {
		t.Errorf("export gave %s, and the crawl %s", exported.stdout, crawled.stdout)
	}
	for _, source := range []string{checkpoint, WriteFile(t, "pages.jsonl", crawled.stdout)} {
		if got := call(t, "stats", source, "--html", report).want(t, 0); !strings.Contains(got.stdout, "200") || readFile(t, report) == "" {
			t.Errorf("stats printed %s", got.stdout)
		}
	}
	call(t, "crawl", site.URL, "--checkpoint", checkpoint, "--resume").want(t, exitUsage, "routes")
}
