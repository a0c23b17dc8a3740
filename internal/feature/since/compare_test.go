package since

import (
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/internal/page/fingerprint"
	"github.com/yoink-browser/yoink/record"
)

func TestAReleasesRecordChangesOnlyWithItsMainText(t *testing.T) {
	const main = "Issues12 Opened now by Ann. It leaks. Badly."
	page := func(main, took string) *record.Record {
		return &record.Record{Text: "Menu " + main + " Powered by a forge in " + took, Rendered: "load"}
	}
	before := page(main, "3ms")
	before.ContentHash = fingerprint.TextHash("", nil, main)
	for today, want := range map[string]record.Change{
		"Issues 12 Opened 2 minutes ago by Ann. It leaks. Badly.": record.ChangeSame,
		"Issues12 Opened now by Ann. It leaks.":                   record.ChangeChanged,
		"Opened now by Ann. It leaks. Badly.":                     record.ChangeChanged,
		"Issues13 Opened now by Ann. It leaks. Badly.":            record.ChangeChanged,
	} {
		if got := compare(before, page(today, "4ms"), reading{main: today}); got != want {
			t.Errorf("%s: %s", today, got)
		}
	}
}

func TestADiffPassesOverAgesAndNamesFields(t *testing.T) {
	before := &record.Record{Text: "Posted now. It costs 8.", Data: map[string]any{"price": 8, "name": "Tea"}}
	now := &record.Record{Text: "Posted 2 days ago. It costs 5.", Data: map[string]any{"price": 5, "name": "Tea", "added": 1}}
	const want = "--- before/text\n+++ after/text\n@@ -1,2 +1,2 @@\n Posted 2 days ago.\n-It costs 8.\n+It costs 5.\n" +
		"--- before/fields\n+++ after/fields\n@@ -1 +1 @@\n-data.price: 8\n+data.price: 5\n"
	if got := diff(before, now); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestARowThatThePageNoLongerShowsCounts(t *testing.T) {
	list := func(price int) *record.Record {
		hash := fingerprint.Of(fingerprint.Page{Content: "The last rows"}).String()
		return &record.Record{ContentHash: hash, Columns: []string{"price"}, Rows: []map[string]any{{"price": price}}}
	}
	isSame := compare(list(8), list(8), reading{}) == record.ChangeSame
	if !isSame || compare(list(8), list(5), reading{}) != record.ChangeChanged || !strings.Contains(diff(list(8), list(5)), `+{"price":5}`) {
		t.Error("the comparison does not follow the rows")
	}
}

func TestAToolIsVisitedAgainOnlyByALink(t *testing.T) {
	const page = "https://e.test/?id=tea"
	for want, r := range map[bool]*record.Record{
		true:  {URL: page + "&do=history", FinalURL: page + "&do=history", NoIndex: true, Depth: 2},
		false: {URL: page, FinalURL: page, Canonical: page, NoIndex: true, Depth: 1},
	} {
		if got := new(Earlier).needsLink(r); got != want {
			t.Errorf("%s: %v", r.URL, got)
		}
	}
}
