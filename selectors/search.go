package selectors

import (
	"context"
	"slices"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/cssmatch"
	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/plan"
	"github.com/yoink-browser/yoink/selectors/internal/xpatheval"
)

// A result is an element, a text node or an attribute, or else the string that an XPath yielded.
type result struct {
	item xpatheval.Item
	text *string
	// parent is Match.Parent.
	parent int
}

// A searcher runs >> chains on one document, as internal/engine/chrome/scripts/js/select.js does on a live one.
type searcher struct {
	tree  *dom.Tree
	css   *cssmatch.Matcher
	xpath *xpatheval.Evaluator
}

func (d *Document) search(ctx context.Context, sel *Selector) (results []result, err error) {
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case sel.NeedsStyles():
		return nil, dom.NeedsBrowser("visibility depends on styles")
	case d.unseen != "":
		return nil, dom.NeedsBrowser("the document has " + d.unseen)
	}
	watch := dom.NewWatch(ctx)
	s := searcher{tree: d.tree, css: cssmatch.New(d.tree, watch), xpath: xpatheval.New(d.tree, watch)}
	err = dom.Catch(func() { results = s.run(sel.plan) })
	return results, err
}

func (s *searcher) run(p *plan.Plan) (results []result) {
	if p.Parents == nil {
		return s.chain(p.Steps, dom.Root)
	}
	for i, parent := range s.run(p.Parents) {
		var found []result
		if len(p.Steps) == 0 {
			found = []result{parent}
		} else if parent.text == nil && parent.item.Attribute() < 0 && s.tree.IsElement(parent.item.Node()) {
			found = s.chain(p.Steps, parent.item.Node())
		}
		for _, r := range found {
			r.parent = i
			results = append(results, r)
		}
	}
	return results
}

func (s *searcher) chain(steps []*plan.Step, root dom.ID) []result {
	start := result{item: xpatheval.NodeItem(root)}
	results := []result{start}
	for _, step := range steps {
		if step.Kind == plan.NthStep {
			results = nth(results, step.Index)
			continue
		}
		results = s.stepFromEach(step, slices.DeleteFunc(results, func(r result) bool {
			return r != start && (r.item.Attribute() >= 0 || !s.tree.IsElement(r.item.Node()))
		}))
	}
	return slices.DeleteFunc(results, func(r result) bool { return r == result{item: xpatheval.NodeItem(dom.Root)} })
}

func nth(results []result, index int) []result {
	if index < 0 {
		index += len(results)
	}
	if index < 0 || index >= len(results) {
		return nil
	}
	return results[index : index+1]
}

// stepFromEach joins what step gives from each scope. A result stays where it first came, and nothing is sorted.
func (s *searcher) stepFromEach(step *plan.Step, scopes []result) (results []result) {
	if len(scopes) == 1 {
		return s.step(step, scopes[0].item.Node())
	}
	seen := make(map[result]bool, len(scopes))
	for _, scope := range scopes {
		for _, r := range s.step(step, scope.item.Node()) {
			if !seen[r] {
				seen[r] = true
				results = append(results, r)
			}
		}
	}
	return results
}

func (s *searcher) step(step *plan.Step, scope dom.ID) []result {
	var elements []dom.ID
	switch step.Kind {
	case plan.XPathStep:
		return s.evaluate(step, scope)
	case plan.CSSStep:
		elements = s.css.Query(step.List, scope)
	case plan.TextStep:
		elements = s.css.ByText(step.Text, scope)
	case plan.HasStep:
		if len(s.chain(step.Steps, scope)) > 0 {
			elements = []dom.ID{scope}
		}
	}
	results := make([]result, len(elements))
	for i, element := range elements {
		results[i].item = xpatheval.NodeItem(element)
	}
	return results
}

func (s *searcher) evaluate(step *plan.Step, scope dom.ID) []result {
	expr := step.Expr
	if scope != dom.Root {
		expr = step.ScopedExpr
	}
	if step.String {
		text := s.xpath.String(expr, scope)
		return []result{{text: &text}}
	}
	items := s.xpath.Items(expr, scope)
	results := make([]result, 0, len(items))
	for _, item := range items {
		if s.tree.IsElement(item.Node()) || s.tree.Node(item.Node()).Type == html.TextNode {
			results = append(results, result{item: item})
		}
	}
	return results
}
