package record

import "maps"

// A Product is what a page offers. A value that the page does not give is left at zero.
type Product struct {
	Name string `json:"name,omitempty"`
	// Price is today's, and RegularPrice a higher one that it replaces.
	Price        float64 `json:"price,omitempty"`
	RegularPrice float64 `json:"regular_price,omitempty"`
	// Currency is a code of ISO 4217.
	Currency string `json:"currency,omitempty"`
	// SKU is the shop's own code for the product, and GTIN its EAN, UPC or ISBN.
	SKU   string `json:"sku,omitempty"`
	GTIN  string `json:"gtin,omitempty"`
	Brand string `json:"brand,omitempty"`
	// Availability is InStock, OutOfStock, PreOrder or BackOrder.
	Availability string   `json:"availability,omitempty"`
	Images       []string `json:"images,omitempty"`
}

// Values returns Data, with the Product under "product" unless Data has that name.
func (r *Record) Values() map[string]any {
	if r.Product == nil {
		return r.Data
	}
	values := map[string]any{"product": r.Product}
	maps.Copy(values, r.Data)
	return values
}
