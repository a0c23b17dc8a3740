package selectors_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/yoink-browser/yoink/selectors"
)

// A row is a selector with Playwright's answer: the data-link of each element.
type row struct {
	Selector    string
	Want        []string
	Error, Live bool
}

func readTable(t testing.TB, name string) (rows []row, doc *selectors.Document) {
	t.Helper()
	table, errTable := os.ReadFile("../testdata/selectors/" + name + ".json")
	page, errPage := os.ReadFile("../testdata/selectors/" + name + ".html")
	if err := errors.Join(errTable, errPage, json.Unmarshal(table, &rows)); err != nil {
		t.Fatal(err)
	}
	return rows, parseHTML(t, string(page))
}

func parseHTML(t testing.TB, page string) *selectors.Document {
	t.Helper()
	doc, err := selectors.ParseHTML(strings.NewReader(page), "", "")
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func collect(t testing.TB, doc *selectors.Document, source, attribute string) (matches []selectors.Match, err error) {
	sel, err := selectors.Parse(source)
	if err != nil {
		return nil, err
	}
	for match, err := range doc.Matches(t.Context(), sel, attribute) {
		if err != nil {
			return matches, err
		}
		matches = append(matches, match)
	}
	return matches, nil
}

func values(t testing.TB, doc *selectors.Document, source, attribute string) (values []string, err error) {
	matches, err := collect(t, doc, source, attribute)
	for _, match := range matches {
		values = append(values, match.Value)
	}
	return values, err
}

func TestTablesGivePlaywrightsAnswers(t *testing.T) {
	needBrowser := []string{"a:lang(de)", "button:disabled, input:checked"}
	for _, name := range []string{"selectors", "edges", "shadow"} {
		rows, doc := readTable(t, name)
		for _, row := range rows {
			sel, err := selectors.Parse(row.Selector)
			if (err != nil) != row.Error {
				t.Errorf("%s: Parse(%#q) gave the error %v", name, row.Selector, err)
			}
			if err != nil {
				continue
			}
			if sel.NeedsStyles() != row.Live || sel.String() != row.Selector {
				t.Errorf("%s: %#q is %#q with NeedsStyles %t", name, row.Selector, sel, sel.NeedsStyles())
			}
			got, err := values(t, doc, row.Selector, "data-link")
			if row.Live || name == "shadow" || slices.Contains(needBrowser, row.Selector) {
				if !errors.Is(err, selectors.ErrNeedsBrowser) || got != nil {
					t.Errorf("%s: %#q = %v, %v, want only ErrNeedsBrowser", name, row.Selector, got, err)
				}
			} else if err != nil || !slices.Equal(got, row.Want) {
				t.Errorf("%s: %#q = %v, %v, want %v", name, row.Selector, got, err, row.Want)
			}
		}
	}
}

func TestSelectorsAndDocumentsCanBeShared(t *testing.T) {
	rows, doc := readTable(t, "edges")
	var group sync.WaitGroup
	for _, row := range rows {
		sel, err := selectors.Parse(row.Selector)
		if err != nil {
			continue
		}
		for range 3 {
			group.Go(func() {
				count := 0
				for _, err := range doc.Matches(t.Context(), sel, "data-link") {
					if err != nil {
						t.Error(err)
					}
					count++
				}
				if count != len(row.Want) {
					t.Errorf("%#q gave %d matches, want %d", sel, count, len(row.Want))
				}
			})
		}
	}
	group.Wait()
}
