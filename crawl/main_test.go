package crawl_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/yoink-browser/yoink/crawl"
	. "github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/load"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m, Unending...) }

// A result is a finished crawl. Its pages are keyed by their URLs less the site's origin.
type result struct {
	crawl.Counts
	pages map[string]*crawl.Record
}

// crawlSite starts at the site's front page, unless opts has a start.
func crawlSite(t *testing.T, site *Site, opts crawl.Options) result {
	t.Helper()
	if len(opts.StartURLs)+len(opts.StartRequests) == 0 {
		opts.StartURLs = []string{site.URL + "/"}
	}
	crawler, err := crawl.New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	defer crawler.Close()
	r := result{pages: map[string]*crawl.Record{}}
	err = crawler.Run(t.Context(), func(record *crawl.Record) error {
		path := strings.TrimPrefix(record.URL, site.URL)
		if r.pages[path] != nil {
			t.Errorf("%s is recorded twice", path)
		}
		r.pages[path] = record
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if r.Counts, err = crawler.Counts(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r
}

func (r result) wantPages(t *testing.T, want ...string) {
	t.Helper()
	slices.Sort(want)
	if got := slices.Sorted(maps.Keys(r.pages)); !slices.Equal(got, want) {
		t.Fatalf("pages = %v, want %v; dropped: %v", got, want, r.Dropped)
	}
}

func (r result) wantError(t *testing.T, path, part string) {
	t.Helper()
	if record := r.pages[path]; record == nil || !strings.Contains(record.Error, part) {
		t.Errorf("%s = %+v, want an error with %q", path, record, part)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func inEachMode(t *testing.T, test func(*testing.T, load.Options)) {
	for _, mode := range []load.Render{"never", "auto", "always"} {
		t.Run(string(mode), func(t *testing.T) { test(t, load.Options{Render: mode}) })
	}
}
