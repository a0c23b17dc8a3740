package crawljob

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/app/console"
	"github.com/yoink-browser/yoink/internal/app/output"
	"github.com/yoink-browser/yoink/internal/testsite"
)

type nowhere struct{}

func (n nowhere) WriteRecords(_ context.Context, use func(output.RecordWriter) error) error {
	return use(n)
}
func (nowhere) Write(*crawl.Record) error { return nil }
func (nowhere) Close() error              { return nil }

func TestOnlyALimitThatTheUserDidNotAskForIsAFailure(t *testing.T) {
	site := testsite.New(t, testsite.Pages{"/": testsite.Links("/a", "/b"), "*": "leaf"})
	for _, c := range []struct {
		limit           int
		isCapped, fails bool
	}{{2, true, true}, {3, true, false}, {2, false, false}} {
		opts := Options{Crawl: crawl.Options{StartURLs: []string{site.URL}, MaxPages: c.limit}, IsCapped: c.isCapped}
		job, err := New(t.Context(), opts, console.New(io.Discard, console.Options{}))
		if err != nil {
			t.Fatal(err)
		}
		defer job.Close()
		if err := job.Run(t.Context(), nowhere{}); (err != nil) != c.fails || c.fails && !strings.Contains(err.Error(), "1 page still queued") {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
