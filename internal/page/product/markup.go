package product

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/jsonld"
)

// markup is a page's JSON-LD and its microdata.
type markup []*jsonld.Graph

// declared is what the markup says of the page's own product.
type declared struct {
	isProduct, isRange                                 bool
	name, currency, sku, id, gtin, brand, availability string
	price, regular                                     float64
	// prices has those of all its offers.
	prices []float64
	images []string
}

func (p *page) readMarkup() markup { return markup{jsonld.Parse(p.scripts), jsonld.Of(p.microdata())} }

// microdata returns the items in the form of JSON-LD. Properties outside any item make one of the type Loose.
func (p *page) microdata() []any {
	loose := map[string]any{"@type": "Loose"}
	top, scopes := []any{loose}, map[*html.Node]map[string]any{}
	for _, n := range p.items {
		var value any
		if element.Has(n, "itemscope") || element.Has(n, "itemtype") {
			scopes[n] = map[string]any{"@type": strings.Trim(element.Attr(n, "itemtype"), " /")}
			value = scopes[n]
		}
		names := strings.Fields(element.Attr(n, "itemprop"))
		owner := loose
		for above := range n.Ancestors() {
			if scopes[above] != nil {
				owner = scopes[above]
				break
			}
		}
		if value == nil {
			value = propertyValue(n)
		}
		switch {
		case len(names) == 0:
			top = append(top, value)
		case value != "":
			// One name, since an item under several would be listed once for each path to it.
			values, _ := owner[names[0]].([]any)
			owner[names[0]] = append(values, value)
		}
	}
	return top
}

func propertyValue(n *html.Node) string {
	for _, name := range []string{"content", "data-src", "src", "href", "value"} {
		if value := squeeze(element.Attr(n, name)); value != "" && (name != "href" || !isNamedByText(n)) {
			return value
		}
	}
	text, _ := element.ShortText(n, 600)
	return squeeze(text)
}

func isNamedByText(n *html.Node) bool {
	name := element.Attr(n, "itemprop")
	return name == "name" || name == "brand"
}

func (m markup) has(types ...string) bool {
	return slices.ContainsFunc(types, func(name string) bool { return m[0].OfType(name, false) != nil || m[1].OfType(name, false) != nil })
}

// An item is an object of the markup.
type item struct {
	graph *jsonld.Graph
	node  any
}

func (it item) at(path string) (items []item) {
	for _, node := range it.graph.Follow(it.node, strings.Split(path, "."), true) {
		items = append(items, item{it.graph, node})
	}
	return items
}

// texts returns the plain values at each path.
func (it item) texts(paths ...string) (texts []string) {
	for _, path := range paths {
		for _, found := range it.at(path) {
			switch value := found.node.(type) {
			case string, json.Number:
				if text := squeeze(jsonld.Unescape(fmt.Sprint(value))); text != "" && text != "null" && text != "undefined" {
					texts = append(texts, text)
				}
			}
		}
	}
	return texts
}

func (it item) text(paths ...string) string { return cmp.Or(it.texts(paths...)...) }

func productsIn(graph *jsonld.Graph) (items []item) {
	for _, kind := range []string{"ProductGroup", "Product", "IndividualProduct", "ProductModel", "Book", "Car", "Vehicle"} {
		for _, node := range graph.OfType(kind, false) {
			items = append(items, item{graph, node})
		}
	}
	return items
}

// names has that of each graph's only product.
func (m markup) names() (names []string) {
	for _, graph := range m {
		if items := productsIn(graph); len(items) == 1 {
			names = append(names, items[0].text("name"))
		}
	}
	return names
}

// own fills each value from the first that has it: JSON-LD, microdata, Open Graph.
func (m markup) own(p *page) (d declared) {
	for _, graph := range m {
		for _, product := range p.ownAmong(productsIn(graph)) {
			d.isProduct = true
			d.read(p, product)
		}
	}
	// Many templates leave an offer outside its product.
	for _, graph := range m {
		if offers := graph.OfType("Offer", true); len(offers) == 1 {
			d.readOffer(p, item{graph, offers[0]})
		}
	}
	if loose := (item{m[1], m[1].OfType("Loose", false)[0]}); len(loose.at("price")) == 1 {
		d.readOffer(p, loose)
		d.sku = cmp.Or(d.sku, loose.text("sku"))
	}
	meta := func(name string) string {
		return cmp.Or(p.meta["product:"+name], p.meta["og:"+name], p.meta["og:product:"+name])
	}
	d.readOffer(p, item{nil, map[string]any{
		"price": cmp.Or(meta("sale_price:amount"), meta("price:amount")), "priceCurrency": meta("price:currency"),
		"availability": meta("availability"),
	}})
	d.id, d.brand = cmp.Or(d.id, meta("retailer_item_id")), cmp.Or(d.brand, meta("brand"))
	return d
}

