package selectors_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/yoink-browser/yoink/selectors"
)

func Example() {
	const page = `
		<article><a href="/p/1">Atlas</a> Sold out</article>
		<article><a href="/p/2">Novel</a> In stock</article>`
	doc, err := selectors.ParseHTML(strings.NewReader(page), "https://shop.example/", "")
	if err != nil {
		log.Fatal(err)
	}
	sel, err := selectors.Parse(`article:has-text("in stock") >> a`)
	if err != nil {
		log.Fatal(err)
	}
	for match, err := range doc.Matches(context.Background(), sel, "href") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(match.Value, match.Text, match.Base)
	}
	// Output: /p/2 Novel https://shop.example/
}

func ExampleParse() {
	_, err := selectors.Parse("a[rel!=next]")
	fmt.Println(err)
	// Output: selector `a[rel!=next]`: CSS has no !=; write :not([rel=next])
}
