package browser_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"github.com/yoink-browser/yoink/browser"
	"github.com/yoink-browser/yoink/extract"
	"github.com/yoink-browser/yoink/filters"
	"github.com/yoink-browser/yoink/internal/testsite"
)

// shared has the default options. Tests use it at the same time, as goroutines may.
var shared *browser.Browser

func TestMain(m *testing.M) {
	var err error
	if shared, err = browser.New(context.Background(), browser.Options{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	goleak.VerifyTestMain(closing{m}, testsite.Unending...)
}

type closing struct{ *testing.M }

func (c closing) Run() int {
	defer shared.Close()
	return c.M.Run()
}

func start(t *testing.T, opts browser.Options) *browser.Browser {
	t.Helper()
	b, err := browser.New(t.Context(), opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = b.Close() })
	return b
}

func open(t *testing.T, b *browser.Browser, url string) *browser.Page {
	t.Helper()
	page, err := b.Open(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = page.Close() })
	return page
}

func urlsOf(t *testing.T, page *browser.Page, opts extract.Options) []string {
	t.Helper()
	opts.Strategy = filters.All
	requests, err := extract.Links(t.Context(), page, opts)
	if err != nil {
		t.Fatal(err)
	}
	var urls []string
	for _, request := range requests {
		urls = append(urls, request.URL)
	}
	return urls
}

// wantLinks opens the site's front page and checks its links.
func wantLinks(t *testing.T, b *browser.Browser, site *testsite.Site, want ...string) *browser.Page {
	t.Helper()
	page := open(t, b, site.URL+"/")
	if got := site.Short(urlsOf(t, page, extract.Options{})...); !slices.Equal(got, want) {
		t.Errorf("links = %v, want %v; warnings: %v", got, want, page.Warnings())
	}
	return page
}
