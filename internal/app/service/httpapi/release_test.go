package httpapi

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// testdata/jobs-v1 is never made again: it stands for the folders that users have. It holds a finished batch,
// and a crawl that was stopped with /slow queued.
func TestReleasedJobsOpenAndGoOn(t *testing.T) {
	t.Parallel()
	const site, century = "http://127.0.0.1:34975", 100 * 365 * 24 * time.Hour
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/jobs-v1")); err != nil {
		t.Fatal(err)
	}
	s := start(t, setup{dir: dir, keep: century})
	s.expect(s.get("/v2/batch/scrape/d0bf40ae-3a7b-43ac-b472-493f8b2f2a2d"), 200, `"status":"completed"`, `"markdown":"# Kettle\n\nIt boils water."`, site+"/kettle#top")

	const crawl = "/v2/crawl/1bf6b742-32c3-4883-ba3f-480394365918"
	status, urls := s.finished(crawl)
	if status.Status != "completed" || fmt.Sprint(urls) != fmt.Sprint([]string{site + "/", site + "/kettle"}) || status.Data[0].HTML == "" {
		t.Errorf("got %+v, %v", status, urls)
	}
	// The guard refuses the site, which shows that the queued page was tried.
	s.expect(s.get(crawl+"/errors"), 200, site+"/slow", "private")
}
