package listing

import (
	"regexp"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const (
	// articleShare is how much prose makes a page an article, whose lists are asides unless they are plainly its goods or figures.
	articleShare = 0.4
	// shortestArticle is how much will do, in bytes, for a page that calls itself one.
	shortestArticle = 1200
)

var articleType = regexp.MustCompile(`(schema\.org/|"@type"\s*:\s*\[?\s*")(\w*Article|BlogPosting)\b`)

// declaresArticle passes over og:type, which many sites give to their lists too.
func declaresArticle(root *html.Node) bool {
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode:
		case n.DataAtom == atom.Meta && element.Attr(n, "property") == "article:published_time",
			n.DataAtom == atom.Script && element.Attr(n, "type") == "application/ld+json" && articleType.MatchString(element.Text(n)),
			element.Has(n, "itemtype") && articleType.MatchString(element.Attr(n, "itemtype")):
			return true
		}
	}
	return false
}

// isAside reports whether a group stands in or beside an article.
func (f *finder) isAside(g *group, p profile, isTable bool) bool {
	share, around := f.shareOf(g), f.page.prose-g.prose
	isDeclared := f.isArticle && around > min(shortestArticle, f.page.text/5)
	switch {
	case !isDeclared && around <= articleShare*f.page.text:
		return false
	case isTable:
		return share <= leastShare
	case isDeclared && (around > shortestArticle || !g.followsHeading) || len(g.items) < 5 || p.linked <= 0.7:
		return true
	}
	// A shop puts its essay for search engines below its goods.
	return p.priced <= 0.5 && (p.pictured <= 0.7 || share <= leastShare) && (!g.followsHeading || p.titled <= 0.7 || p.isBare(g))
}

// isSections reports whether a group is the paragraphs or the sections of one text. Teasers lead elsewhere, and posts have their dates.
func (f *finder) isSections(g *group, p profile) bool {
	share, size := f.shareOf(g), g.size()
	switch {
	case g.items[0].DataAtom == atom.P && size > shortestParagraph && p.columns <= 3:
		return true
	case p.linked < 0.5 && p.priced < 0.5 && p.columns <= 2:
		return size > shortestParagraph || share < 0.5 || f.isArticle
	case p.titled > 0.6 && p.alike >= 0.5 || p.dated > 0.7 && p.alike > 0.6:
		return false
	}
	isProse := g.prose > g.text/2
	return size > 2*longestCard && (p.priced < 0.5 || f.isArticle) || isProse && p.priced < 0.5 && (p.alike < 0.55 || f.isArticle)
}
