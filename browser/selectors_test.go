package browser_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/yoink-browser/yoink/internal/testsite"
	"github.com/yoink-browser/yoink/selectors"
)

// The tables hold Playwright's answers. Package selectors runs them on saved HTML.
func TestSelectorTables(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"selectors", "shadow", "edges"} {
		t.Run(name, func(t *testing.T) {
			var rows []struct {
				Selector string
				Want     []string
				Error    bool
			}
			if err := json.Unmarshal(read(t, name+".json"), &rows); err != nil || len(rows) == 0 {
				t.Fatalf("%d rows: %v", len(rows), err)
			}
			page := open(t, shared, testsite.New(t, testsite.Pages{"/": string(read(t, name+".html"))}).URL)
			for _, row := range rows {
				selector, err := selectors.Parse(row.Selector)
				if (err != nil) != row.Error {
					t.Errorf("Parse(%q): %v", row.Selector, err)
				}
				if err != nil {
					continue
				}
				var got []string
				for match, err := range page.Matches(t.Context(), selector, "data-link") {
					if err != nil {
						t.Fatalf("%s: %v", row.Selector, err)
					}
					got = append(got, match.Value)
				}
				if !slices.Equal(got, row.Want) {
					t.Errorf("%s = %v, want %v", row.Selector, got, row.Want)
				}
			}
		})
	}
}

func read(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile("../testdata/selectors/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}
