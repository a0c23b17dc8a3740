package selectors_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/selectors"
)

// BenchmarkLinks parses a page whose links all have sibling parents, and selects from it.
func BenchmarkLinks(b *testing.B) {
	for _, source := range []string{
		"a", "main p > a[href]", "p:nth-child(n) ~ p:has(> a) a", "p >> text=link",
		"//a", "//p/a", "//main//a/@href", "//a[contains(@href, '/p/')] | //p[last()]/a",
	} {
		sel, err := selectors.Parse(source)
		if err != nil {
			b.Fatal(err)
		}
		for _, links := range []int{10_000, 100_000} {
			var page strings.Builder
			page.WriteString("<!DOCTYPE html><meta charset=utf-8><main>")
			for i := range links {
				fmt.Fprintf(&page, "<p><a href=/p/%d>Link %[1]d</a></p>\n", i)
			}
			b.Run(fmt.Sprintf("%s/%d", source, links), func(b *testing.B) {
				for b.Loop() {
					for _, err := range parseHTML(b, page.String()).Matches(b.Context(), sel, "href") {
						if err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
	}
}
