package cssmatch

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/plan"
)

// A textIndex is all the text that text selectors see, so that an element's is a slice of it.
type textIndex struct {
	all string
	// starts holds where each node's text starts, and lastly the length of all.
	starts []int
	// skipped marks the nodes that text selectors pass over.
	skipped []bool
}

func newTextIndex(tree *dom.Tree) *textIndex {
	size := tree.End(dom.Root)
	index := &textIndex{starts: make([]int, size+1), skipped: make([]bool, size)}
	var all strings.Builder
	for id := dom.Root + 1; id < size; id++ {
		n := tree.Node(id)
		index.starts[id] = all.Len()
		index.skipped[id] = index.skipped[tree.Parent(id)] ||
			dom.IsHTML(n, "head") || dom.IsHTML(n, "script") || dom.IsHTML(n, "noscript") || dom.IsHTML(n, "style")
		if !index.skipped[id] {
			all.WriteString(textOfLeaf(n))
		}
	}
	index.all, index.starts[size] = all.String(), all.Len()
	return index
}

// textOfLeaf returns a text node's text, or the label of an input that is drawn as a button.
func textOfLeaf(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	if !dom.IsHTML(n, "input") {
		return ""
	}
	if kind, _ := dom.Attribute(n, "type"); !slices.Contains([]string{"submit", "button", "reset"}, dom.LowerASCII(kind)) {
		return ""
	}
	label, _ := dom.Attribute(n, "value")
	return label
}

// ByText returns the elements that text= selects at or below a node, in document order.
func (m *Matcher) ByText(text *plan.Text, within dom.ID) (found []dom.ID) {
	for id := within; id < m.tree.End(within); id++ {
		if m.watch.Tick(); m.tree.IsElement(id) && m.passesText(text, true, id) {
			found = append(found, id)
		}
	}
	return found
}

// passesText reports whether element has the text. With smallest, none of its children may have it too.
func (m *Matcher) passesText(text *plan.Text, smallest bool, element dom.ID) bool {
	if m.texts == nil {
		m.texts = newTextIndex(m.tree)
	}
	if m.texts.skipped[element] {
		return false
	}
	if text.Mode == plan.Equals {
		own := ownTexts(m.tree.Node(element))
		return len(own) == 0 && text.Value == "" ||
			slices.ContainsFunc(own, func(part string) bool { return dom.Normalize(part) == text.Value })
	}
	has := m.textTest(text)
	return has(element) && (!smallest || !anyOf(m.tree.ChildElements(element), has))
}

// ownTexts returns the stretches of an element's own text, between its child elements.
func ownTexts(n *html.Node) []string {
	texts := []string{textOfLeaf(n)}
	for child := range n.ChildNodes() {
		switch child.Type {
		case html.TextNode:
			texts[len(texts)-1] += child.Data
		case html.ElementNode:
			texts = append(texts, "")
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}

// textTest returns the test of an element's whole text. It judges each element once.
func (m *Matcher) textTest(text *plan.Text) test {
	if known := m.textTests[text]; known != nil {
		return known
	}
	var matches func(string) bool
	if text.Mode == plan.Regexp {
		matches = compileRegexp(text.Value, text.Flags)
	} else {
		// Unlike strings.ToLower, this agrees with JavaScript on İ and a final Σ.
		lower := cases.Lower(language.Und)
		wanted := lower.String(text.Value)
		matches = func(full string) bool { return strings.Contains(lower.String(dom.Normalize(full)), wanted) }
	}
	verdicts := make([]struct{ known, has bool }, m.tree.End(dom.Root))
	m.textTests[text] = func(element dom.ID) bool {
		verdict := &verdicts[element]
		if !verdict.known {
			m.watch.Tick()
			verdict.known, verdict.has = true, matches(m.texts.all[m.texts.starts[element]:m.texts.starts[m.tree.End(element)]])
		}
		return verdict.has
	}
	return m.textTests[text]
}