// ownAmong returns the items that are the page's product. A page may describe it twice, and others beside it.
func (p *page) ownAmong(items []item) []item {
	if len(items) == 0 {
		return nil
	}
	heading, title := pairsOf(p.heading.text), pairsOf(p.title)
	best, bestScore, names := "", -1.0, map[string]bool{}
	for _, it := range items {
		name := it.text("name")
		pairs := pairsOf(name)
		if score := max(overlap(pairs, heading), overlap(pairs, title)); score > bestScore {
			best, bestScore = name, score
		}
		names[name] = true
	}
	if len(names) > 1 && bestScore < 0.75 || best != "" && bestScore < 0.2 && p.heading.node != nil {
		return nil
	}
	return slices.DeleteFunc(items, func(it item) bool { return it.text("name") != best })
}

func (d *declared) read(p *page, product item) {
	d.name = cmp.Or(d.name, product.text("name"))
	d.brand = cmp.Or(d.brand, product.text("brand.name", "brand", "manufacturer.name", "manufacturer"))
	if d.images == nil {
		d.images = product.texts("image", "image.url", "image.contentUrl")
	}
	offers := slices.Concat(product.at("offers"), product.at("offers.offers"), product.at("hasVariant.offers"))
	// The address may choose a variant. Otherwise one that can be bought stands for all.
	rank := func(offer item) int {
		_, query, _ := strings.Cut(offer.text("url"), "?")
		switch {
		case query != "" && strings.HasSuffix(p.address, query):
			return 0
		case availabilityOf(offer.text("availability")) != outOfStock:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(offers, func(a, b item) int { return rank(a) - rank(b) })
	d.sku = cmp.Or(d.sku, product.text("sku"))
	for _, offer := range append(offers, product) {
		d.readOffer(p, offer)
		d.sku, d.gtin = cmp.Or(d.sku, offer.text("sku")), cmp.Or(d.gtin, offer.text("gtin", "gtin13", "gtin12", "gtin14", "gtin8", "isbn"))
	}
	d.id = cmp.Or(d.id, product.text("productID", "productId", "productGroupID"))
}

func (d *declared) readOffer(p *page, offer item) {
	texts := offer.texts("price", "lowPrice")
	for _, specification := range offer.at("priceSpecification") {
		if kind := specification.text("priceType"); strings.HasSuffix(kind, "ListPrice") || strings.HasSuffix(kind, "StrikethroughPrice") {
			d.regular = cmp.Or(d.regular, p.declaredNumber(specification.text("price")))
		} else {
			texts = append(texts, specification.text("price"))
		}
	}
	for _, text := range texts {
		if value := p.declaredNumber(text); value > 0 {
			d.isRange = d.isRange || d.price == 0 && offer.text("price") == "" && offer.text("lowPrice") != ""
			d.price, d.prices = cmp.Or(d.price, value), append(d.prices, value)
		}
	}
	code := offer.text("priceCurrency", "priceSpecification.priceCurrency")
	if len(code) == 3 && strings.ToLower(code) != strings.ToUpper(code) {
		d.currency = cmp.Or(d.currency, strings.ToUpper(code))
	}
	d.availability = cmp.Or(d.availability, availabilityOf(offer.text("availability", "availability.@id")))
}

// declaredNumber takes the form that is meant for programs, and also the page's own, which many templates put there.
func (p *page) declaredNumber(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.ContainsFunc(text, unicode.IsLetter) {
		return p.number(text)
	}
	// 1.299 may be either.
	if grouped := p.number(text); slices.ContainsFunc(p.amounts, func(a amount) bool { return a.value == grouped }) {
		return grouped
	}
	return value
}
