package listing

import (
	"maps"
	"slices"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

// withAlikeSiblings adds the items that a class of their own has kept out of the group, such as featured ones.
func (f *finder) withAlikeSiblings(items []*html.Node) (all []*html.Node) {
	isItem, uses, sample := map[*html.Node]bool{}, map[string]int{}, items[:min(len(items), mostSampled)]
	for _, item := range items {
		isItem[item] = true
	}
	for _, item := range sample {
		for path := range pathsOf(f.Tree, item) {
			uses[path]++
		}
	}
	maps.DeleteFunc(uses, func(_ string, used int) bool { return 2*used <= len(sample) })
	isAlike := func(n *html.Node) bool {
		own := pathsOf(f.Tree, n)
		size := len(own)
		maps.DeleteFunc(own, func(path string, _ bool) bool { return uses[path] == 0 })
		return len(own) > 1 && 3*len(own) > 2*len(uses) && 2*len(own) > size
	}
	unlike := 0
	for _, parent := range parentsOf(items) {
		for _, n := range element.ChildElements(parent) {
			switch {
			case !isItem[n] && (n.Data != items[0].Data || f.Hides(n) || isHeaderRow(n)):
			case isItem[n] || isAlike(n):
				all = append(all, n)
			default:
				unlike++
			}
		}
	}
	// Only their class may set the items apart from the rows between them.
	if unlike >= len(items) && sharedStep(all) != sharedStep(items) {
		return items
	}
	return all
}

func pathsOf(tree markdown.Tree, item *html.Node) map[string]bool {
	paths := map[string]bool{}
	for _, part := range sketchOf(tree, item) {
		paths[part.path] = true
	}
	return paths
}

// outermost returns the elements that each hold one item and what goes with it.
func outermost(items []*html.Node) []*html.Node {
	for len(items) > 2 && !isRow(items[0]) {
		parents := parentsOf(items)
		isOther := func(n *html.Node) bool { return n.Data != parents[0].Data || neverItems[n.Data] }
		if len(parents) < len(items) || slices.ContainsFunc(parents, isOther) {
			break
		}
		items = parents
	}
	return items
}

// rowsHolding returns the rows of a table with a header, if the items are what its cells hold.
func rowsHolding(items []*html.Node) (rows []*html.Node) {
	for _, item := range items {
		row := item
		for row != nil && !isRow(row) {
			row = row.Parent
		}
		if row == nil || len(rows) == 0 && !hasHeader(row) {
			return items
		}
		rows = append(rows, row)
	}
	if rows = slices.Compact(rows); len(rows) < 3 {
		return items
	}
	return rows
}
