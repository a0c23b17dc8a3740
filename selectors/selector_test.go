package selectors_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/selectors"
)

func TestErrorsSayWhatToWrite(t *testing.T) {
	for source, says := range map[string]string{
		"":                              "empty",
		`a:contains("Home")`:            ":has-text(",
		"a[rel!=next]":                  ":not([rel=next])",
		"a[href=/about]":                `[href="/about"]`,
		"a[data-id=7]":                  `[data-id="7"]`,
		"a[href":                        "expected ] at the end",
		"a:first":                       "nth=0",
		"a::attr(href)":                 "attribute option",
		"a::text":                       "Scrapy",
		"a::before":                     "pseudo-element",
		"a:has-text(Next)":              `:has-text("Next")`,
		"a:near(b)":                     "not supported",
		".md:flex":                      `.md\:flex`,
		"#2024":                         "starts with a digit",
		"a[xlink:href]":                 "attribute href",
		"a:nth-child(2 of :visible)":    ":nth-match",
		":nth-match(a, 0)":              "from 1",
		"/html/body/a":                  "xpath=/html/body/a",
		".//a":                          "xpath=.//a",
		"a[@href]":                      "xpath=a[@href]",
		"css=//a":                       "xpath=//a",
		"//a[ends-with(@href, '.pdf')]": "substring(",
		"//a[matches(., 'x')]":          ":text-matches(",
		"//a[lower-case(.) = 'x']":      "translate(",
		"//a[contains(@href)]":          "contains(string, part)",
		"//a[@rel == 'x']":              "write =",
		"//a[@xlink:href]":              "name()='xlink:href'",
		"//a[@href='/'] junk":           `"junk"`,
		"//a/string(@href)":             "inside the call",
		"//a/sibling::b":                "following-sibling",
		"xpath=count(//a)":              "yields a number",
		"//a/@rel = 'next'":             "yields a boolean",
		"xpath=string(//a) >> b":        "only by nth=",
		"role=link":                     "[role=link]",
		"href=/about":                   `[href="value"]`,
		"a >>":                          "each side",
		"a >> nth=first":                "whole number",
		"*css=a >> *css=b":              "only one",
		"*css=a >> nth=0":               "capture",
		"text=/(/":                      "regular expression",
		"text=/(?i)a/":                  "/next/i",
		"text=/a{/u":                    "u flag",
		"text=/docs/intro":              "quote it",
	} {
		_, err := selectors.Parse(source)
		if err == nil || !strings.Contains(err.Error(), "`"+source+"`") || !strings.Contains(err.Error(), says) {
			t.Errorf("Parse(%#q) = %v, want an error that quotes it and says %#q", source, err, says)
		}
	}
}

func TestLimits(t *testing.T) {
	nest := func(open, middle, shut string) string {
		return strings.Repeat(open, 40) + middle + strings.Repeat(shut, 40)
	}
	for source, says := range map[string]string{
		strings.Repeat("a,", 10_000) + "a":   "16384",
		nest(":not(", "a", ")"):              "32 levels",
		"//" + nest("a[", "a", "]"):          "32 levels",
		"//a[" + nest("-", "1", "") + "]":    "32 levels",
		"text=/" + nest("(", "a", ")") + "/": "32 levels",
	} {
		if _, err := selectors.Parse(source); err == nil || !strings.Contains(err.Error(), says) || len(err.Error()) > 400 {
			t.Errorf("Parse(%.40q) = %v, want a short error that says %s", source, err, says)
		}
	}
}

// FuzzParse checks that whatever parses can be sent to a page, and runs on saved HTML.
func FuzzParse(f *testing.F) {
	rows, _ := readTable(f, "selectors")
	edges, doc := readTable(f, "edges")
	for _, row := range append(rows, edges...) {
		f.Add(row.Selector)
	}
	f.Fuzz(func(t *testing.T, source string) {
		sel, err := selectors.Parse(source)
		if err != nil {
			return
		}
		if _, err := json.Marshal(sel); err != nil {
			t.Fatal(err)
		}
		if _, err := collect(t, doc, source, "href"); err != nil && !errors.Is(err, selectors.ErrNeedsBrowser) {
			t.Fatal(err)
		}
	})
}
