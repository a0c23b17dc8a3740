package xpatheval

import (
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/xpath1"
)

// walk visits the items on an axis, nearest first, until visit returns false.
func (e *Evaluator) walk(axis string, from Item, visit func(Item) bool) {
	tree, id := e.tree, from.Node()
	if (axis == "self" || axis == "ancestor-or-self" || axis == "descendant-or-self") && !visit(from) {
		return
	}
	// An attribute's parent is its element, and it has no children and no siblings.
	parent, end, next, previous := id, id+1, dom.None, dom.None
	if !from.isAttribute() {
		parent, end, next, previous = tree.Parent(id), tree.End(id), tree.Next(id), tree.Previous(id)
	}
	// along visits first and the nodes that step leads to, while they are before limit.
	along := func(first, limit dom.ID, step func(dom.ID) dom.ID) {
		for n := first; n != dom.None && n < limit && visit(NodeItem(n)); {
			n = step(n)
		}
	}
	forward := func(n dom.ID) dom.ID { return n + 1 }
	switch size := tree.End(dom.Root); axis {
	case "child":
		along(id+1, end, tree.End)
	case "descendant", "descendant-or-self":
		along(id+1, end, forward)
	case "parent":
		along(parent, size, func(dom.ID) dom.ID { return dom.None })
	case "ancestor", "ancestor-or-self":
		along(parent, size, tree.Parent)
	case "following-sibling":
		along(next, size, tree.Next)
	case "preceding-sibling":
		along(previous, size, tree.Previous)
	case "following":
		along(end, size, forward)
	case "preceding":
		for n := id - 1; n > dom.Root; n-- {
			if isAncestor := tree.End(n) > id; !isAncestor && !visit(NodeItem(n)) {
				return
			}
		}
	case "attribute":
		if !from.isAttribute() && tree.IsElement(id) {
			walkAttributes(tree.Node(id), from, visit)
		}
	}
}

func walkAttributes(n *html.Node, element Item, visit func(Item) bool) {
	for i, a := range n.Attr {
		declaresNamespace := a.Namespace == "xmlns" || n.Namespace != "" && a.Key == "xmlns"
		if !declaresNamespace && !visit(element+Item(i+1)) {
			return
		}
	}
}

// passes applies a step's node test. A name ignores case on HTML, and matches no SVG or MathML element.
func (e *Evaluator) passes(step *xpath1.Step, item Item) bool {
	e.watch.Tick()
	if step.Test == "node()" {
		return true
	}
	n := e.tree.Node(item.Node())
	switch {
	case item.isAttribute():
		a, name := n.Attr[item.Attribute()], step.Test
		if n.Namespace == "" {
			name = step.LowerTest
		}
		return step.Axis == "attribute" && (name == "*" || a.Namespace == "" && a.Key == name && name != "xmlns")
	case n.Type == html.ElementNode:
		return step.Test == "*" || dom.IsHTML(n, step.LowerTest)
	case n.Type == html.TextNode:
		return step.Test == "text()"
	default:
		return n.Type == html.CommentNode && step.Test == "comment()"
	}
}
