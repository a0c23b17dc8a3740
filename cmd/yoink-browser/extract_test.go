package main

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestTargetsOfEveryKindKeepTheirOrder(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": App("", `setTimeout(() => link("/drawn"), 50)`), "/listed": Links("/from-list")})
	saved := WriteFile(t, "saved.html", Links("https://a.example/saved", "/relative"))
	app := filepath.Dir(WriteFile(t, "index.html", App("", `link("https://a.example/folder")`)))
	list := WriteFile(t, "urls.txt", "\ufeff# a comment\r\n\r\n"+site.URL+"/listed\r\n")
	shell{stdin: Links("https://a.example/piped")}.
		call(t, "extract", "-f", "urls", "--strategy", "all", "--urls-from", list, site.URL, saved, site.URL+"/gone", "-", "missing.html", app).
		want(t, exitFailed, "HTTP 404", "missing.html", "--base-url").
		wantLines(t, site.URL+"/drawn", "https://a.example/saved", "https://a.example/piped", "https://a.example/folder", site.URL+"/from-list")
}

func TestBadUsageIsFoundBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{})
	for line, named := range map[string]string{
		"extract --strategy near": "same-hostname", "extract -f xml": "jsonl", "extract --xpath //a[": "--xpath",
		"extract --css a --xpath //a": "only one", "extract -s a:contains(x)": ":has-text", "extract --include re:(": "--include",
		"extract --limit -1": "--limit", "extract --user-data {": "--user-data", "extract --transform r=>{": "--transform",
		"extract --timeout 5": "5s", "extract --max-page-size big": "--max-page-size", "extract --header token": "--header",
		"extract --proxy ftp://a.example": "socks5", "extract --cookies missing.txt": "missing.txt", "extract --base-url nowhere": "--base-url",
		"extract --render never --scroll": "--scroll", "extract --render never --screenshot a.png": "--screenshot",
		"extract --render never -s a:visible": "--render never", "extract --wait-for a[": "--wait-for", "extract -o missing/a.csv": "missing",
		"extract --nonsense": "--nonsense", "extract ftp://a.example": "ftp://a.example", "extract - -": "only once",
		"crawl --depth -1": "--depth", "crawl -n -1": "--max-pages", "crawl --rate -1": "--rate", "crawl --resume": "--checkpoint",
		"crawl --base-url https://a.example": "--base-url", "crawl --follow-external --strategy same-origin": "--follow-external",
	} {
		t.Run(line, func(t *testing.T) {
			call(t, append(strings.Fields(line), site.URL)...).want(t, exitUsage, named).wantLines(t)
		})
	}
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("requests were sent: %v", hits)
	}
}

func TestOutputFiles(t *testing.T) {
	t.Parallel()
	page := WriteFile(t, "page.html", Links("https://a.example/"))
	for name, start := range map[string]string{"a.json": "[", "a.CSV": "url,", "a": "{"} {
		path := filepath.Join(t.TempDir(), name)
		call(t, "extract", page, "-o", path).want(t, 0).wantLines(t)
		if got := readFile(t, path); !strings.HasPrefix(got, start) {
			t.Errorf("%s holds %s", name, got)
		}
	}
}

func TestNoInputIsWrittenOver(t *testing.T) {
	t.Parallel()
	page, hook := WriteFile(t, "page.html", Links("https://a.example/")), WriteFile(t, "hook.js", "r => r")
	for _, input := range []string{page, hook} {
		call(t, "extract", page, "--transform", "@"+hook, "-f", "jsonl", "-o", input).want(t, exitUsage, "write over")
	}
}

func TestAnEmptyResultIsExplained(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/a.pdf") + "<p>text</p>"})
	call(t, "extract", site.URL, "-s", "nav a").want(t, 0, "nav a matched nothing")
	call(t, "extract", site.URL, "-s", "p").want(t, 0, "none has the attribute href")
	call(t, "extract", site.URL, "--skip-extensions", "pdf").want(t, 0, "1 extension")
	call(t, "extract", site.URL, "--include", "/shop").want(t, 0, "matched no link")
	call(t, "crawl", site.URL, "-s", "nav a").want(t, 0, "nav a matched no link")
}

func TestAFolderGivesAwayNothingOutsideIt(t *testing.T) {
	t.Parallel()
	secret := WriteFile(t, "secret.txt", "secret")
	app := filepath.Dir(WriteFile(t, "index.html", App("", `
		for (const url of ["/link.txt", "file://`+secret+`"]) get(url).then((text) => text === "secret" && link("/leaked"), () => {});
		link("/shown")`)))
	must(t, os.Symlink(secret, filepath.Join(app, "link.txt")))
	call(t, "extract", "-f", "urls", "--base-url", "https://a.example", app).want(t, 0).wantLines(t, "https://a.example/shown")
}

// silentInput interrupts the command when it is read, and then keeps it waiting.
type silentInput struct {
	interrupt context.CancelCauseFunc
	end       <-chan struct{}
}

func (s silentInput) Read([]byte) (int, error) {
	s.interrupt(interruption{syscall.SIGINT})
	<-s.end
	return 0, io.EOF
}

func TestAnInterruptEndsTheWaitForInput(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"extract", "-"}, {"crawl", "--urls-from", "-"}} {
		ctx, interrupt := context.WithCancelCause(t.Context())
		noVariables := func(string) (string, bool) { return "", false }
		ending{status: run(ctx, args, process{silentInput{interrupt, t.Context().Done()}, io.Discard, io.Discard, noVariables})}.want(t, 130)
	}
}
