package report

import (
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
)

func TestAChangeIsShownSideBySideAsText(t *testing.T) {
	changed := &crawl.Record{URL: "https://e.test/", StatusCode: 200, Change: crawl.ChangeChanged,
		Diff: "--- before/text\n+++ after/text\n@@ -1,2 +1,2 @@\n Kept\n-It costs $89 now\n+It costs <b>$59 now\n"}
	stats, err := Gather(func(yield func(*crawl.Record, error) bool) { yield(changed, nil) }, nil)
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	const want = `<td class="removed">It costs <mark>$89 </mark>now</td><td class="added">It costs <mark>&lt;b&gt;$59 </mark>now</td>`
	if err := stats.WriteHTML(&page); err != nil || !strings.Contains(page.String(), want) {
		t.Errorf("%v in\n%s", err, &page)
	}
}
