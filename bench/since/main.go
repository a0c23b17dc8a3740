// Command since measures crawl --since over many plain pages that have validators. One page in a thousand changes between the two crawls.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/yoink-browser/yoink/bench/usage"
	"github.com/yoink-browser/yoink/bench/workspace"
)

const linksPerPage, changeEvery = 10, 1000

func main() {
	binary := flag.String("binary", "", "the yoink-browser `program` (default: built from this checkout)")
	pages := flag.Int("pages", 1_000_000, "the size of the site")
	flag.Parse()
	if err := run(context.Background(), *binary, *pages); err != nil {
		log.Fatal(err)
	}
}

// A site is a tree of numbered pages.
type site struct {
	pages  int
	edited atomic.Bool
	// sent counts the pages that were downloaded, and needless those of them that had not changed.
	sent, needless atomic.Int64
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	number, err := strconv.Atoi(r.URL.Path[1:])
	if err != nil {
		http.NotFound(w, r)
		return
	}
	version := `"first"`
	if s.edited.Load() && number%changeEvery == 0 {
		version = `"second"`
	}
	if w.Header().Set("ETag", version); r.Header.Get("If-None-Match") == version {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	if s.sent.Add(1); s.edited.Load() && version == `"first"` {
		s.needless.Add(1)
	}
	page := fmt.Appendf(nil, "<!doctype html><title>Page %d</title><p>The %s version. %s", number, version, strings.Repeat("Some text. ", 40))
	for child := number*linksPerPage + 1; child <= (number+1)*linksPerPage && child < s.pages; child++ {
		page = fmt.Appendf(page, "<a href=/%d>Next</a>", child)
	}
	_, _ = w.Write(page) // the crawl may have ended
}

func run(ctx context.Context, binary string, pages int) error {
	dir, err := os.MkdirTemp("", "since")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if binary == "" {
		checkout, err := workspace.Find(ctx)
		if err != nil {
			return err
		}
		if binary, err = checkout.BuildCommand(ctx, dir); err != nil {
			return err
		}
	}
	s := &site{pages: pages}
	server := httptest.NewServer(s)
	defer server.Close()
	first := filepath.Join(dir, "first.jsonl")
	fmt.Println("| Crawl | Seconds | Peak MB | Pages downloaded | Of them unchanged |\n|---|---|---|---|---|")
	for _, crawl := range []struct {
		name  string
		flags []string
	}{{"The first", []string{"-o", first}}, {"With `--since`", []string{"--since", first, "-o", os.DevNull}}} {
		command := exec.Command(binary, append([]string{"crawl", "-n", "0", server.URL + "/0"}, crawl.flags...)...)
		command.Stderr = os.Stderr
		used, err := usage.Run(command)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f | %d | %d | %d |\n", crawl.name, used.Wall.Seconds(), used.PeakMemory/1e6, s.sent.Swap(0), s.needless.Load())
		s.edited.Store(true)
	}
	return nil
}
