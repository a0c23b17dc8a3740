package maincontent

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	chromeRoles = element.NewVocabulary("navigation banner contentinfo complementary search dialog alertdialog menu menubar toolbar tooltip")
	// Words with which authors name what surrounds the content.
	chromeWords = element.NewVocabulary(`navbar megamenu submenu breadcrumb breadcrumbs pagination pager
		footer masthead siteheader topbar toolbar sidebar tableofcontents prevnext editlink editthispage
		cookie cookies consent gdpr modal popup dialog offcanvas tooltip hovercard
		advert advertisement advertising newsletter sharedaddy related recommended recommendations upsell
		byline bio authorbox authorinfo authorbio aboutauthor minicart noprint printonly nocontent`)
	// These are as often part of some other name, so they count only on an element with little prose.
	likelyChromeWords = element.NewVocabulary(`toc nav navigation menu rail skip drawer dropdown ad ads sponsor sponsored promo
		subscribe subscription signup login share sharing social trending popular readmore meta tags feedback
		filter filters facet facets search sort cta copyright disclaimer disclosure`)
	// clickableWords are those of the two lists above that name links or controls.
	clickableWords = element.NewVocabulary(`nav navigation menu breadcrumb breadcrumbs toc tags related trending popular
		subscription login share sharing social filter filters facet facets search sort`)
	commentWords = element.NewVocabulary("comment comments commentlist disqus respond")
	// In a manual, a signature is a function's.
	signatureWords = element.NewVocabulary("signature")
	reviewWords    = element.NewVocabulary("reviews")
	// What goes with an article, and is no part of its text.
	detailWords  = element.NewVocabulary("author date time timestamp published updated posted dateline credit credits category categories rating")
	captionWords = element.NewVocabulary("caption credit")
	advertWords  = element.NewVocabulary("ad ads advert advertisement advertising sponsor sponsored")
	logoWords    = element.NewVocabulary("logo sitetitle sitename")
	calloutWords = element.NewVocabulary("note tip warning caution danger admonition callout footnote footnotes quote")
	bodyWords    = element.NewVocabulary("articlebody articlecontent articletext entrycontent postcontent postbody storybody storycontent markdown")
	// A class that starts with one of these tells of a state or a topic, and not of what the element is.
	stateWords = element.NewVocabulary("has with no is tag category")
)

func namesOf(n *html.Node) (names []string) {
	if n.DataAtom == atom.Body || n.DataAtom == atom.Html {
		return nil
	}
	for _, a := range n.Attr {
		if a.Key != "class" && a.Key != "id" && a.Key != "data-testid" {
			continue
		}
		// The id of a section often repeats its heading.
		if a.Key == "id" && startsWithItsHeading(n, a.Val) {
			continue
		}
		for name := range strings.FieldsSeq(a.Val) {
			if words := element.Words(withoutHashes(name)); len(words) > 0 && !stateWords[words[0]] && !strings.ContainsAny(name, ":[(") {
				if state := slices.IndexFunc(words, func(w string) bool { return w == "no" || w == "has" || w == "with" }); state > 0 {
					words = words[:state]
				}
				// The dash keeps the words of two names from being read as one.
				names = append(append(names, words...), "-")
			}
		}
	}
	if n.DataAtom == 0 {
		names = append(names, element.Words(n.Data)...)
	}
	return names
}

// withoutHashes drops the parts of a name that a program made up, in which any short word can turn up by chance.
func withoutHashes(name string) string {
	if !strings.ContainsAny(name, "0123456789") {
		return name
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '_' })
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool {
		return strings.ContainsAny(part[:len(part)-1], "0123456789")
	}), "-")
}

func startsWithItsHeading(n *html.Node, id string) bool {
	if element.HeadingLevel(n) > 0 || n.DataAtom == atom.Dt {
		return true
	}
	for child := range n.ChildNodes() {
		if element.HeadingLevel(child) > 0 {
			return n.DataAtom == atom.Section || strings.Join(element.Words(element.Text(child)), "") == strings.Join(element.Words(id),
				"") && !commentWords[id]
		}
	}
	return false
}
