//go:build unix

package cluster

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAWorkerRefusesACrawlWhoseHandlersAreInGo(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": "front"})
	save := func(_ context.Context, page *crawl.Page) error { return page.Save("seen", true) }
	for _, job := range []map[string]string{nil, {"version": "2"}} {
		url := server.Database(t)
		crawler, err := crawl.New(t.Context(), crawl.Options{StartURLs: []string{site.URL}, Checkpoint: url, Job: job, Router: crawl.Router{Default: save}})
		must(t, err)
		worker := start(t, "worker", "--checkpoint", url)
		_ = worker.Wait() // the status is checked below
		must(t, crawler.Close())
		if said := fmt.Sprint(worker.Stderr); worker.ProcessState.ExitCode() != 2 || !strings.Contains(said, "crawl.Join") {
			t.Errorf("the worker ended with %v: %s", worker.ProcessState, said)
		}
	}
	if hits := site.Hits(""); len(hits) > 0 {
		t.Errorf("requests were sent: %v", hits)
	}
}

func TestAWorkerJoinsACrawlThatStoresNoFlagOrRoute(t *testing.T) {
	t.Parallel()
	site, url := New(t, Pages{"/": "front"}), server.Database(t)
	finish(t, start(t, "crawl", site.URL, "--checkpoint", url))
	finish(t, start(t, "worker", "--checkpoint", url))
}
