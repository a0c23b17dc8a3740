//go:build unix

package main

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"testing"

	"github.com/yoink-browser/yoink/bench/workspace"
	"github.com/yoink-browser/yoink/internal/scratch"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

type tab struct{ Type, URL string }

// tabsAt returns none if no browser answers.
func tabsAt(port string) (tabs []tab) {
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := client.Get("http://127.0.0.1:" + port + "/json/list")
	if err != nil {
		return nil
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&tabs) != nil {
		return nil
	}
	return slices.DeleteFunc(tabs, func(t tab) bool { return t.Type != "page" })
}

// startChromium starts a browser with one tab, as a sidecar would be.
func startChromium(t *testing.T, port string) (stop func()) {
	program, err := workspace.Browser()
	must(t, err)
	profile, err := scratch.New()
	must(t, err)
	command := exec.Command(program, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
		"--remote-debugging-port="+port, "--user-data-dir="+profile.Path, "about:blank")
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(t, command.Start())
	stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		_ = command.Wait() // it was killed
		profile.Remove()
	})
	t.Cleanup(stop)
	await(t, "the browser", func() bool { return len(tabsAt(port)) == 1 })
	return stop
}

func TestARemoteBrowserIsRejoinedAndLeftAsItWas(t *testing.T) {
	t.Parallel()
	port := FreePort(t)
	stop := startChromium(t, port)
	site := New(t, Pages{"/": App("", `link("/a")`), "/a": Never, "/b": "end"})
	ended := make(chan ending, 1)
	go func() {
		ended <- call(t, "crawl", site.URL, "--browser-url", "http://localhost:"+port, "--render", "always", "--retries", "0", "-f", "urls")
	}()
	await(t, "the second page", func() bool { return len(site.Hits("/a")) > 0 })
	site.Add(Pages{"/a": App("", `link("/b")`)})
	stop()
	startChromium(t, port)
	(<-ended).want(t, 0, " 0 failed").wantLines(t, site.URL+"/", site.URL+"/a", site.URL+"/b")
	await(t, "our tabs to go", func() bool { tabs := tabsAt(port); return len(tabs) == 1 && tabs[0].URL == "about:blank" })
}

func TestABrowserURLKeepsItsPathAndToken(t *testing.T) {
	t.Parallel()
	port := FreePort(t)
	startChromium(t, port)
	chromium := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: "127.0.0.1:" + port}) }}
	gateway := New(t, Pages{"*": By(func(r *http.Request) any {
		if r.FormValue("token") != "t" {
			return nil
		}
		return http.HandlerFunc(http.StripPrefix("/pool/1", chromium).ServeHTTP)
	})})
	site := New(t, Pages{"/": App("", `link("/a")`)})
	call(t, "extract", site.URL, "--browser-url", gateway.URL+"/pool/1?token=t", "-f", "urls").want(t, 0, "1 link").wantLines(t, site.URL+"/a")
}
