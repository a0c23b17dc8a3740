package filters_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/yoink-browser/yoink/filters"
)

func ExampleFromConfig() {
	scope, err := filters.FromConfig(filters.Config{
		Include:        []string{"*/p/*"},
		SkipExtensions: []string{"pdf"},
		AllowedDomains: []string{"shop.example"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(scope.ShouldCrawl("https://www.shop.example/p/1"))
	fmt.Println(filters.Reason(scope, "https://shop.example/p/manual.pdf"))
	fmt.Println(filters.Reason(scope, "https://shop.example/about"))
	// Output:
	// true
	// extension
	// include
}

func ExampleCombinedFilter() {
	scope := filters.CombinedFilter{
		Domain: filters.DomainFilter{AllowedDomains: []string{"shop.example"}},
		URL:    filters.Func(func(url string) bool { return strings.Count(url, "&") < 2 }),
	}
	fmt.Println(filters.Reason(scope, "https://shop.example/?size=1&colour=2&sort=3"))
	// Output: filter
}

func ExamplePattern_Warning() {
	pattern, err := filters.Parse("/admin/*")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(pattern.Warning())
	// Output: pattern `/admin/*` can match no URL: it must match all of a URL such as https://example.com/path; write `*/admin/*`
}
