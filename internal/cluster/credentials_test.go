//go:build unix

package cluster

import (
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/testpg"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func as(id browser.Identity) crawl.Options {
	return crawl.Options{Load: load.Options{Browser: browser.Options{Identity: id}}}
}

// beginOnly stores a crawl and loads no page.
func beginOnly(t *testing.T, url string, opts crawl.Options) {
	t.Helper()
	opts.Checkpoint = url
	if opts.StartURLs == nil {
		opts.StartURLs = []string{"http://shop.test/"}
	}
	crawler, err := crawl.New(t.Context(), opts)
	must(t, err)
	must(t, crawler.Close())
}

func tryJoin(t *testing.T, url string, opts crawl.Options) error {
	opts.Checkpoint = url
	crawler, err := crawl.Join(t.Context(), opts)
	if err != nil {
		return err
	}
	return crawler.Close()
}

func TestAWorkerNeedsEachOfTheCrawlsCredentials(t *testing.T) {
	t.Parallel()
	cookies := as(browser.Identity{CookieFile: WriteFile(t, "cookies.txt", "shop.test\tFALSE\t/\tFALSE\t0\tsid\ta-secret\n")})
	state := as(browser.Identity{StorageState: WriteFile(t, "state.json", `{"cookies": [], "origins": []}`)})
	header := func(name string, hosts ...string) crawl.Options {
		return as(browser.Identity{Headers: http.Header{name: {"b=a-secret"}}, HeaderHosts: hosts})
	}
	proxy := as(browser.Identity{Proxy: "http://me:a-secret@127.0.0.1:1"})
	form := crawl.Options{Login: &crawl.Login{URL: "http://shop.test/in", Steps: []crawl.Step{{Click: "button"}}, Until: ".me"}}
	for _, c := range []struct {
		names                  string
		began, lacking, enough crawl.Options
	}{
		{"its cookies", cookies, header("X-Other"), header("cookie")},
		{"its saved session", state, cookies, state},
		{"its sign-in form", form, cookies, form},
		{"its X-Tenant header", header("x-tenant"), header("X-Other"), header("X-Tenant")},
		{"its headers for api.test", header("X-Key", "api.test"), header("X-Key"), header("X-Key", "API.test")},
		{"its Authorization header", crawl.Options{StartURLs: []string{"http://me:a-secret@shop.test/"}}, cookies,
			header("Authorization")},
		{"a proxy", proxy, cookies, proxy},
	} {
		url := server.Database(t)
		beginOnly(t, url, c.began)
		if err := tryJoin(t, url, c.lacking); !errors.Is(err, crawl.ErrOptions) || !strings.Contains(err.Error(), c.names) {
			t.Errorf("without %s, Join gave %v", c.names, err)
		}
		if err := tryJoin(t, url, c.enough); err != nil {
			t.Errorf("with %s, Join gave %v", c.names, err)
		}
		resume := crawl.Options{Checkpoint: url, Resume: true, StartURLs: []string{"http://shop.test/"}}
		if _, err := crawl.New(t.Context(), resume); err == nil || !strings.Contains(err.Error(), c.names) {
			t.Errorf("without %s, a resume gave %v", c.names, err)
		}
		if dump, err := server.Dump(url); err != nil || strings.Contains(dump, "a-secret") ||
			strings.Contains(dump, fmt.Sprintf("%x", "a-secret")) {
			t.Errorf("with %s, the database holds a secret, or can't be read: %v", c.names, err)
		}
	}
}

func TestAProxyInTheEnvironmentCounts(t *testing.T) {
	url := server.Database(t)
	t.Setenv("HTTP_PROXY", "http://127.0.0.1:1")
	t.Setenv("NO_PROXY", "other.test")
	beginOnly(t, url, crawl.Options{})
	must(t, tryJoin(t, url, crawl.Options{}))
	t.Setenv("NO_PROXY", "shop.test")
	worker := start(t, "worker", "--checkpoint", url)
	exit, _ := errors.AsType[*exec.ExitError](worker.Wait())
	if exit == nil || exit.ExitCode() != 2 || !strings.Contains(fmt.Sprint(worker.Stderr), "a proxy (--proxy)") {
		t.Errorf("a worker that would go direct ended with %v: %s", exit, worker.Stderr)
	}
}

func TestAReleasedCrawlWithALoginNeedsOneOfAnyKind(t *testing.T) {
	t.Parallel()
	url, member := server.Database(t), as(browser.Identity{Headers: http.Header{"Authorization": {"Bearer a"}}})
	beginOnly(t, url, member)
	must(t, testpg.Query(url, `UPDATE yoink.crawl SET settings = convert_to((convert_from(settings, 'UTF8')::jsonb - 'credentials')::text, 'UTF8')`))
	if err := tryJoin(t, url, crawl.Options{}); err == nil || !strings.Contains(err.Error(), "its login") {
		t.Errorf("a guest's Join gave %v", err)
	}
	must(t, tryJoin(t, url, member))
}
