package cssmatch

import (
	"iter"
	"slices"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/plan"
)

// A Matcher searches one tree, for one goroutine. It fails through dom.Stop.
type Matcher struct {
	tree      *dom.Tree
	watch     *dom.Watch
	compounds map[*plan.Compound][]test
	textTests map[*plan.Text]test
	// after remembers forward searches, which give the same answer in every scope.
	after answers
	texts *textIndex
}

// A test judges an element.
type test func(dom.ID) bool

// A scope is where a search takes place.
type scope struct {
	*Matcher
	// bound is the node strictly inside which every compound must match.
	bound dom.ID
	// anchor is what :scope means once bound has been widened to take it in, and None until then.
	anchor dom.ID
	before answers
	wider  *scope
	nth    map[*plan.Filter][]dom.ID
}

// New returns a Matcher for tree.
func New(tree *dom.Tree, watch *dom.Watch) *Matcher {
	return &Matcher{tree: tree, watch: watch, compounds: map[*plan.Compound][]test{}, textTests: map[*plan.Text]test{}}
}

// Query returns the elements that list selects within a node, in document order.
func (m *Matcher) Query(list []*plan.Complex, within dom.ID) []dom.ID {
	return (&scope{Matcher: m, bound: within, anchor: dom.None}).queryList(list)
}

// widen moves the bound up one level for a selector that names :scope, which lets in the scope and its siblings.
func (s *scope) widen(complex *plan.Complex) *scope {
	if !complex.Scoped || s.tree.ParentElement(s.bound) == dom.None {
		return s
	}
	if s.wider == nil {
		s.wider = &scope{Matcher: s.Matcher, bound: s.tree.Parent(s.bound), anchor: s.element()}
	}
	return s.wider
}

// element returns what :scope means.
func (s *scope) element() dom.ID {
	switch {
	case s.anchor != dom.None:
		return s.anchor
	case s.bound == dom.Root:
		return slices.Collect(s.tree.ChildElements(dom.Root))[0]
	}
	return s.bound
}

func (s *scope) queryList(list []*plan.Complex) (found []dom.ID) {
	for _, complex := range list {
		found = append(found, s.queryComplex(complex)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func (s *scope) queryComplex(complex *plan.Complex) (found []dom.ID) {
	inner := s.widen(complex)
	last := len(complex.Compounds) - 1
	compound := complex.Compounds[last]
	// With no plain CSS to search for, a filter that can list its elements does.
	source := slices.IndexFunc(compound.Filters, func(f *plan.Filter) bool {
		return compound.CSS == "*" && (f.Name == "is" || f.Name == "scope" || f.Name == "nth-match")
	})
	candidates, filters := s.tree.ElementsBelow(inner.bound), compound.Filters
	switch {
	case source >= 0:
		candidates = slices.Values(inner.queryFilter(filters[source]))
		filters = slices.Delete(slices.Clone(filters), source, source+1)
	case complex.Anchored && s.anchor == dom.None:
		candidates = s.reachable(complex.Compounds[1:], candidates)
	}
	tests := s.testsOf(compound)
	for element := range candidates {
		if inner.passesAll(tests, filters, element) && inner.matchesBefore(complex.Compounds, last, element) {
			found = append(found, element)
		}
	}
	return found
}

// reachable narrows all to the elements that compounds can lead to from the bound.
func (s *scope) reachable(compounds []*plan.Compound, all iter.Seq[dom.ID]) iter.Seq[dom.ID] {
	top := s.bound
	for _, compound := range compounds {
		switch {
		case compound.Combinator == "~" || top == dom.Root:
			return all
		case compound.Combinator != "+":
			return s.tree.ElementsBelow(top)
		}
		if top = s.tree.NextElement(top); top == dom.None {
			return slices.Values([]dom.ID(nil))
		}
	}
	return slices.Values([]dom.ID{top})
}

func (s *scope) queryFilter(filter *plan.Filter) []dom.ID {
	switch filter.Name {
	case "scope":
		return []dom.ID{s.element()}
	case "is":
		return s.queryList(filter.List)
	}
	found, known := s.nth[filter]
	if !known {
		if all := s.queryList(filter.List); filter.Index <= len(all) {
			found = []dom.ID{all[filter.Index-1]}
		}
		if s.nth == nil {
			s.nth = map[*plan.Filter][]dom.ID{}
		}
		s.nth[filter] = found
	}
	return found
}

func (s *scope) passesAll(tests []test, filters []*plan.Filter, element dom.ID) bool {
	s.watch.Tick()
	return !slices.ContainsFunc(tests, func(t test) bool { return !t(element) }) &&
		!slices.ContainsFunc(filters, func(f *plan.Filter) bool { return !s.passesFilter(f, element) })
}

func (s *scope) matches(compound *plan.Compound, element dom.ID) bool {
	return element != s.bound && s.passesAll(s.testsOf(compound), compound.Filters, element)
}

func (s *scope) passesFilter(filter *plan.Filter, element dom.ID) bool {
	switch filter.Name {
	case "text", "has-text":
		return s.passesText(filter.Text, filter.Name == "text", element)
	case "has":
		return slices.ContainsFunc(filter.List, func(c *plan.Complex) bool { return s.has(c, element) })
	case "is", "not":
		return s.matchesList(filter.List, element) == (filter.Name == "is")
	}
	return slices.Contains(s.queryFilter(filter), element)
}

func (s *scope) matchesList(list []*plan.Complex, element dom.ID) bool {
	return slices.ContainsFunc(list, func(complex *plan.Complex) bool {
		inner, last := s.widen(complex), len(complex.Compounds)-1
		return inner.matches(complex.Compounds[last], element) && inner.matchesBefore(complex.Compounds, last, element)
	})
}

func (s *scope) has(complex *plan.Complex, element dom.ID) bool {
	inner := &scope{Matcher: s.Matcher, bound: element, anchor: s.anchor}
	// Going forward spares a search of the parent's whole tree for each element.
	switch {
	case complex.Local && !complex.Anchored:
		return inner.matchesAfter(complex.Compounds, element)
	case complex.Local && s.anchor == dom.None && s.tree.ParentElement(element) != dom.None:
		return inner.matchesAfter(complex.Compounds[1:], element)
	}
	return len(inner.queryComplex(complex)) > 0
}
