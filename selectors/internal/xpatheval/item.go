package xpatheval

import (
	"slices"
	"strings"

	"github.com/antchfx/htmlquery"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

// An Item is a node or one of an element's attributes. Items sort in document order.
type Item int64

// NodeItem returns the Item for a node.
func NodeItem(id dom.ID) Item { return Item(id) << 32 }

// Node returns the node, or the element that has the attribute.
func (i Item) Node() dom.ID { return dom.ID(i >> 32) }

// Attribute returns the attribute's index among its element's, or -1 for a node.
func (i Item) Attribute() int { return int(uint32(i)) - 1 }

func (i Item) isAttribute() bool { return i.Attribute() >= 0 }

var namespaceURIs = map[string]string{
	"svg":   "http://www.w3.org/2000/svg",
	"math":  "http://www.w3.org/1998/Math/MathML",
	"xlink": "http://www.w3.org/1999/xlink",
	"xml":   "http://www.w3.org/XML/1998/namespace",
}

// names returns what name(), local-name() and namespace-uri() give.
func (e *Evaluator) names(item Item) (name, local, uri string) {
	switch n := e.tree.Node(item.Node()); {
	case item.isAttribute():
		a := n.Attr[item.Attribute()]
		return dom.AttributeName(a), a.Key, namespaceURIs[a.Namespace]
	case n.Type != html.ElementNode:
		return "", "", ""
	case n.Namespace == "":
		return n.Data, n.Data, "http://www.w3.org/1999/xhtml"
	default:
		return n.Data, n.Data, namespaceURIs[n.Namespace]
	}
}

func (e *Evaluator) stringValue(item Item) string {
	switch n := e.tree.Node(item.Node()); {
	case item.isAttribute():
		return n.Attr[item.Attribute()].Val
	case n.Type == html.CommentNode:
		return n.Data
	default:
		return htmlquery.InnerText(n)
	}
}

// formattingElements are those whose attributes x/net/html sorts by name.
var formattingElements = strings.Fields("a b big code em font i nobr s small strike strong tt u")

// requireOrder stops the search if the order of items rests on an order of attributes that the parser has lost.
func (e *Evaluator) requireOrder(items []Item) {
	for i := 1; i < len(items); i++ {
		a, b := items[i-1], items[i]
		if a.isAttribute() && a.Node() == b.Node() && slices.Contains(formattingElements, e.tree.Node(a.Node()).Data) {
			dom.Stop(dom.NeedsBrowser("the answer depends on the order of an element's attributes"))
		}
	}
}
