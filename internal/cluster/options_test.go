//go:build unix

package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/extract"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

// meeting answers no product until two processes have each asked for one, which they tell apart by a header.
func meeting(page any) http.HandlerFunc {
	var seen sync.Map
	met := make(chan struct{})
	open := sync.OnceFunc(func() { close(met) })
	return By(func(r *http.Request) any {
		seen.Store(r.Header.Get("X-Who"), true)
		if _, found := seen.Load("crawl"); found {
			if _, found := seen.Load("worker"); found {
				open()
			}
		}
		select {
		case <-met:
		case <-r.Context().Done():
		}
		return page
	})
}

func TestWorkersFollowTheCrawlsOptionsAndKeepTheirOwnSecrets(t *testing.T) {
	t.Parallel()
	url := server.Database(t)
	const app = `(onpopstate = () => { document.title = location.pathname; document.body.innerHTML = "<h1>" + location.pathname + "</h1><a href=/unfollowed>x</a>" })()`
	proxy := New(t, Pages{"/": Links(Numbered("/p/", 60)...), "*": meeting(App("", app))})
	secrets := []string{
		"--checkpoint", url, "-c", "2", "--proxy", strings.Replace(proxy.URL, "//", "//user:proxy-secret@", 1),
		"--cookies", WriteFile(t, "cookies.txt", "shop.test\tFALSE\t/\tFALSE\t0\tsid\tcookie-secret\n"),
	}
	job := WriteFile(t, "job.yaml", "routes: {default: {follow: [{label: product}]}, product: {fields: {name: h1}}}")
	worker := start(t, append([]string{"worker", "--header", "X-Who: worker"}, secrets...)...)
	lines := finish(t, start(t, append([]string{
		"crawl", "http://shop.test/", "--header", "X-Who: crawl", "--config", job, "-n", "30", "--transform", "r => ({...r, user_data: r.text})",
	}, secrets...)...))
	finish(t, worker)

	if len(lines) != 30 {
		t.Errorf("%d records, want 30", len(lines))
	}
	for _, line := range lines {
		var record crawl.Record
		must(t, json.Unmarshal([]byte(line), &record))
		got := fmt.Sprint(record.Label, " ", record.Data["name"], " ", string(record.UserData), record.Error)
		if want := "product " + strings.TrimPrefix(record.URL, "http://shop.test") + ` "link"`; record.Depth > 0 && got != want {
			t.Errorf("%s has %s, want %s", record.URL, got, want)
		}
	}
	dump, err := server.Dump(url)
	if err != nil || strings.Contains(dump, "-secret") {
		t.Errorf("the database holds a secret, or can't be read: %v", err)
	}
}

func TestGoWorkersRunTheirOwnHandlersAtOneRate(t *testing.T) {
	t.Parallel()
	const pages, rate = 20, 20
	site := New(t, Pages{"/": Links(Numbered("/p/", pages)...), "*": "end"})
	opts := crawl.Options{Checkpoint: server.Database(t), Router: crawl.Router{Default: func(ctx context.Context, page *crawl.Page) error {
		return errors.Join(page.Save("seen", true), page.EnqueueLinks(ctx, extract.Options{}))
	}}}
	own := opts
	own.StartURLs, own.Rate = []string{site.URL}, rate
	first, err := crawl.New(t.Context(), own)
	must(t, err)
	must(t, first.Close())

	began := time.Now()
	var workers sync.WaitGroup
	for range 3 {
		worker, err := crawl.Join(t.Context(), opts)
		must(t, err)
		workers.Go(func() {
			var records []*crawl.Record
			err := worker.Run(t.Context(), func(record *crawl.Record) error { records = append(records, record); return nil })
			unhandled := slices.ContainsFunc(records, func(record *crawl.Record) bool { return record.Data["seen"] != true })
			if err := errors.Join(err, worker.Close()); err != nil || len(records) != pages+1 || unhandled {
				t.Errorf("%d records, some unhandled: %t; %v", len(records), unhandled, err)
			}
		})
	}
	workers.Wait()
	// A busy machine can only make it slower.
	if took, least := time.Since(began), pages*time.Second/rate; took < least {
		t.Errorf("three workers took %v, and the rate allows no less than %v", took, least)
	}
}
