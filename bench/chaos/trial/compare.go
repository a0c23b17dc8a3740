package trial

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
)

// A Record is a line of a crawl's output, with the site's origin taken out of its URLs.
type Record map[string]any

// unsteady fields differ between two undisturbed crawls. A page's source and depth depend on which link to it came first.
var unsteady = []string{"crawled_at", "rendered", "source", "depth"}

func readRecords(file, origin string) ([]Record, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var records []Record
	for line := range bytes.Lines(bytes.ReplaceAll(content, []byte(origin), nil)) {
		var r Record
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", file, len(records)+1, err)
		}
		records = append(records, r)
	}
	return records, nil
}

func (r Record) url() string { return fmt.Sprint(r["url"]) }

func (r Record) admitsFault() bool { return r["error"] != nil || r["incomplete"] == true }

// A Difference is a page whose record is not that of the undisturbed crawl.
type Difference struct {
	URL, What string
	// Admitted is whether the record has error or incomplete. For a missing page, one of the pages that link to it must.
	Admitted bool
}

func (d Difference) String() string {
	if d.Admitted {
		return d.URL + " " + d.What + " (admitted)"
	}
	return d.URL + " " + d.What + " (silent)"
}

// Compare lists the differences. A source need not be the same, but it must be a page that links to the record's.
func Compare(got, undisturbed []Record) []Difference {
	want := map[string]Record{}
	for _, r := range undisturbed {
		want[r.url()] = r
	}
	var differences []Difference
	seen := map[string]bool{}
	for _, r := range got {
		url, source := r.url(), fmt.Sprint(r["source"])
		switch fields := differingFields(r, want[url]); {
		case seen[url]:
			differences = append(differences, Difference{URL: url, What: "is repeated"})
		case want[url] == nil:
			differences = append(differences, Difference{URL: url, What: "is no page of the site"})
		case len(fields) > 0:
			differences = append(differences, Difference{url, "differs in " + strings.Join(fields, ", "), r.admitsFault()})
		case source != want[url]["source"] && !slices.Contains(want[source].links(), url):
			differences = append(differences, Difference{URL: url, What: "has the source " + source + ", which does not link to it"})
		}
		seen[url] = true
	}
	explained := behindFaults(got, want, seen)
	for _, url := range slices.Sorted(maps.Keys(want)) {
		if !seen[url] {
			differences = append(differences, Difference{url, "is missing", explained[url]})
		}
	}
	return differences
}

func differingFields(a, b Record) []string {
	fields := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(fields)
	return slices.DeleteFunc(slices.Compact(fields), func(field string) bool {
		return slices.Contains(unsteady, field) || reflect.DeepEqual(a[field], b[field])
	})
}

func (r Record) links() []string {
	values, _ := r["links"].([]any)
	links := make([]string, len(values))
	for i, value := range values {
		links[i] = fmt.Sprint(value)
	}
	return links
}

// behindFaults returns the missing pages that a record with a fault would have led to, directly or through other missing pages.
func behindFaults(got []Record, want map[string]Record, seen map[string]bool) map[string]bool {
	behind := map[string]bool{}
	var follow func(string)
	follow = func(url string) {
		for _, link := range want[url].links() {
			if !seen[link] && !behind[link] {
				behind[link] = true
				follow(link)
			}
		}
	}
	for _, r := range got {
		if r.admitsFault() {
			follow(r.url())
		}
	}
	return behind
}
