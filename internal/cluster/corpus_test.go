//go:build unix

package cluster

import (
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestWorkersShareWhatTheyLearnOfDuplicatesAndTraps(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": Links("/list"), "/list": By(func(r *http.Request) any {
		n, _ := strconv.Atoi(r.URL.Query().Get("view")) // the first page has none
		return fmt.Sprintf("No teas. <a href=?view=%d>Grid</a> <a href=?view=%d>Rows</a>", 2*n+1, 2*n+2)
	})})
	url := server.Database(t)
	crawler, err := crawl.New(t.Context(), crawl.Options{StartURLs: []string{site.URL}, Checkpoint: url, Concurrency: 2, MaxPages: 1000})
	must(t, err)
	defer crawler.Close()
	worker, err := crawl.Join(t.Context(), crawl.Options{Checkpoint: url, Concurrency: 2})
	must(t, err)
	defer worker.Close()
	var working sync.WaitGroup
	var workerErr error
	working.Go(func() { workerErr = worker.Run(t.Context(), nil) })
	originals := 0
	err = crawler.Run(t.Context(), func(r *crawl.Record) error {
		if r.DuplicateOf == "" {
			originals++
		}
		return nil
	})
	working.Wait()
	must(t, err)
	must(t, workerErr)
	counts, err := crawler.Counts(t.Context())
	must(t, err)
	if originals != 2 || counts.Queued > 0 || counts.Done > 200 || counts.Traps[site.URL+"/list?*"] == 0 {
		t.Errorf("%d originals, and %+v", originals, counts)
	}
}
