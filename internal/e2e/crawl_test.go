package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"testing"
)

// The apps run side by side, which keeps the CPU busy: that is when a page gets read too early.
func TestLongCrawlReachesEveryRouteTenTimesInARow(t *testing.T) {
	for _, a := range linkedApps {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			s := a.serve(t)
			first, _ := crawl(t, s.start)
			checkPages(t, s, first)
			for run := 2; run <= 10 && !t.Failed(); run++ {
				again, _ := crawl(t, s.start)
				samePages(t, fmt.Sprintf("run %d against the first", run), again, first)
			}
		})
	}
}

func TestFastRenderingAgreesWithAlways(t *testing.T) {
	for _, a := range slices.Concat(linkedApps, otherApps) {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			s := a.serve(t)
			job := filepath.Join(t.TempDir(), "job.yaml")
			writeFile(t, job, "markdown: true\nfields: {all_links: {selector: a, type: url, all: true}}\n"+
				"routes:\n  default:\n    follow: [{selector: a}]\n    fields: "+a.fields+"\n")
			args := append([]string{s.start, "--config", job}, a.flags...)

			always, rendered := crawl(t, append(args, "--render", "always")...)
			if rendered["load"] != len(always) {
				t.Errorf("--render always read pages in these ways: %v", rendered)
			}
			checkPages(t, s, always)
			for url, p := range always {
				if !hasText(p.Data) || p.Markdown == "" {
					t.Errorf("at %s there is too little to compare: %v %q", url, p.Data, p.Markdown)
				}
			}
			fast, rendered := crawl(t, append(args, "--render", "fast")...)
			samePages(t, fmt.Sprintf("fast %v against always", rendered), fast, always)
		})
	}
}

// checkPages compares a crawl with all that the site knows of itself.
func checkPages(t *testing.T, s site, pages map[string]page) {
	t.Helper()
	if s.routes != nil {
		sameSet(t, "routes", urlsOf(pages), s.routes)
	}
	if len(pages) < 2 {
		t.Errorf("the crawl got no further than %q", urlsOf(pages))
	}
	for url, p := range pages {
		if p.Status != http.StatusOK {
			t.Errorf("%s has the status %d", url, p.Status)
		}
		if want, ok := s.known[url]; ok && !want.Matches(p.Title, p.Links) {
			t.Errorf("%s:\ngot  %q %q\nwant %q %q", url, p.Title, p.Links, want.Title, want.Links)
		}
	}
}

func hasText(data map[string]any) bool {
	for _, value := range data {
		if text, ok := value.(string); ok && text != "" {
			return true
		}
	}
	return false
}
