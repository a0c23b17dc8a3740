package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/spf13/pflag"

	"github.com/yoink-browser/yoink/internal/testpg"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// released returns the path of a file that the first release wrote. These are never made again: they stand for what users have.
// Each later release adds its flags to flags.txt.
// The checkpoints hold a crawl of job.yaml that was stopped with /, /kettle and /gone done, and /toaster and /about queued.
func released(name string) string { return filepath.Join("testdata", "release", name) }

func releasedCheckpoint(t *testing.T) string {
	return WriteFile(t, "job.db", readFile(t, released("checkpoint.db")))
}

func TestReleasedFlagsAreKept(t *testing.T) {
	t.Parallel()
	root := newApp(process{}).rootCommand()
	var flags []string
	for _, command := range append(root.Commands(), root) {
		describe := func(flag *pflag.Flag) {
			// A flag that had no shorthand may gain one.
			for _, shorthand := range []string{flag.Shorthand, ""} {
				flags = append(flags, fmt.Sprintf("%s --%s -%s %s %q\n", command.Name(), flag.Name, shorthand, flag.Value.Type(), flag.DefValue))
			}
		}
		command.LocalFlags().VisitAll(describe)
		command.InheritedFlags().VisitAll(describe)
	}
	for flag := range strings.Lines(readFile(t, released("flags.txt"))) {
		if !slices.Contains(flags, flag) {
			t.Errorf("the command, flag, shorthand, type or default has changed: %s", flag)
		}
	}
}

func TestReleasedFieldsAreKept(t *testing.T) {
	t.Parallel()
	for name, args := range map[string][]string{
		"pages": {"export", releasedCheckpoint(t)},
		"links": {"extract", released("page.html"), "--explain", "--label", "a", "--user-data", `{"shop":7}`},
	} {
		wantFields(t, call(t, args...).want(t, 0).stdout, readFile(t, released(name+".jsonl")))
		header, _, _ := strings.Cut(readFile(t, released(name+".csv")), "\n")
		if got := call(t, append(args, "-f", "csv")...).want(t, 0).stdout; !strings.HasPrefix(got, strings.TrimSpace(header)) {
			t.Errorf("the CSV of %s does not start with the columns %s:\n%s", name, header, got)
		}
	}
	columns := parquetColumns(t, call(t, "export", releasedCheckpoint(t), "-f", "parquet").want(t, 0).stdout)
	for _, column := range parquetColumns(t, readFile(t, released("pages.parquet"))) {
		if !slices.Contains(columns, column) {
			t.Errorf("the Parquet column %s is not among %s", column, columns)
		}
	}
}

// wantFields compares JSON lines, and allows new fields.
func wantFields(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := slices.Collect(strings.Lines(got)), slices.Collect(strings.Lines(want))
	if len(gotLines) != len(wantLines) {
		t.Fatalf("got %s, want %s", got, want)
	}
	for i := range wantLines {
		var gotFields, wantFields map[string]any
		must(t, json.Unmarshal([]byte(gotLines[i]), &gotFields))
		must(t, json.Unmarshal([]byte(wantLines[i]), &wantFields))
		for name, value := range wantFields {
			if now, found := gotFields[name]; !found || !reflect.DeepEqual(now, value) {
				t.Errorf("line %d: %s = %v, want %v", i+1, name, now, value)
			}
		}
	}
}

func parquetColumns(t *testing.T, content string) (columns []string) {
	file, err := parquet.OpenFile(strings.NewReader(content), int64(len(content)))
	must(t, err)
	for _, path := range file.Schema().Columns() {
		leaf, _ := file.Schema().Lookup(path...)
		columns = append(columns, fmt.Sprint(path, leaf.Node.Type()))
	}
	return columns
}

func TestReleasedJSONLinesAreCounted(t *testing.T) { wantReleasedStats(t, released("pages.jsonl")) }

func wantReleasedStats(t *testing.T, source string) {
	t.Helper()
	got := call(t, "stats", source).want(t, 0).stdout
	for _, want := range []string{"3 pages, 1 failed", "product", "HTTP 404 Not Found", "exclude"} {
		if !strings.Contains(got, want) {
			t.Errorf("stats lacks %q:\n%s", want, got)
		}
	}
}

func TestReleasedSQLiteCheckpointResumes(t *testing.T) {
	t.Parallel()
	if cookie := resumeReleased(t, releasedCheckpoint(t)).Header.Get("Cookie"); cookie != "visit=1" {
		t.Errorf("Cookie = %q, want the stored one", cookie)
	}
}

func TestReleasedCheckpointResumesInPostgreSQL(t *testing.T) {
	t.Parallel()
	server, err := testpg.Start()
	must(t, err)
	defer server.Close()
	restore := func() string {
		url := server.Database(t)
		must(t, testpg.Query(url, readFile(t, released("checkpoint.sql"))))
		return url
	}
	resumeReleased(t, restore())

	url := restore()
	call(t, "worker", "--checkpoint", url, "--proxy", restOfShop(t).URL).want(t, 0)
	wantWholeShop(t, call(t, "export", url).want(t, 0).stdout)
}

// restOfShop is a proxy that answers for the pages that the released checkpoints have queued.
func restOfShop(t *testing.T) *Site {
	return New(t, Pages{"/toaster": `<title>Toaster</title><b class="price">12</b>`, "/about": "<title>About</title>" + Links("/", "/admin")})
}

// resumeReleased reads a checkpoint, finishes its crawl, and returns the request for a page that was queued.
func resumeReleased(t *testing.T, checkpoint string) Hit {
	wantReleasedStats(t, checkpoint)
	if got := parseRecords(t, call(t, "export", checkpoint).want(t, 0).stdout); len(got) != 3 {
		t.Errorf("export gave %+v, want 3 records", got)
	}
	proxy := restOfShop(t)
	wantWholeShop(t, call(t, "crawl", "--config", released("job.yaml"), "--render", "never", "--proxy", proxy.URL, "--checkpoint", checkpoint, "--resume").want(t, 0).stdout)
	for path, want := range map[string]int{"/": 0, "/kettle": 0, "/gone": 0, "/toaster": 1, "/about": 1} {
		if got := len(proxy.Hits("http://shop.test" + path)); got != want {
			t.Fatalf("%s was requested %d times, want %d", path, got, want)
		}
	}
	return proxy.Hits("http://shop.test/toaster")[0]
}

func wantWholeShop(t *testing.T, lines string) {
	t.Helper()
	var got []string
	for _, r := range parseRecords(t, lines) {
		got = append(got, fmt.Sprintf("%s %d %s %v", strings.TrimPrefix(r.URL, "http://shop.test"), r.StatusCode, r.Title, r.Data))
	}
	want := []string{"/ 200 Shop map[]", "/about 200 About map[]", "/gone 404  map[]", "/kettle 200 Kettle map[price:9]", "/toaster 200 Toaster map[price:12]"}
	if !slices.Equal(got, want) {
		t.Errorf("records = %q, want %q", got, want)
	}
}
