package shop

const offersPerList = 3

// An inventory is all the data of one shop, by the path of the page.
type inventory struct {
	views map[string]view
	// offers are the cards that a page fetches after hydration.
	offers map[string][]card
	// rare is the page to which only one offer leads.
	rare string
	// products counts the rare one too.
	products int
}

// newInventory gives offers to the home page, the lists and a single product. All other products fetch an empty list,
// so a crawler that judges them by a few samples misses the rare page.
func newInventory(kind Kind, products int) inventory {
	c := catalog(products)
	stock := inventory{views: c.views(), products: products}
	if !kind.hasOffers() {
		return stock
	}
	stock.products++
	rare := c.product(stock.products)
	rare.List = 1
	stock.rare = productPath(rare.ID)
	stock.views[stock.rare] = rare

	stock.offers = map[string][]card{}
	for path := range stock.views {
		stock.offers[path] = []card{}
	}
	stock.offers["/"] = c.pick(offersPerList, -1)
	for number := 1; number <= c.lists(); number++ {
		stock.offers[listPath(number)] = c.pick(offersPerList, -1-number)
	}
	stock.offers[productPath(products-products/10)] = []card{rare.card}
	return stock
}
