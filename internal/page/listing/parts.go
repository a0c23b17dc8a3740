package listing

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A kind is what a part holds.
type kind int

const (
	words kind = iota
	heading
	price
	struckPrice
	date
	link
	picture
)

// A part is one text, link or picture of an item.
type part struct {
	node *html.Node
	kind kind
	// path leads from the item to the node, and occurrence counts the earlier parts of the item that have the same.
	path       string
	occurrence int
	// selector is the path as CSS.
	selector string
	// attribute is "" for the node's text.
	attribute, value string
	// href is the link that a text is in. header is a cell's.
	href, header string
	isCell       bool
	slot         slot
}

var (
	currency  = `(\p{Sc}|\b(USD|EUR|GBP|CHF|CAD|AUD|SEK|NOK|DKK|PLN|INR|Rs|kr|Ft|lei)\b\.?|zł|Kč|руб\.?|円|元|원)`
	priceText = regexp.MustCompile(`^\D{0,20}(` + currency + ` ?\d|\d[\d.,' ]* ?` + currency + `).{0,30}$`)
	dateText  = regexp.MustCompile(`(?i)^\D{0,12}(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4}|\d+ \pL+ ago|` +
		`(\d\d?\pL{0,2}\.? )?\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\pL*\.?,? (\d\d?\pL{0,2},? )?\d{4}).{0,16}$`)
	wasWords = element.NewVocabulary("was old compare original strike struck rrp")
)

// mostSketched is enough parts to tell what an item is like.
const mostSketched = 40

type partReader struct {
	markdown.Tree
	parts []part
	seen  map[string]int
	// isSketch leaves addresses as they are written, which will do to compare items.
	isSketch bool
}

// A place is what a node takes from the elements around it in its item.
type place struct {
	path, href          string
	isHeading, isStruck bool
	// isRead is set inside a text that is a part, and hasPrices if that has several.
	isRead, hasPrices bool
}

func partsOf(tree markdown.Tree, item *html.Node, tail ...*html.Node) []part {
	return readParts(tree, item, tail, false)
}

func sketchOf(tree markdown.Tree, item *html.Node, tail ...*html.Node) []part {
	return readParts(tree, item, tail, true)
}

func readParts(tree markdown.Tree, item *html.Node, tail []*html.Node, isSketch bool) []part {
	r := &partReader{Tree: tree, seen: map[string]int{}, isSketch: isSketch}
	r.read(item, place{path: ":scope"})
	for i, n := range tail {
		if !tree.Hides(n) {
			r.read(n, place{path: ":scope" + strings.Repeat(" + *", i) + " + " + stepOf(n)})
		}
	}
	// A name such as "original" is also given to a price that has not been cut.
	if !slices.ContainsFunc(r.parts, func(p part) bool { return p.kind == price }) {
		if i := slices.IndexFunc(r.parts, func(p part) bool { return p.kind == struckPrice && !tree.Strikes(p.node) }); i >= 0 {
			r.parts[i].kind = price
		}
	}
	return r.parts
}

func (r *partReader) add(n *html.Node, at place, k kind, attribute, value string) {
	if value == "" {
		return
	}
	path := at.path
	if k == link || k == picture {
		path += " " + kindNames[k]
	}
	r.parts = append(r.parts, part{
		node: n, kind: k, path: path, selector: at.path, occurrence: r.seen[path], attribute: attribute, value: value, href: at.href,
	})
	r.seen[path]++
}

func (r *partReader) read(n *html.Node, at place) {
	at.isHeading = at.isHeading || element.HeadingLevel(n) > 0
	at.isStruck = at.isStruck || r.Strikes(n)
	switch {
	case n.DataAtom == atom.A:
		at.href = r.address(n, "href")
		r.add(n, at, link, "", at.href)
	case n.DataAtom == atom.Img:
		attribute := pictureAttribute(n)
		r.add(n, at, picture, attribute, r.address(n, attribute))
	case n.DataAtom == atom.Button && at.path != ":scope":
		return
	case element.Has(n, "datetime"):
		r.add(n, at, date, "datetime", element.Attr(n, "datetime"))
		return
	}
	if !at.isRead && r.isOneText(n) {
		text := textOf(r.Tree, n)
		r.add(n, at, r.kindOf(n, text, at), "", text)
		// A sentence's links and times are still parts.
		at.isRead, at.hasPrices = true, hasPrices(text)
	} else if at.hasPrices && isOnePrice(n) {
		text := textOf(r.Tree, n)
		r.add(n, at, r.kindOf(n, text, at), "", text)
		at.hasPrices = false
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && !r.Hides(child) && (!r.isSketch || len(r.parts) < mostSketched) {
			below := at
			below.path += " > " + stepOf(child)
			r.read(child, below)
		}
	}
}

