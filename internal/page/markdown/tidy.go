package markdown

import (
	"context"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// tidy removes the controls that sit among the content, and gives code, formulas and tables their own elements.
func tidy(ctx context.Context, parent *html.Node, inCode bool) {
	var next *html.Node
	for n := parent.FirstChild; n != nil && ctx.Err() == nil; n = next {
		joinScripts(n)
		next = n.NextSibling
		if n.Type == html.TextNode {
			if !inCode {
				findFormulas(n)
			}
			continue
		}
		nameTableParts(n)
		spellLetters(n)
		switch words := element.Words(element.Attr(n, "class")); {
		case isControl(n, words) || element.Has(n, fallbackMark) && repeatsNeighbour(n):
			parent.RemoveChild(n)
		case n.DataAtom == atom.Math:
		case n.DataAtom == atom.Table && isSourceView(n):
			tidySourceView(n)
		case isCodeBlock(n):
			tidyCode(n)
		default:
			tidy(ctx, n, inCode || isCode(n))
		}
	}
}

func isCode(n *html.Node) bool {
	return n.DataAtom == atom.Code || n.DataAtom == atom.Kbd || n.DataAtom == atom.Samp || n.DataAtom == atom.Tt
}

// joinScripts makes one of the pieces into which an editor cuts an exponent, as in <sup>-</sup><sup>3</sup>.
func joinScripts(n *html.Node) {
	for (n.DataAtom == atom.Sup || n.DataAtom == atom.Sub) && n.NextSibling != nil && n.NextSibling.DataAtom == n.DataAtom {
		piece := n.NextSibling
		if element.Find(piece, atom.A) != nil || element.Has(piece, "id") {
			return
		}
		element.Remove(piece)
		element.Rename(piece, atom.Span)
		n.AppendChild(piece)
	}
}
