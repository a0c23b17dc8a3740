package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/yoink-browser/yoink/bench/processes"
	"github.com/yoink-browser/yoink/internal/testsite"
)

const clientsFolder, serviceKey = "testdata/clients", "the-key"

// startService runs a command that serves, and returns its URL once it listens.
func startService(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	messages, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = command.Process.Signal(syscall.SIGTERM), command.Wait() }) // it may have ended
	reader := bufio.NewReader(messages)
	first, _ := reader.ReadString('\n')
	url := regexp.MustCompile(`http://[\d.:]+`).FindString(first)
	if url == "" {
		t.Fatalf("the service did not start: %s", first)
	}
	go func() { _, _ = io.Copy(io.Discard, reader) }()
	return url
}

func serveCommand(data string) *exec.Cmd {
	return exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--token", serviceKey, "--allow-private", "--data", data, "-c", "4")
}

// runNode runs Node.js where the clients are installed.
func runNode(t *testing.T, args ...string) []byte {
	t.Helper()
	if err := checkout.Install(t.Context(), clientsFolder); err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), "node", args...)
	command.Dir, command.Stderr = checkout.Path(clientsFolder), t.Output()
	command.Env = append(command.Environ(), "no_proxy=*", "npm_config_no_proxy=*")
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("node %s: %v\n%s", args[0], err, printed)
	}
	return printed
}

func runClient[Result any](t *testing.T, args ...string) (result Result) {
	t.Helper()
	if printed := runNode(t, args...); json.Unmarshal(printed, &result) != nil {
		t.Fatalf("%s printed %s", args[0], printed)
	}
	return result
}

func TestFirecrawlsClientGetsAWholeCrawlAcrossAKill(t *testing.T) {
	const pages, beforeKill = 300, 120
	paths := testsite.Numbered("/p/", pages-1)
	var served atomic.Int32
	halfway, killed := make(chan struct{}), make(chan struct{})
	site := testsite.New(t, testsite.Pages{
		"/": testsite.App("<h1>Home</h1>", fmt.Sprintf(`for (let i = 0; i < %d; i++) link("/p/" + i)`, len(paths))),
		"*": testsite.By(func(r *http.Request) any {
			if !slices.Contains(paths, r.URL.Path) {
				return nil
			}
			if n := served.Add(1); n == beforeKill {
				close(halfway)
			} else if n > beforeKill {
				select {
				case <-killed:
				case <-r.Context().Done():
				}
			}
			return "<h1>Page " + r.URL.Path + "</h1>"
		}),
	})
	data := t.TempDir()
	first := serveCommand(data)
	job := runClient[struct{ ID string }](t, "firecrawl.js", startService(t, first), serviceKey, site.URL, "start")
	<-halfway
	_, _ = first.Process.Kill(), first.Wait() // it ends by the signal
	close(killed)

	got := runClient[struct {
		Status           string
		Total, Completed int
		Pages            []string
		Errors           []any
	}](t, "firecrawl.js", startService(t, serveCommand(data)), serviceKey, site.URL, "finish", job.ID)
	want := []string{"/ # Home"}
	for _, path := range paths {
		want = append(want, path+" # Page "+path)
	}
	if slices.Sort(want); got.Status != "completed" || got.Total != pages || got.Completed != pages || len(got.Errors) > 0 || !slices.Equal(got.Pages, want) {
		t.Errorf("got %d pages: %+v", len(got.Pages), got)
	}
	if n := served.Load(); n > pages+beforeKill/2 {
		t.Errorf("the site served %d pages, so the crawl began again", n)
	}
}

func TestFirecrawlsClientAfterTheBrowserIsKilled(t *testing.T) {
	server := serveCommand(t.TempDir())
	api := startService(t, server)
	if !processes.KillBrowser(server.Process.Pid) {
		t.Error("the service keeps no browser warm")
	}
	got := runClient[map[string]string](t, "firecrawl.js", api, serviceKey, serveDemo(t), "calls")
	want := map[string]string{
		"scrape": "200 The Salt Orchard · Marginalia true true", "map": "/shelves/fiction /shelves/science /shelves/travel",
		"batch": "completed /about # About us,/books/2 # A Field Guide to Fog", "watcher": "completed 1", "active": "true", "cancel": "true cancelled",
		"model": "400 the format summary needs a language model, which this service does not have",
		"key":   "401 send the service's token as Authorization: Bearer TOKEN",
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if signalled, ended := server.Process.Signal(syscall.SIGTERM), server.Wait(); signalled != nil || ended != nil {
		t.Errorf("after SIGTERM: %v, %v", signalled, ended)
	}
}

func TestTheMCPClientOverBothTransports(t *testing.T) {
	const paragraphs = 1000
	site := testsite.New(t, testsite.Pages{
		"/":     testsite.App("<h1>Home</h1>", `link("/long"); link("/gone")`),
		"/long": strings.Repeat("<p>One of the many paragraphs of a long page.</p>", paragraphs),
	})
	call := func(name, path string) string {
		return fmt.Sprintf(`{"name": %q, "arguments": {"url": %q}}`, name, site.URL+path)
	}
	calls := "[" + strings.Join([]string{call("scrape", "/long"), call("extract_links", "/"), call("crawl", "/"), call("scrape", "/gone"), call("check", "/")}, ",") + "]"
	type answers struct {
		Tools   []string
		Results [][]string
	}
	for _, server := range [][]string{{binary, "mcp", "--allow-private"}, {startService(t, serveCommand(t.TempDir())) + "/mcp", serviceKey}} {
		got := runClient[answers](t, append([]string{"mcp.js", calls}, server...)...)
		if long := got.Results[0]; len(long) != 3 || strings.Count(strings.Join(long, ""), "many paragraphs") != paragraphs || fmt.Sprint(got.Tools) != "[check crawl extract_links extract_rows scrape]" {
			t.Errorf("%s has the tools %v, and gave %d parts", server[0], got.Tools, len(long))
		}
		for i, want := range []string{"[Part 1 of 3.", "\n" + site.URL + "/long", "Pages read: 3", "Failed: the site answered HTTP 404", "status " + site.URL + "/gone"} {
			if !strings.Contains(got.Results[i][0], want) {
				t.Errorf("%s: want %q in %.500s", server[0], want, got.Results[i][0])
			}
		}
	}
	before := len(site.Hits(""))
	for _, parts := range runClient[answers](t, "mcp.js", calls, binary, "mcp").Results {
		if !strings.Contains(parts[0], "--allow-private") || len(site.Hits("")) > before {
			t.Errorf("without --allow-private: %s", parts[0])
		}
	}
}
