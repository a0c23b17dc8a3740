package xpatheval

import (
	"math"
	"slices"
	"strconv"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/xpath1"
)

// An Evaluator runs expressions on one tree, for one goroutine. It fails through dom.Stop.
type Evaluator struct {
	tree     *dom.Tree
	watch    *dom.Watch
	formulas map[*xpath1.Expr]*formula
	absolute map[*xpath1.Expr][]Item
	ids      map[string]Item
	// walkedBy holds, for each node, the number of the last walk that passed it.
	walkedBy []int
	walks    int
}

// focus is XPath's context: an item, and its place among those that a predicate is judging.
type focus struct {
	item           Item
	position, size int
}

// New returns an Evaluator for tree.
func New(tree *dom.Tree, watch *dom.Watch) *Evaluator {
	return &Evaluator{tree: tree, watch: watch, formulas: map[*xpath1.Expr]*formula{}, absolute: map[*xpath1.Expr][]Item{}}
}

// Items returns what an expression of type Nodes yields from a node, in document order. Do not change the result.
func (e *Evaluator) Items(expr *xpath1.Expr, from dom.ID) []Item {
	items := e.items(expr, focus{NodeItem(from), 1, 1})
	e.requireOrder(items)
	return items
}

func (e *Evaluator) items(expr *xpath1.Expr, at focus) []Item {
	switch {
	case expr.Kind == xpath1.Operator:
		return inOrder(slices.Concat(e.items(expr.Args[0], at), e.items(expr.Args[1], at)))
	case expr.Kind == xpath1.Call:
		return e.byID(expr.Args[0], at)
	case expr.Kind == xpath1.Filter:
		return e.filter(slices.Clone(e.items(expr.Args[0], at)), expr.Predicates)
	case len(expr.Args) > 0:
		return e.follow(e.items(expr.Args[0], at), expr.Steps)
	case !expr.Absolute:
		return e.follow([]Item{at.item}, expr.Steps)
	}
	items, known := e.absolute[expr]
	if !known {
		items = e.follow([]Item{NodeItem(dom.Root)}, expr.Steps)
		e.absolute[expr] = items
	}
	return items
}

// exists reports whether expr yields anything. A single step stops at its first find.
func (e *Evaluator) exists(expr *xpath1.Expr, at focus) bool {
	if len(expr.Steps) != 1 || expr.Absolute || len(expr.Args) > 0 || slices.ContainsFunc(expr.Steps[0].Predicates, isPositional) {
		return len(e.items(expr, at)) > 0
	}
	return len(e.gather(nil, &expr.Steps[0], at.item, expr.Steps[0].Predicates, 1)) > 0
}

func inOrder(items []Item) []Item {
	slices.Sort(items)
	return slices.Compact(items)
}

func (e *Evaluator) follow(items []Item, steps []xpath1.Step) []Item {
	for i := 0; i < len(steps) && len(items) > 0; i++ {
		step := steps[i]
		if isDoubleSlash(step) && i+1 < len(steps) && steps[i+1].Axis == "child" &&
			!slices.ContainsFunc(steps[i+1].Predicates, isPositional) {
			i++
			step = steps[i]
			step.Axis = "descendant"
		}
		if first := slices.IndexFunc(step.Predicates, isPositional); first >= 0 {
			items = e.stepEach(items, &step, first)
		} else {
			items = e.filter(e.stepAll(items, &step), step.Predicates)
		}
	}
	return items
}

func isDoubleSlash(step xpath1.Step) bool {
	return step.Axis == "descendant-or-self" && step.Test == "node()" && len(step.Predicates) == 0
}

// stepAll applies a step's axis and test to all of from. It walks no node twice: where one walk meets an
// earlier one, the rest of the way is the same.
func (e *Evaluator) stepAll(from []Item, step *xpath1.Step) []Item {
	if step.Axis == "preceding" {
		from = from[len(from)-1:] // all that precedes any item precedes the last
	}
	if e.walks++; e.walkedBy == nil {
		e.walkedBy = make([]int, e.tree.End(dom.Root))
	}
	var found []Item
	for _, start := range from {
		e.walk(step.Axis, start, func(item Item) bool {
			if !item.isAttribute() {
				if e.walkedBy[item.Node()] == e.walks {
					return false
				}
				e.walkedBy[item.Node()] = e.walks
			}
			if e.passes(step, item) {
				found = append(found, item)
			}
			return true
		})
	}
	return inOrder(found)
}

// stepEach applies a step to each of from in turn, since its predicates from index first on count positions.
func (e *Evaluator) stepEach(from []Item, step *xpath1.Step, first int) []Item {
	limit := math.MaxInt
	if position, err := strconv.Atoi(step.Predicates[first].Text); err == nil {
		limit = position
	}
	var found, own []Item
	compactAt := int(e.tree.End(dom.Root))
	for _, start := range from {
		own = e.gather(own[:0], step, start, step.Predicates[:first], limit)
		// The walks may overlap, so repeats are dropped before they can fill memory.
		if found = append(found, e.filter(own, step.Predicates[first:])...); len(found) > 2*compactAt {
			found = inOrder(found)
			compactAt = max(compactAt, len(found))
		}
	}
	return inOrder(found)
}

// gather appends the items on a step's axis that pass its test and predicates, which count no positions.
func (e *Evaluator) gather(found []Item, step *xpath1.Step, from Item, predicates []*xpath1.Expr, limit int) []Item {
	e.walk(step.Axis, from, func(item Item) bool {
		fails := func(predicate *xpath1.Expr) bool { return !e.truth(predicate, focus{item: item}) }
		if e.passes(step, item) && !slices.ContainsFunc(predicates, fails) {
			found = append(found, item)
		}
		// Attributes are all gathered, so that requireOrder sees them.
		return len(found) < limit || step.Axis == "attribute"
	})
	return found
}

// filter keeps, in place, the items that pass each predicate in turn.
func (e *Evaluator) filter(items []Item, predicates []*xpath1.Expr) []Item {
	for _, predicate := range predicates {
		if isPositional(predicate) {
			e.requireOrder(items)
		}
		kept := items[:0]
		for i, item := range items {
			e.watch.Tick()
			at := focus{item, i + 1, len(items)}
			if predicate.Type == xpath1.Number && e.number(predicate, at) == float64(at.position) ||
				predicate.Type != xpath1.Number && e.truth(predicate, at) {
				kept = append(kept, item)
			}
		}
		items = kept
	}
	return items
}

func isPositional(predicate *xpath1.Expr) bool {
	return predicate.Type == xpath1.Number || readsPosition(predicate)
}

func readsPosition(expr *xpath1.Expr) bool {
	return expr.Text == "position" || expr.Text == "last" || slices.ContainsFunc(expr.Args, readsPosition)
}
