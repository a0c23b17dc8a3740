package product

import (
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/plainjson"
	"github.com/yoink-browser/yoink/record"
)

func find(t testing.TB, page string) *record.Product {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return Find(markdown.Tree{Root: root, Base: "https://shop.example/kettle"})
}

const (
	top  = `<title>Iron kettle | Shop</title><p>Free delivery over $40</p><h1>Iron kettle</h1>`
	buy  = `<button>Add to cart</button>`
	card = `<li class=card><a href=/other><img src=/o.jpg>Teapot</a> <span class=price>$12.00</span>` + buy + `</li>`
	list = `<ul>` + card + card + card + `</ul>`
)

func linked(properties string) string {
	return `<script type=application/ld+json>{"@type": "Product", "name": "Iron kettle", ` + properties + `}</script>`
}

func TestFind(t *testing.T) {
	for name, c := range map[string]struct{ page, want string }{
		"no markup": {top + `<p><s>£89.00</s> <b>£59.00</b><p>SKU: K-204<p>Brand: Iwachu<p>EAN: 4006381333931</p>` + buy + list,
			`"price":59,"regular_price":89,"currency":"GBP","sku":"K-204","gtin":"4006381333931","brand":"Iwachu","availability":"InStock"`},
		"sold out beside others": {top + `<p>$59.00</p><button disabled>Sold out</button>` + list, `"price":59,"availability":"OutOfStock"`},
		"one size sold out":      {top + `<p>$59.00<p>Sold out</p>` + buy, `"price":59,"availability":"InStock"`},
		"no price of its own":    {top + `<p>Currently unavailable.<p>SKU: K-204</p>` + list, `"sku":"K-204","availability":"OutOfStock"`},
		"savings and shipping": {top + `<p>Save $30<p>$4.95 shipping<p>Was: $89<p>Price: $59</p>` + buy,
			`"price":59,"regular_price":89,"availability":"InStock"`},
		"cents apart": {top + `<p class=price>$<span>229</span><sup>99</sup></p>` + buy, `"price":229.99,"availability":"InStock"`},
		"German": {top + `<p>UVP 1.499,00 €<p>1.299,- €<p>Art.-Nr.: 4711<p>Ausverkauft`,
			`"price":1299,"regular_price":1499,"currency":"EUR","sku":"4711","availability":"OutOfStock"`},
		"Japanese":          {top + `<p>5,980円<p>商品番号：T-100</p><button>カートに入れる</button>`, `"price":5980,"currency":"JPY","sku":"T-100","availability":"InStock"`},
		"a range":           {top + `<p>50,00 – 70,00 zł</p>` + buy, `"price":50,"currency":"PLN","availability":"InStock"`},
		"a count beside it": {top + `<p><b>$59</b> <i>120 reviews</i></p>` + buy, `"price":59,"availability":"InStock"`},
		"bad check digit":   {top + `<p>$5<p>EAN: 4006381333932</p>` + buy, `"price":5,"availability":"InStock"`},
		"thousandths":       {top + `<p class=price>KWD 1.250</p>` + buy, `"price":1.25,"currency":"KWD","availability":"InStock"`},
		"from one price to another": {top + `<p>De R$ 89,00 por R$ 59,00</p>` + buy,
			`"price":59,"regular_price":89,"currency":"BRL","availability":"InStock"`},
		"to be ordered ahead": {top + `<p>$59.00<p>Available for pre-order</p>` + buy, `"price":59,"availability":"PreOrder"`},
		"on back order":       {top + `<p>$59.00<p>Available on backorder</p>` + buy, `"price":59,"availability":"BackOrder"`},
		"misnamed element":    {top + `<p class=old-price>$5</p>` + buy, `"price":5,"availability":"InStock"`},
		"markup alone": {top + linked(`"sku": 7001, "image": ["/k.jpg"], "brand": {"name": "A &amp; B"},
			"offers": {"price": "59.5", "priceCurrency": "cad", "availability": "https://schema.org/PreOrder",}`),
			`"price":59.5,"currency":"CAD","sku":"7001","brand":"A & B","availability":"PreOrder","images":["https://shop.example/k.jpg"]`},
		"stale markup": {top + `<p class=price><del>$89</del> $59</p>` + linked(`"offers": {"price": 89, "priceCurrency": "USD"}`),
			`"price":59,"regular_price":89,"currency":"USD"`},
		"a variant in stock": {top + linked(`"offers": [{"price": 5, "sku": "S", "availability": "OutOfStock"},
			{"price": 6, "sku": "M", "availability": "InStock"}]`), `"price":6,"sku":"M","availability":"InStock"`},
		"microdata": {`<div itemscope itemtype=http://schema.org/Product><h1 itemprop=name>Iron kettle</h1>
			<p itemprop=isRelatedTo itemscope itemtype=http://schema.org/Product><meta itemprop=sku content=OTHER-1></p>
			<p itemprop=offers itemscope itemtype=http://schema.org/Offer><span itemprop=price>1 299,50</span>
			<meta itemprop=priceCurrency content=SEK>`, `"price":1299.5,"currency":"SEK"`},
		"Open Graph": {`<meta property=product:price:amount content=59><meta property=product:price:currency content=AUD>` + top + `<p>$59`,
			`"price":59,"currency":"AUD"`},
		"article": {page: top + `<p>We have tried many of them, and a good one costs about $60.`},
		"review":  {page: `<meta property=og:type content=article>` + top + linked(`"offers": {"price": 59}`)},
		"listing": {page: `<title>Kettles</title><h1>Kettles</h1>` + list},
		"empty":   {},
	} {
		want := "null"
		if c.want != "" {
			want = `{"name":"Iron kettle",` + c.want + "}"
		}
		if got, _ := plainjson.Marshal(find(t, c.page)); string(got) != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestAPriceIsAlwaysOneThatThePageHas(t *testing.T) {
	parts := []string{"<h1>Kettle</h1>", "<p>$5</p>", "<p><s>$7</s></p>", "<p class=price>9 €</p>", "<p>Was:</p>", "<p>SKU</p>", buy, "<div hidden>",
		"</div>", "<a href=/x>", "</a>", "<p>Sold out</p>", "<div itemscope itemprop=offers>", "<h2></h2>", "<b class=title>"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		page := ""
		for range random.IntN(12) {
			page += parts[random.IntN(len(parts))]
		}
		if p := find(t, page); p != nil && (p.Price != 0 && p.Price != 5 && p.Price != 9 || p.RegularPrice != 0 && p.RegularPrice <= p.Price) {
			t.Fatalf("%s: got %+v", page, p)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	root, _ := html.Parse(strings.NewReader(top + `<p class=price>$59</p>` + buy + strings.Repeat(list+"<p>Boils 2 litres of water.", 100)))
	for b.Loop() {
		Find(markdown.Tree{Root: root})
	}
}
