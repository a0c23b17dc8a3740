package maincontent

import (
	"slices"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// removeFrame is for pages that name their parts in place of using <main> and <footer>. If the page's own top level has a
// "content" and then a "footer", that footer goes however short the content is, and so do the header and the menus above.
func removeFrame(root *box) {
	top := root
	for {
		all := slices.IndexFunc(top.children, func(b *box) bool { return b.text == top.text })
		if all < 0 {
			break
		}
		top = top.children[all]
	}
	content := slices.IndexFunc(top.children, func(b *box) bool { return b.text > 0 && b.isCalled("content") })
	if content < 0 || !slices.ContainsFunc(top.children[content:], func(b *box) bool { return b.isCalled("footer") }) {
		return
	}
	place := top.children[content].place
	top.prune(func(b *box) bool {
		if b.parent != top || b.prose > passageLength {
			return false
		}
		return b.place > place && b.isCalled("footer") || b.place < place && (b.isCalled("header") || b.linked > b.text/2)
	})
	root.measure(false)
}

func (b *box) isCalled(name string) bool {
	return element.Attr(b.node, "id") == name || element.Attr(b.node, "class") == name
}
