package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/yoink-browser/yoink/internal/tests3"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestARunWithNothingKeepsTheOldFile(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/never": Never})
	for _, c := range [][]string{
		{"pages.json", "crawl", site.URL + "/never", "--max-time=100ms"},
		{"pages.jsonl", "crawl", site.URL + "/never", "--max-time=100ms"},
		{"problems.json", "check", site.URL + "/never", "--max-time=100ms"},
		{"sitemap.xml", "crawl", site.URL + "/missing"},
		{"sitemap.xml", "scrape", site.URL + "/missing"},
		{"links.json", "extract", site.URL + "/missing"},
	} {
		path := WriteFile(t, c[0], "old")
		if call(t, append(c[1:], "--render=never", "-o", path)...).want(t, exitFailed); readFile(t, path) != "old" {
			t.Errorf("%v left %q", c, readFile(t, path))
		}
	}
}

func TestAResumeThatDoesNoPageFails(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/never"), "/never": Never})
	args := []string{"crawl", site.URL, "--render=never", "-f", "urls", "--checkpoint", filepath.Join(t.TempDir(), "job.db"), "--resume"}
	call(t, append(args, "-n", "1")...).want(t, 0)
	call(t, append(args, "--max-time=100ms")...).want(t, exitFailed, "no page was done").wantLines(t, site.URL+"/")
}

// pageLines returns the records of n pages.
func pageLines(n int) (lines string) {
	for i := range n {
		lines += fmt.Sprintf(`{"url":"https://e.test/%d","final_url":"https://e.test/%[1]d","status_code":200,"title":"Page","markdown":"Text"}`+"\n", i)
	}
	return lines
}

// callUntil interrupts the command once it has written a part to standard error.
func callUntil(t *testing.T, part string, args ...string) {
	t.Helper()
	ctx, interrupt := context.WithCancelCause(t.Context())
	defer interrupt(nil)
	stderr := writerFunc(func(text []byte) {
		if strings.Contains(string(text), part) {
			interrupt(interruption{syscall.SIGTERM})
		}
	})
	ending{status: run(ctx, args, process{strings.NewReader(""), io.Discard, stderr, func(string) (string, bool) { return "", false }})}.want(t, exitSignal+int(syscall.SIGTERM))
}

type writerFunc func([]byte)

func (w writerFunc) Write(text []byte) (int, error) {
	w(text)
	return len(text), nil
}

// inFrontOf sends the store's requests to handle, which can pass them on.
func inFrontOf(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, store http.Handler)) {
	target, err := url.Parse(os.Getenv("AWS_ENDPOINT_URL"))
	must(t, err)
	store := httputil.NewSingleHostReverseProxy(target)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, store) }))
	t.Cleanup(front.Close)
	t.Setenv("AWS_ENDPOINT_URL", front.URL)
}

func TestS3KeepsAWholeObject(t *testing.T) {
	store := tests3.New(t)
	site := New(t, Pages{"/": Links("/missing", "/never"), "/never": Never})
	good, damaged := WriteFile(t, "good.jsonl", pageLines(5)), WriteFile(t, "damaged.jsonl", pageLines(3)+"{\n")
	replaces := func(output, key string, do func(output string)) bool {
		t.Helper()
		call(t, "export", good, "-o", tests3.URL(output)).want(t, 0)
		before, err := store.Read(key)
		must(t, err)
		do(tests3.URL(output))
		after, err := store.Read(key)
		must(t, err)
		return after != before
	}
	for _, c := range [][]string{
		{"a.json", "a.json", "export", damaged},
		{"pages/", "pages/llms.txt", "export", damaged},
		{"a.json", "a.json", "crawl", site.URL + "/never", "--render=never", "--max-time=100ms"},
		{"a.xml", "a.xml", "crawl", site.URL + "/missing", "--render=never"},
	} {
		if replaces(c[0], c[1], func(output string) { call(t, append(c[2:], "-o", output)...).want(t, exitFailed) }) {
			t.Errorf("%v was published", c)
		}
	}
	if replaces("a.json", "a.json", func(output string) {
		callUntil(t, "HTTP 404", "scrape", site.URL+"/missing", site.URL+"/never", "--render=never", "-o", output)
	}) {
		t.Error("an interrupted scrape was published")
	}
	interrupted := func(output string) { callUntil(t, "HTTP 404", "crawl", site.URL, "--render=never", "-o", output) }
	if replaces("b.json", "b.json", interrupted) {
		t.Error("an interrupted crawl took the place of a whole one")
	}
	interrupted(tests3.URL("new.json"))
	for _, key := range []string{"b.json.partial", "new.json"} {
		if text, err := store.Read(key); !strings.Contains(text, site.URL) {
			t.Errorf("%s has %q: %v", key, text, err)
		}
	}
}

func TestAFolderInS3IsSentInParallelAndItsIndexLast(t *testing.T) {
	store := tests3.New(t)
	const pages = 6
	var arrived, stored atomic.Int32
	all := make(chan struct{})
	inFrontOf(t, func(w http.ResponseWriter, r *http.Request, store http.Handler) {
		switch {
		case r.Method == http.MethodPut && strings.HasSuffix(r.URL.Path, "/llms.txt") && stored.Load() < pages:
			t.Error("the index came before its files")
		case strings.Contains(r.URL.Path, "/refused/") && strings.HasSuffix(r.URL.Path, ".md"):
			w.WriteHeader(http.StatusForbidden)
			return
		case strings.HasSuffix(r.URL.Path, ".md"):
			// No page is answered until all are under way.
			if arrived.Add(1) == pages {
				close(all)
			}
			<-all
			stored.Add(1)
		}
		store.ServeHTTP(w, r)
	})
	records := WriteFile(t, "pages.jsonl", pageLines(pages))
	call(t, "export", records, "-o", tests3.URL("pages/")).want(t, 0)
	if index, err := store.Read("pages/llms.txt"); strings.Count(index, ".md") != pages {
		t.Errorf("the index is %q: %v", index, err)
	}
	call(t, "export", records, "-o", tests3.URL("refused/")).want(t, exitFailed, "denies access")
	if _, err := store.Read("refused/llms.txt"); err == nil {
		t.Error("the index lists files that were refused")
	}
}

func TestAScreenshotGoesToS3(t *testing.T) {
	store, site := tests3.New(t), New(t, Pages{"/": Links("/a")})
	call(t, "extract", site.URL, "--screenshot", "s3://missing/page.png").want(t, exitUsage, "there is no bucket")
	call(t, "extract", site.URL, "--screenshot", tests3.URL("page.png")).want(t, 0)
	if png, err := store.Read("page.png"); !strings.HasPrefix(png, "\x89PNG") {
		t.Errorf("there is no picture: %v", err)
	}
}
