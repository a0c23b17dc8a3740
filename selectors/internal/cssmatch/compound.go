package cssmatch

import (
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/plan"
)

// caselessAttributes are those whose values selectors compare in any case, by the HTML standard.
var caselessAttributes = strings.Fields(`accept accept-charset align alink axis bgcolor charset checked clear codetype
	color compact declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link media
	method multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling selected shape target text
	type valign valuetype vlink`)

// testsOf returns the tests for a compound's plain CSS.
func (m *Matcher) testsOf(compound *plan.Compound) []test {
	tests, known := m.compounds[compound]
	if known {
		return tests
	}
	if compound.Tag != "" {
		tag := compile(plan.Escape(compound.Tag))
		tests = append(tests, func(element dom.ID) bool { return tag.Match(view(m.tree.Node(element), "")) })
	}
	for _, attribute := range compound.Attributes {
		tests = append(tests, m.attributeTest(attribute))
	}
	for _, pseudo := range compound.Pseudos {
		tests = append(tests, m.pseudoTest(pseudo))
	}
	m.compounds[compound] = tests
	return tests
}

func (m *Matcher) attributeTest(a plan.Attribute) test {
	if a.Operator != "" && a.Operator != "=" && a.Operator != "|=" {
		// cascadia matches everything on an empty value, and nothing on an attribute of spaces.
		if a.Value == "" {
			return func(dom.ID) bool { return false }
		}
		if a.Operator != "~=" && strings.TrimSpace(a.Value) == "" {
			dom.Stop(dom.NeedsBrowser("the selector looks for white space in an attribute"))
		}
	}
	caseless := a.IgnoreCase || a.Shorthand && m.tree.Quirks
	caselessOnHTML := slices.Contains(caselessAttributes, a.Name)
	// cascadia's own "i" folds all of Unicode, and CSS only ASCII.
	a.IgnoreCase = false
	exact := compile(a.CSS())
	a.Value = dom.LowerASCII(a.Value)
	lowered := compile(a.CSS())
	return func(element dom.ID) bool {
		n := m.tree.Node(element)
		if caseless || caselessOnHTML && n.Namespace == "" {
			return lowered.Match(view(n, a.Name))
		}
		return exact.Match(view(n, ""))
	}
}

func compile(css string) cascadia.Sel {
	compiled, err := cascadia.Parse(css)
	if err != nil {
		dom.Stop(dom.NeedsBrowser(err.Error()))
	}
	return compiled
}

// view returns n as cascadia must see it to give a browser's answer: names in lower case, no attributes in a
// namespace, and the value of the attribute named by caseless in lower case.
func view(n *html.Node, caseless string) *html.Node {
	if n.Namespace == "" && (caseless == "" || !slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == caseless })) {
		return n
	}
	shown := &html.Node{Type: html.ElementNode, Data: dom.LowerASCII(n.Data)}
	for _, a := range n.Attr {
		if a.Key = dom.LowerASCII(a.Key); a.Key == caseless {
			a.Val = dom.LowerASCII(a.Val)
		}
		if a.Namespace == "" {
			shown.Attr = append(shown.Attr, a)
		}
	}
	return shown
}
