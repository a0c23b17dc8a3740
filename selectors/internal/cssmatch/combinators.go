package cssmatch

import (
	"iter"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/plan"
)

type question struct {
	compound *plan.Compound
	element  dom.ID
}

type answers map[question]bool

// matchesBefore reports whether the compounds before index match, given that element matches the one at index.
func (s *scope) matchesBefore(compounds []*plan.Compound, index int, element dom.ID) bool {
	if index == 0 {
		return true
	}
	combinator := compounds[index].Combinator
	step := func(from dom.ID) dom.ID {
		switch {
		case from == s.bound:
			return dom.None
		case combinator == ">" || combinator == " ":
			return s.tree.ParentElement(from)
		}
		return s.tree.PreviousElement(from)
	}
	fits := func(other dom.ID) bool {
		return s.matches(compounds[index-1], other) && s.matchesBefore(compounds, index-1, other)
	}
	start := step(element)
	if combinator == ">" || combinator == "+" {
		return start != dom.None && fits(start)
	}
	return s.before.anyAlong(compounds[index], start, step, fits)
}

// matchesAfter reports whether compounds match, going forward from element.
func (s *scope) matchesAfter(compounds []*plan.Compound, element dom.ID) bool {
	if len(compounds) == 0 {
		return true
	}
	compound := compounds[0]
	fits := func(other dom.ID) bool { return s.matches(compound, other) && s.matchesAfter(compounds[1:], other) }
	switch next := s.tree.NextElement(element); compound.Combinator {
	case "+":
		return next != dom.None && fits(next)
	case "~":
		return s.after.anyAlong(compound, next, s.tree.NextElement, fits)
	case ">":
		return anyOf(s.tree.ChildElements(element), fits)
	}
	nowhere := func(dom.ID) dom.ID { return dom.None }
	return s.after.anyAlong(compound, element, nowhere, func(top dom.ID) bool { return anyOf(s.tree.ElementsBelow(top), fits) })
}

func anyOf(elements iter.Seq[dom.ID], fits test) bool {
	for element := range elements {
		if fits(element) {
			return true
		}
	}
	return false
}

// anyAlong reports whether start or an element that step leads to fits. Remembering keeps long walks linear.
func (a *answers) anyAlong(compound *plan.Compound, start dom.ID, step func(dom.ID) dom.ID, fits test) (found bool) {
	if *a == nil {
		*a = answers{}
	}
	stop := start
	for ; stop != dom.None; stop = step(stop) {
		var known bool
		if found, known = (*a)[question{compound, stop}]; known {
			break
		}
		if found = fits(stop); found {
			(*a)[question{compound, stop}] = true
			break
		}
	}
	for element := start; element != stop; element = step(element) {
		(*a)[question{compound, element}] = found
	}
	return found
}
