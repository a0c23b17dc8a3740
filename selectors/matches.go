package selectors

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

// ErrNeedsBrowser is wrapped by the error of Matches when its answer might not be a browser's.
// The caller should then open the document in one.
var ErrNeedsBrowser = dom.ErrNeedsBrowser

// Matches yields a Match for each element that sel selects and that has the attribute, in Playwright's order.
// If attribute is empty, every element gives a Match whose Value is its text. An XPath that yields attributes,
// text nodes or a string gives those as values, whatever attribute is.
//
// An error ends the sequence. Only that of ctx can come after a Match.
func (d *Document) Matches(ctx context.Context, sel *Selector, attribute string) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) {
		results, err := d.search(ctx, sel)
		if err != nil {
			yield(Match{}, fmt.Errorf("selector %s: %w", quote(sel.source), err))
			return
		}
		reader := matchReader{tree: d.tree, attribute: attribute, lowered: dom.LowerASCII(attribute)}
		for _, result := range results {
			if err := ctx.Err(); err != nil {
				yield(Match{}, err)
				return
			}
			match, ok := reader.read(result)
			match.Base, match.Parent = d.base, result.parent
			if !strings.HasPrefix(d.encoding, "utf-") {
				match.Encoding = d.encoding
			}
			if ok && !yield(match, nil) {
				return
			}
		}
	}
}

// A matchReader turns results into Matches, as matchOf does in internal/engine/chrome/scripts/js/select_match.js.
type matchReader struct {
	tree               *dom.Tree
	attribute, lowered string
	// ownerTexts holds the text of elements whose text nodes were selected, since one can own thousands.
	ownerTexts map[*html.Node]string
}

func (r *matchReader) read(result result) (match Match, ok bool) {
	if result.text != nil {
		return Match{Value: *result.text}, true
	}
	n := r.tree.Node(result.item.Node())
	switch index := result.item.Attribute(); {
	case n.Type == html.TextNode:
		match.Value, n = n.Data, n.Parent
		match.Text = r.ownerText(n)
	case index >= 0:
		match = Match{Value: n.Attr[index].Val, Attribute: dom.AttributeName(n.Attr[index]), Text: dom.Text(n)}
	case r.attribute == "":
		match.Text = dom.Text(n)
		match.Value = match.Text
	case r.attribute == SpacedText:
		match.Value = dom.SpacedText(n)
	case r.attribute == OuterHTML:
		var markup strings.Builder
		// Only a tree that no parser made can fail to render.
		_ = html.Render(&markup, n)
		match.Value = markup.String()
	default:
		if match.Value, match.Attribute, ok = r.attributeOf(n); !ok {
			return Match{}, false
		}
		match.Text = dom.Text(n)
	}
	match.Rel, _ = dom.Attribute(n, "rel")
	if match.Attribute != "" {
		match.Cues = cuesOf(n, match.Text)
	}
	return match, true
}

func (r *matchReader) attributeOf(n *html.Node) (value, name string, ok bool) {
	if name = r.attribute; n.Namespace == "" {
		name = r.lowered
	}
	if name == "href" {
		return dom.Href(n)
	}
	value, ok = dom.Attribute(n, name)
	return value, name, ok
}

func (r *matchReader) ownerText(owner *html.Node) string {
	if owner.FirstChild == owner.LastChild {
		return dom.Text(owner)
	}
	text, known := r.ownerTexts[owner]
	if !known {
		if r.ownerTexts == nil {
			r.ownerTexts = map[*html.Node]string{}
		}
		text = dom.Text(owner)
		r.ownerTexts[owner] = text
	}
	return text
}
