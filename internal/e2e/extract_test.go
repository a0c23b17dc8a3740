package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestExtractGivesPlaywrightsLinks(t *testing.T) {
	for _, a := range linkedApps {
		t.Run(a.name, func(t *testing.T) {
			t.Parallel()
			s := a.serve(t)
			reference := playwrightLinks(t, s.samples)
			for _, url := range s.samples {
				want := keptByDefault(reference[url], s.start)
				if len(want) == 0 {
					t.Fatalf("Playwright found no links on %s", url)
				}
				sameList(t, url, extract(t, url), want)
			}
		})
	}
}

func TestScrollGivesEveryRowOfAVirtualList(t *testing.T) {
	t.Parallel()
	s := serveVirtualList(t)
	var rows []string
	for row := 1; row <= 1000; row++ {
		rows = append(rows, fmt.Sprintf("%srow/%d", s.start, row))
	}
	if shown := len(extract(t, s.start)); shown == 0 || shown > 100 {
		t.Errorf("got %d rows without --scroll, and want those of one screen", shown)
	}
	sameList(t, "rows", extract(t, s.start, "--scroll"), rows)
}

func playwrightLinks(t *testing.T, urls []string) map[string][]string {
	t.Helper()
	args := append([]string{checkout.Path("testdata/apps/reference.js"), browserPath}, urls...)
	var links map[string][]string
	if err := json.Unmarshal(output(t, "node", args...), &links); err != nil {
		t.Fatal(err)
	}
	return links
}

// keptByDefault drops what extract does with no flags: repeats, and links to other hosts.
func keptByDefault(links []string, root string) []string {
	var kept []string
	for _, link := range links {
		if strings.HasPrefix(link, root) && !slices.Contains(kept, link) {
			kept = append(kept, link)
		}
	}
	return kept
}
