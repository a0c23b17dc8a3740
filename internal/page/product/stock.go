package product

import (
	"strings"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const inStock, outOfStock, preOrdered, backOrdered = "InStock", "OutOfStock", "PreOrder", "BackOrder"

// availabilities maps the names of schema.org and Open Graph to the few that a record has.
var availabilities = map[string]string{
	"instock": inStock, "limitedavailability": inStock, "onlineonly": inStock, "instoreonly": inStock, "available": inStock,
	"outofstock": outOfStock, "soldout": outOfStock, "oos": outOfStock, "discontinued": outOfStock,
	"preorder": preOrdered, "presale": preOrdered, "backorder": backOrdered,
}

func availabilityOf(name string) string {
	return availabilities[strings.Join(element.Words(strings.ToLower(name[strings.LastIndexAny(name, "/:")+1:])), "")]
}

// stock is what the page shows.
type stock struct {
	// says is the statement that is closest to the heading, or "".
	says string
	// canBuy is set if there is a button to buy with.
	canBuy bool
	// isSure is unset if a style sheet that we lack may hide the statement.
	isSure bool
}

// How far from the heading a statement and a button are still about its product.
const statementReach, buttonReach = 900, 4000

func (p *page) readStock() (s stock) {
	closest := statementReach
	for i := range p.pieces {
		at := &p.pieces[i]
		distance := p.distance(at)
		if at.hidden || distance > buttonReach || at.end-at.start > 90 || !at.inControl && distance >= closest || p.isForeign(at) {
			continue
		}
		text := strings.ToLower(p.textOf(at))
		if at.inControl && !at.disabled && (p.button == nil || distance < p.distance(p.button)) && buyButton.MatchString(text) {
			s.canBuy, p.button = true, at
		}
		if distance >= closest || at.inLink {
			continue
		}
		switch {
		case soldOut.MatchString(text):
			s.says, s.isSure, closest = outOfStock, p.tree.Rendered || at.inControl, distance
		case preOrder.MatchString(text):
			s.says, s.isSure, closest = preOrdered, p.tree.Rendered, distance
		case backOrder.MatchString(text):
			s.says, s.isSure, closest = backOrdered, p.tree.Rendered, distance
		case available.MatchString(text):
			s.says, closest = inStock, distance
		}
	}
	return s
}

// weighedAgainst lets the page overrule its markup only where its words and its button agree, since one size may be sold out.
func (s stock) weighedAgainst(declared string) string {
	switch {
	case s.says == outOfStock && !s.canBuy && (s.isSure || declared == ""):
		return outOfStock
	case s.says == inStock && s.canBuy && declared == outOfStock:
		return inStock
	// Shops call all that can be ordered in stock.
	case (s.says == preOrdered || s.says == backOrdered) && (declared == "" || declared == inStock && s.isSure):
		return s.says
	case declared != "":
		return declared
	case s.canBuy:
		return inStock
	}
	return s.says
}
