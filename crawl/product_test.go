package crawl_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/fields"
	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestAProductIsTheSamePlainAndRendered(t *testing.T) {
	t.Parallel()
	const page = `<!doctype html><title>Kettle</title><link rel=canonical href=https://shop.example/p/123456>
		<meta property=og:image content=https://shop.example/k.jpg><meta property=product:price:currency content=CAD>
		<style>.a{text-decoration:line-through}</style><h1>Kettle</h1><p><span class=a>$89</span> <b>$59</b></p><button>Add to cart</button>`
	site := New(t, Pages{"/plain": page, "/rendered": page + "<script>document.title += ''</script>"})
	want := &crawl.Product{
		Name: "Kettle", Price: 59, RegularPrice: 89, Currency: "CAD", SKU: "123456", Availability: "InStock",
		Images: []string{"https://shop.example/k.jpg"},
	}
	scrape := newScraper(t, crawl.Options{Product: true})
	for _, url := range []string{site.URL + "/plain", site.URL + "/rendered"} {
		if got := scrape(url, ""); !reflect.DeepEqual(got.Product, want) {
			t.Errorf("%s: got %+v %s", url, got.Product, got.Error)
		}
	}
}

func TestAProductCountsInThePagesHash(t *testing.T) {
	t.Parallel()
	page := func(price string) string {
		return `<h1>Kettle</h1><script type=application/ld+json>{"@type": "Product", "offers": {"price": ` + price + `}}</script>`
	}
	site := New(t, Pages{"/a": page("5"), "/b": page("6")})
	scrape := newScraper(t, crawl.Options{Product: true})
	equal(t, "the same hash", scrape(site.URL+"/a", "").ContentHash == scrape(site.URL+"/b", "").ContentHash, false)
}

func TestTheAdviceForScrapysAttrWorksInAField(t *testing.T) {
	t.Parallel()
	_, err := fields.Compile(map[string]fields.Field{"url": {Selector: "a::attr(href)"}})
	_, advice, _ := strings.Cut(err.Error(), "such as ")
	site := New(t, Pages{"/": `<p><a href=/tea>Tea</a>`})
	got := newScraper(t, crawl.Options{Fields: map[string]fields.Field{"url": {Selector: advice}}})(site.URL+"/", "")
	equal(t, "the field", dataOf(got), `{"url":"/tea"}`)
}

func TestALineCommentInJSONLDEndsWithItsLine(t *testing.T) {
	t.Parallel()
	const page = "<script type=application/ld+json>// by the theme\n" + `{"@type": "Product", "sku": "K-1",}</script>`
	site := New(t, Pages{"/plain": page, "/rendered": page + "<script>document.title += ''</script>"})
	scrape := newScraper(t, crawl.Options{Fields: map[string]fields.Field{"sku": {JSONLD: "Product.sku"}}})
	for _, path := range []string{"/plain", "/rendered"} {
		equal(t, path, dataOf(scrape(site.URL+path, "")), `{"sku":"K-1"}`)
	}
}
