// Package product finds the one product that a page offers, by weighing its markup against what it shows.
package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/web/weburl"
	"github.com/yoink-browser/yoink/record"
)

// Find returns nil for a page that is not about one product.
func Find(tree markdown.Tree) *record.Product {
	p := readPage(tree)
	markup := p.readMarkup()
	p.findHeading(markup.names())
	p.findAmounts()
	own := markup.own(p)
	stock := p.readStock()
	price := p.choosePrice(own)
	sku, isLabelled := p.chooseSKU(own)
	if !p.offersProduct(markup, own, price, stock, isLabelled) {
		return nil
	}
	return &record.Product{
		Name:  p.chooseName(own),
		Price: price.value, RegularPrice: price.regular, Currency: price.currency,
		SKU: sku, GTIN: p.chooseGTIN(own),
		Brand:        cmp.Or(own.brand, p.labelled(brandLabel)),
		Availability: stock.weighedAgainst(own.availability),
		Images:       p.chooseImages(own),
	}
}

// offersProduct wants two signs of a sale, since an article may name a price, and a listing may call itself a product.
func (p *page) offersProduct(m markup, own declared, price price, stock stock, hasSKU bool) bool {
	isArticle := m.has("Article", "NewsArticle", "BlogPosting", "DiscussionForumPosting", "JobPosting") || p.meta["og:type"] == "article"
	switch {
	case own.isProduct && own.price > 0 && !own.isRange:
		return price.isShown || stock.canBuy || !isArticle
	case own.isProduct && (price.isShown || hasSKU):
		return true
	case p.cardsComeFirst(price, stock) && !hasSKU:
		return false
	case own.isProduct:
		return stock.says != "" || stock.canBuy || own.availability != "" || own.price > 0 && !isArticle
	case isArticle:
		return price.isMarked && (stock.canBuy || hasSKU)
	}
	count := func(signs ...bool) int { return len(slices.DeleteFunc(signs, func(holds bool) bool { return !holds })) }
	ofShop := count(stock.canBuy || p.hasBuyName, stock.says != "", hasSKU, own.price > 0, p.idInAddress() != "" && price.isShown)
	return ofShop > 0 && ofShop+count(price.isShown, price.isMarked) >= 2
}

func (p *page) chooseName(own declared) string {
	if p.heading.text != "" && (own.name == "" || likeness(p.heading.text, own.name) < 0.5) {
		return p.heading.text
	}
	return cmp.Or(own.name, p.meta["og:title"], p.title)
}

const mostImages = 30

func (p *page) chooseImages(own declared) (images []string) {
	add := func(base, source string) {
		href, err := weburl.Resolve(base, source)
		if err == nil && strings.HasPrefix(href, "http") && source != "" && len(images) < mostImages && !slices.Contains(images, href) {
			images = append(images, href)
		}
	}
	for _, source := range own.images {
		add(p.address, source)
	}
	if images == nil {
		add(p.address, p.meta["og:image"])
	}
	if images != nil {
		return images
	}
	for _, image := range p.images {
		if likeness(element.Attr(image, "alt"), p.heading.text) >= 0.6 && !p.isInCard(image) {
			add(cmp.Or(p.address, p.tree.BaseOf(image)), cmp.Or(element.Attr(image, "data-src"), element.Attr(image, "src")))
		}
	}
	return images
}