// isOneText reports whether an element's text is a value: it has words of its own, or it is a price that is written in pieces.
func (r *partReader) isOneText(n *html.Node) bool {
	hasWords, hasBlock := false, false
	for child := range n.ChildNodes() {
		hasWords, hasBlock = hasWords || element.HasWords(child), hasBlock || element.IsBlock(child)
	}
	if hasWords || element.HeadingLevel(n) > 0 || n.FirstChild == n.LastChild {
		return hasWords || element.HeadingLevel(n) > 0
	}
	return !hasBlock && isOnePrice(n)
}

func isOnePrice(n *html.Node) bool {
	text, isShort := element.ShortText(n, 16)
	return isShort && onePrice.MatchString(text)
}

func hasPrices(text string) bool {
	isCurrency := func(r rune) bool { return unicode.Is(unicode.Sc, r) }
	return strings.IndexFunc(text, isCurrency) < strings.LastIndexFunc(text, isCurrency)
}

var onePrice = regexp.MustCompile(`^(\pL{0,3}\p{Sc}[\d.,\s]+|[\d.,\s]+\p{Sc}\d*)$`)

// kindOf also takes a price for a struck one by the names on and around it.
func (r *partReader) kindOf(n *html.Node, text string, at place) kind {
	k := kindOf(text, at)
	for depth := strings.Count(at.path, ">"); k == price && depth > 0; depth, n = depth-1, n.Parent {
		if wasWords.HasAny(element.Words(element.Attr(n, "class"))) {
			return struckPrice
		}
	}
	return k
}

func kindOf(text string, at place) kind {
	switch {
	case at.isHeading && !onePrice.MatchString(text):
		return heading
	case len(text) > 60 || !strings.ContainsAny(text, "0123456789"):
		return words
	case hasPrices(text) && !strings.ContainsAny(text, "-–"):
		return words
	case priceText.MatchString(text) && at.isStruck:
		return struckPrice
	case priceText.MatchString(text):
		return price
	case dateText.MatchString(text):
		return date
	}
	return words
}

// pictureAttribute prefers where a lazy picture keeps its address.
func pictureAttribute(n *html.Node) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original"} {
		if strings.ContainsAny(element.Attr(n, name), "/.") && !strings.Contains(element.Attr(n, name), "{") {
			return name
		}
	}
	return "src"
}

// address returns "" for one that leads nowhere. On a page that has no URL, it may be relative.
func (r *partReader) address(n *html.Node, attribute string) string {
	written := strings.TrimSpace(element.Attr(n, attribute))
	if r.isSketch && written != "#" {
		return written
	}
	base := r.BaseOf(n)
	href, err := weburl.Resolve(base, written)
	switch {
	case written == "" || written == "#":
		return ""
	case err != nil && base == "":
		return written
	case !weburl.IsHTTP(href):
		return ""
	}
	return href
}

// textOf returns what a reader sees of an element, on one line.
func textOf(tree markdown.Tree, n *html.Node) string {
	var text strings.Builder
	var write func(*html.Node)
	write = func(n *html.Node) {
		for child := range n.ChildNodes() {
			switch {
			case child.Type == html.TextNode:
				text.WriteString(child.Data)
			case child.Type != html.ElementNode || tree.Hides(child):
			case tree.SetsApart(child) || isCents(child, text.String()):
				text.WriteByte(' ')
				write(child)
				text.WriteByte(' ')
			default:
				write(child)
			}
		}
	}
	write(n)
	return strings.Join(strings.Fields(text.String()), " ")
}

var cents = regexp.MustCompile(`^\d\d$`)

// isCents knows the 99 of 19<sup>99</sup>, which must not run on into 1999.
func isCents(n *html.Node, before string) bool {
	return before != "" && before[len(before)-1] >= '0' && before[len(before)-1] <= '9' && n.FirstChild != nil && cents.MatchString(n.FirstChild.Data)
}

// isInTail reports whether a part is in a sibling of its item.
func (p *part) isInTail() bool { return strings.HasPrefix(p.selector, ":scope +") }
