package selectors

import (
	"context"
	"fmt"

	"golang.org/x/net/html"
)

// Elements returns the elements of Root's tree that sel selects, in Playwright's order. It fails as Matches does.
func (d *Document) Elements(ctx context.Context, sel *Selector) ([]*html.Node, error) {
	results, err := d.search(ctx, sel)
	if err != nil {
		return nil, fmt.Errorf("selector %s: %w", quote(sel.source), err)
	}
	var elements []*html.Node
	for _, r := range results {
		if r.text == nil && r.item.Attribute() < 0 && d.tree.IsElement(r.item.Node()) {
			elements = append(elements, d.tree.Node(r.item.Node()))
		}
	}
	return elements, nil
}

// ShadowContent returns a node that holds the content of a <template shadowrootmode> in Root's tree,
// and nil for any other node. It is shared and must not be changed.
func (d *Document) ShadowContent(template *html.Node) *html.Node {
	if d.shadows == nil {
		return nil
	}
	return d.shadows.content[template]
}

// shadowRoots is held by a pointer, so that a Document stays comparable.
type shadowRoots struct{ content map[*html.Node]*html.Node }

func (d *Document) keepShadow(template *html.Node) {
	if d.shadows == nil {
		d.shadows = &shadowRoots{map[*html.Node]*html.Node{}}
	}
	d.shadows.content[template] = &html.Node{Type: html.DocumentNode, FirstChild: template.FirstChild, LastChild: template.LastChild}
}
