package httpapi

import (
	"encoding/json"
	"testing"

	. "github.com/yoink-browser/yoink/internal/testsite"
)

func TestTheProductFormat(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<h1>Kettle</h1><p><s>£89</s> £59<p>SKU: K-204<p>Sold out`})
	s := start(t, setup{public: []*Site{site}})
	got := string(must(json.Marshal(s.scrape(site.URL, `, "formats": ["product"]`).Product)))
	want := `{"title":"Kettle","url":"` + site.URL + `/","variants":[{"sku":"K-204","price":{"amount":59,"currency":"GBP"},` +
		`"sale":{"originalPrice":{"amount":89,"currency":"GBP"}},"availability":{"inStock":false,"text":"OutOfStock"}}]}`
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheProductArgumentOfMCP(t *testing.T) {
	t.Parallel()
	site := New(t, Pages{"/": `<h1>Kettle</h1><p>£59<p>SKU: K-204<p><button>Add to basket</button>`})
	s := start(t, setup{public: []*Site{site}})
	s.expect(s.tool("scrape", site.URL, `, "product": true`), 200, "Product: {", `\"sku\":\"K-204\"`, "# Kettle")
}
