package listing

import (
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

var (
	chromeElements = element.NewVocabulary("nav footer aside dialog header")
	chromeRoles    = element.NewVocabulary("navigation banner contentinfo complementary dialog menu menubar tablist search")
	// Names may be those of a whole layout, so they count only on an element that lacks the page's heading.
	chromeWords = element.NewVocabulary(`nav navbar navigation menu megamenu submenu dropdown footer sidebar breadcrumb breadcrumbs pagination pager
		facet facets filter filters refinement refinements cookie consent modal social share toc`)
	sideWords = element.NewVocabulary("related recommended recommendations carousel slider swiper slick faq faqs accordion testimonials popular trending")
)

// doubtOf returns a factor for the lists in an element.
func doubtOf(n *html.Node) float64 {
	words := element.Words(element.Attr(n, "class") + " " + element.Attr(n, "id"))
	switch {
	case chromeElements[n.Data] || chromeRoles[element.Attr(n, "role")] || element.Has(n, markdown.OverlayMark):
		return 0.05
	case chromeWords.HasAny(words):
		return 0.2
	case sideWords.HasAny(words):
		return 0.4
	}
	return 1
}
