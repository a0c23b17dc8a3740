package main

import (
	"encoding/json"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

// heldUntil is a page that is answered once release is closed.
func heldUntil(release <-chan struct{}) http.HandlerFunc {
	return By(func(r *http.Request) any {
		select {
		case <-release:
		case <-r.Context().Done():
		}
		return "held"
	})
}

func TestMaxTimeLeavesTheRestQueued(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	site := New(t, Pages{"/": Links("/quick", "/slow"), "/quick": "quick", "/slow": heldUntil(release)})
	args := []string{"crawl", site.URL, "--render", "never", "-f", "json", "--checkpoint", filepath.Join(t.TempDir(), "job.db"), "--resume"}
	got := call(t, append(args, "--max-time", "3s")...).want(t, 0, "stopped at --max-time 3s, with 1 page still queued")
	var records []map[string]any
	if must(t, json.Unmarshal([]byte(got.stdout), &records)); len(records) != 2 {
		t.Errorf("records = %v, want those of the two quick pages", records)
	}
	close(release)
	call(t, append(args, "--max-time", "0")...).want(t, 0, "3 pages, 1 of them", "0 failed")
	call(t, "crawl", site.URL, "--max-time", "60").want(t, exitUsage, "needs a unit")
}

func TestMetricsFollowTheCrawl(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	site := New(t, Pages{"/": Links("/missing", "/broken", "/slow"), "/broken": Reply(http.StatusInternalServerError, ""), "/slow": heldUntil(release)})
	address := "127.0.0.1:" + FreePort(t)
	ended := make(chan ending, 1)
	go func() {
		ended <- call(t, "crawl", site.URL, "--render", "never", "--retries", "1", "--metrics-addr", address)
	}()
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}
	get := func(path string) string {
		response, err := client.Get("http://" + address + path)
		if err != nil {
			return ""
		}
		defer response.Body.Close()
		body, _ := io.ReadAll(response.Body)
		return string(body)
	}
	var metrics string
	await(t, "two failed pages", func() bool {
		metrics = get("/metrics")
		return strings.Contains(metrics, `yoink_pages_total{rendered="http",result="failed"} 2`)
	})
	metrics = get("/metrics")
	for _, line := range []string{
		`yoink_pages_total{rendered="http",result="ok"} 1`, `yoink_page_duration_seconds_count{rendered="http"} 3`,
		"yoink_queued_pages 1", "yoink_retries_total 1", "yoink_paused_hosts 0", "yoink_browser_restarts_total 0",
	} {
		if !strings.Contains(metrics, line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	if health := get("/healthz"); health != "ok\n" || strings.Contains(metrics, "127.0.0.1") {
		t.Errorf("health is %q, or a label has a host", health)
	}
	call(t, "crawl", site.URL, "--metrics-addr", address).want(t, exitUsage, "--metrics-addr")
	close(release)
	(<-ended).want(t, 0)

	promtool, err := exec.LookPath("promtool")
	if err != nil {
		promtool = "../../.cache/bin/promtool"
	}
	check := exec.Command(promtool, "check", "metrics")
	check.Stdin = strings.NewReader(metrics)
	if said, err := check.CombinedOutput(); err != nil {
		t.Errorf("promtool, which `scripts/setup.sh promtool` installs: %v: %s", err, said)
	}
}
