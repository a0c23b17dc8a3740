package cssmatch

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/plan"
)

// pseudoTest returns the test for a pseudo-class that the tree alone decides. They are not left to cascadia,
// which is wrong on :empty and :link and counts the siblings anew for each element.
func (m *Matcher) pseudoTest(p plan.Pseudo) test {
	switch edge, kind, _ := strings.Cut(p.Name, "-"); {
	case p.Name == "root":
		return func(element dom.ID) bool { return m.tree.Parent(element) == dom.Root }
	case p.Name == "empty":
		return func(element dom.ID) bool { return isEmpty(m.tree.Node(element)) }
	case p.Name == "link" || p.Name == "any-link":
		return func(element dom.ID) bool { return isLink(m.tree.Node(element)) }
	case edge == "nth":
		return m.positionTest(p)
	case edge == "first":
		return m.positionTest(plan.Pseudo{Name: "nth-" + kind, B: 1})
	case edge == "last":
		return m.positionTest(plan.Pseudo{Name: "nth-last-" + kind, B: 1})
	case edge == "only":
		first, last := m.pseudoTest(plan.Pseudo{Name: "first-" + kind}), m.pseudoTest(plan.Pseudo{Name: "last-" + kind})
		return func(element dom.ID) bool { return first(element) && last(element) }
	}
	dom.Stop(dom.NeedsBrowser("the selector has :" + p.Name))
	return nil
}

func isEmpty(n *html.Node) bool {
	for child := range n.ChildNodes() {
		if child.Type != html.CommentNode {
			return false
		}
	}
	return true
}

func isLink(n *html.Node) bool {
	_, _, hasHref := dom.Href(n)
	if hasHref && n.Namespace == "math" {
		dom.Stop(dom.NeedsBrowser("the document has links in MathML"))
	}
	return hasHref && (n.Data == "a" || dom.IsHTML(n, "area"))
}

// positionTest is :nth-child() and its kin. It numbers all of a parent's children when it first meets one.
func (m *Matcher) positionTest(p plan.Pseudo) test {
	const unknown, uncounted = 0, -1
	if p.Of != nil && slices.ContainsFunc(p.Of, isRelational) {
		dom.Stop(dom.NeedsBrowser("the selector has :has() within :" + p.Name + "()"))
	}
	document := &scope{Matcher: m, bound: dom.Root, anchor: dom.None}
	positions := make([]int32, m.tree.End(dom.Root))
	number := func(parent dom.ID) {
		siblings := slices.Collect(m.tree.ChildElements(parent))
		if strings.HasPrefix(p.Name, "nth-last-") {
			slices.Reverse(siblings)
		}
		counts := map[[2]string]int32{}
		for _, sibling := range siblings {
			var kind [2]string
			if n := m.tree.Node(sibling); strings.HasSuffix(p.Name, "-of-type") {
				kind = [2]string{n.Namespace, n.Data}
			}
			positions[sibling] = uncounted
			if p.Of == nil || document.matchesList(p.Of, sibling) {
				counts[kind]++
				positions[sibling] = counts[kind]
			}
		}
	}
	return func(element dom.ID) bool {
		if positions[element] == unknown {
			number(m.tree.Parent(element))
		}
		offset := int(positions[element]) - p.B
		return positions[element] != uncounted && (offset == 0 || p.A != 0 && offset%p.A == 0 && offset/p.A > 0)
	}
}

// isRelational reports whether c has a :has(), on which Playwright and a browser differ.
func isRelational(c *plan.Complex) bool {
	return slices.ContainsFunc(c.Compounds, func(c *plan.Compound) bool {
		return slices.ContainsFunc(c.Filters, func(f *plan.Filter) bool {
			return f.Name == "has" || slices.ContainsFunc(f.List, isRelational)
		})
	})
}
