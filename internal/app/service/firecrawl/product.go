package firecrawl

import "github.com/yoink-browser/yoink/crawl"

// A Product is what a page offers, as one variant.
type Product struct {
	Title    string    `json:"title"`
	Brand    string    `json:"brand,omitempty"`
	URL      string    `json:"url"`
	Variants []Variant `json:"variants"`
}

// A Variant is a product as it can be bought.
type Variant struct {
	SKU          string       `json:"sku,omitempty"`
	GTIN         string       `json:"gtin,omitempty"`
	Price        *Price       `json:"price,omitempty"`
	Sale         *Sale        `json:"sale,omitempty"`
	Availability Availability `json:"availability"`
	Images       []Image      `json:"images,omitempty"`
}

// A Price is an amount of money.
type Price struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency,omitempty"`
}

// A Sale has the price that today's replaces.
type Sale struct {
	OriginalPrice Price `json:"originalPrice"`
}

// Availability has no Text if the page does not say.
type Availability struct {
	InStock bool   `json:"inStock" jsonschema:"false only if the page says that the product is out of stock"`
	Text    string `json:"text,omitempty" jsonschema:"InStock, OutOfStock, PreOrder or BackOrder"`
}

// An Image is a picture of a product.
type Image struct {
	URL string `json:"url"`
}

func productOf(record *crawl.Record) *Product {
	p := record.Product
	if p == nil {
		return nil
	}
	variant := Variant{SKU: p.SKU, GTIN: p.GTIN, Availability: Availability{p.Availability != "OutOfStock", p.Availability}}
	if p.Price > 0 {
		variant.Price = &Price{p.Price, p.Currency}
	}
	if p.RegularPrice > 0 {
		variant.Sale = &Sale{Price{p.RegularPrice, p.Currency}}
	}
	for _, url := range p.Images {
		variant.Images = append(variant.Images, Image{url})
	}
	return &Product{Title: p.Name, Brand: p.Brand, URL: record.FinalURL, Variants: []Variant{variant}}
}
