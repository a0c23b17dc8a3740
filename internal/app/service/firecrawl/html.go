package firecrawl

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/crawl"
	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/maincontent"
	"github.com/yoink-browser/yoink/selectors"
)

var unseenElements = []atom.Atom{atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Link, atom.Meta}

// cleanHTML returns the parts of the page that the options choose, with no scripts or styles, and with absolute links.
func (r *reader) cleanHTML(ctx context.Context, page *crawl.Page) (string, error) {
	markup, err := page.HTML(ctx)
	if err != nil {
		return "", err
	}
	cleaned, err := r.clean(ctx, markup, page.URL())
	if err != nil {
		return "", fmt.Errorf("the format html: %w (%w)", err, crawl.ErrNoRetry)
	}
	return cleaned, nil
}

func (r *reader) clean(ctx context.Context, markup, url string) (string, error) {
	doc, err := selectors.ParseHTML(strings.NewReader(markup), url, "text/html; charset=utf-8")
	if err != nil {
		return "", err
	}
	included, includeErr := elements(ctx, doc, r.include)
	excluded, excludeErr := elements(ctx, doc, r.exclude)
	if err := cmp.Or(includeErr, excludeErr); err != nil {
		return "", err
	}
	// The document is ours alone, so its tree may be changed.
	base, parts := url, []*html.Node{}
	for _, n := range slices.Collect(doc.Root().Descendants()) {
		if n.DataAtom == atom.Base && base == url {
			base = cmp.Or(resolved(url, element.Attr(n, "href")), url)
		}
		for i, attribute := range n.Attr {
			if attribute.Key == "href" || attribute.Key == "src" {
				n.Attr[i].Val = resolved(base, attribute.Val)
			}
		}
		if n.Type == html.CommentNode || excluded[n] || slices.Contains(unseenElements, n.DataAtom) {
			n.Parent.RemoveChild(n)
		}
	}
	switch {
	case r.include != nil:
		parts = outermost(doc.Root(), included)
	case r.mainOnly:
		parts = append(parts, maincontent.Find(doc.Root(), maincontent.Hints{}))
	default:
		parts = append(parts, doc.Root())
	}
	var out strings.Builder
	for _, part := range parts {
		if err := html.Render(&out, part); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

func elements(ctx context.Context, doc *selectors.Document, selector *selectors.Selector) (map[*html.Node]bool, error) {
	if selector == nil {
		return nil, nil
	}
	nodes, err := doc.Elements(ctx, selector)
	set := map[*html.Node]bool{}
	for _, n := range nodes {
		set[n] = true
	}
	return set, err
}

func outermost(n *html.Node, chosen map[*html.Node]bool) (found []*html.Node) {
	if chosen[n] {
		return []*html.Node{n}
	}
	for child := range n.ChildNodes() {
		found = append(found, outermost(child, chosen)...)
	}
	return found
}
