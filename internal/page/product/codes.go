package product

import (
	"cmp"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	code = regexp.MustCompile(`^[\pL\d][\pL\d_./-]{1,39}`)
	// An id is the whole of a part of an address, or its start or end.
	idInPath  = regexp.MustCompile(`(?i)(?:^|[/_,.-])(?:p|id)?(\d{5,})(?:\.[a-z]{1,5})?/?$|/(\d{5,})[/_-]`)
	idInQuery = regexp.MustCompile(`(?i)[?&](?:sku|pid|(?:product|item|goods|article)s?_?(?:id|no|code)|id_product)=([\w-]*\d[\w-]*)`)
)

// afterLabel yields the text that follows each label, with the label's piece.
func (p *page) afterLabel(label *regexp.Regexp) iter.Seq2[*piece, string] {
	return func(yield func(*piece, string) bool) {
		for i := range p.pieces {
			at := &p.pieces[i]
			if at.end-at.start > 70 || at.inLink {
				continue
			}
			length := len(label.FindString(p.textOf(at)))
			if length == 0 || p.isForeign(at) {
				continue
			}
			rest := strings.TrimLeft(p.text[at.start+length:min(len(p.text), at.start+length+120)], " \n:：#.")
			line, _, _ := strings.Cut(rest, "\n")
			if !yield(at, line) {
				return
			}
		}
	}
}

func (p *page) labelled(label *regexp.Regexp) string {
	for at, value := range p.afterLabel(label) {
		if !at.hidden && len(value) <= 40 {
			return value
		}
	}
	return ""
}

func codeIn(text string) string {
	found := strings.TrimRight(code.FindString(text), "./-")
	if len(found) < 3 || !strings.ContainsAny(found, "0123456789") {
		return ""
	}
	return found
}

// chooseSKU returns the shop's own code for the product, and whether the page shows it under a label.
func (p *page) chooseSKU(own declared) (sku string, isLabelled bool) {
	shown, closest := "", math.MaxInt
	for at, value := range p.afterLabel(skuLabel) {
		found, distance := codeIn(value), p.distance(at)
		if at.hidden {
			distance += 100_000
		}
		if len(found) >= 5 && strings.Contains(p.address, found) || found == own.sku {
			distance = -1
		}
		if found != "" && distance < closest {
			shown, closest = found, distance
		}
	}
	declared := withoutScheme(own.sku)
	if shown != "" && (closest < statementReach || declared == "") {
		return shown, true
	}
	return cmp.Or(declared, p.namedSKU(), codeIn(withoutScheme(own.id)), p.idInAddress(), p.idInForm()), shown != ""
}

// withoutScheme takes 123 from sku:123.
func withoutScheme(id string) string {
	id = strings.TrimSpace(id[strings.LastIndexByte(id, ':')+1:])
	if len(id) > 40 || id == "0" {
		return ""
	}
	return id
}

// namedSKU returns a code that an element's name calls one.
func (p *page) namedSKU() string {
	for i := range p.pieces {
		at := &p.pieces[i]
		if at.hidden || at.end-at.start > 40 || p.distance(at) > statementReach || !skuWords.HasAny(namesOf(at.parent)) || p.isForeign(at) {
			continue
		}
		if text := strings.Trim(p.textOf(at), "#() "); codeIn(text) == text {
			return text
		}
	}
	return ""
}

func (p *page) idInAddress() string {
	for _, address := range []string{p.canonical, p.meta["og:url"], p.address} {
		groups := idInQuery.FindStringSubmatch(address)
		if groups == nil {
			path, _, _ := strings.Cut(address, "?")
			groups = idInPath.FindStringSubmatch(path)
		}
		if groups != nil {
			return cmp.Or(groups[1:]...)
		}
	}
	return ""
}

// idInForm returns the id that a form sends, if the shop also files the product's pictures under it.
func (p *page) idInForm() string {
	if len(p.ids) == 0 || len(p.ids[0]) < 4 || codeIn(p.ids[0]) != p.ids[0] {
		return ""
	}
	if slices.ContainsFunc(p.images, func(image *html.Node) bool { return strings.Contains(element.Attr(image, "src"), p.ids[0]) }) {
		return p.ids[0]
	}
	return ""
}

func (p *page) chooseGTIN(own declared) string {
	if gtin := validGTIN(own.gtin); gtin != "" {
		return gtin
	}
	for _, value := range p.afterLabel(gtinLabel) {
		if gtin := validGTIN(codeIn(value)); gtin != "" {
			return gtin
		}
	}
	return ""
}

// validGTIN returns the digits of a code whose check digit is right.
func validGTIN(text string) string {
	digits, sum := strings.ReplaceAll(text, "-", ""), 0
	if length := len(digits); length != 8 && (length < 12 || length > 14) || strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	for i, digit := range digits {
		sum += int(digit-'0') * (3 - 2*((len(digits)-i)%2))
	}
	if sum == 0 || sum%10 != 0 {
		return ""
	}
	return digits
}
