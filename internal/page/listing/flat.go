package listing

import (
	"slices"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// longestTail is the most elements that may belong to the item before them.
const longestTail = 5

// leaders start an item that no element wraps.
var leaders = element.NewVocabulary("dt h2 h3 h4 h5")

// tailsOf returns, for a flat list, the siblings that belong to each item: a term's definition, a heading's text, or a second row.
// It returns nil if most items have none.
func tailsOf(items []*html.Node) map[*html.Node][]*html.Node {
	isItem, tails, uses := map[*html.Node]bool{}, map[*html.Node][]*html.Node{}, map[string]int{}
	for _, item := range items {
		isItem[item] = true
	}
	between, longest := 0, 0
	for _, item := range items {
		next := nextElement(item)
		for ; next != nil && !isItem[next] && len(tails[item]) <= longestTail; next = nextElement(next) {
			tails[item] = append(tails[item], next)
		}
		if !isItem[next] || len(tails[item]) == 0 {
			continue
		}
		between, longest = between+1, max(longest, len(tails[item]))
		for i, n := range tails[item] {
			uses[stepOf(n)] += int(count(!slices.ContainsFunc(tails[item][:i], func(m *html.Node) bool { return stepOf(m) == stepOf(n) })))
		}
	}
	if 3*between < 2*(len(items)-len(parentsOf(items))) || between == 0 {
		return nil
	}
	for item, tail := range tails {
		// What follows the last item of a section may be anything.
		end := slices.IndexFunc(tail, func(n *html.Node) bool {
			return 4*uses[stepOf(n)] < between || leaders[n.Data] && 2*uses[stepOf(n)] < between
		})
		if end < 0 {
			end = len(tail)
		}
		tails[item] = tail[:min(end, longest)]
	}
	return tails
}

func nextElement(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && n.Type != html.ElementNode; {
		n = n.NextSibling
	}
	return n
}

// termsOf returns the terms, if the items are all that their definitions hold.
func termsOf(items []*html.Node) (terms []*html.Node) {
	for _, item := range items {
		term := item.Parent.PrevSibling
		for term != nil && term.Type != html.ElementNode {
			term = term.PrevSibling
		}
		if item.Parent.Data != "dd" || term == nil || term.Data != "dt" || slices.Contains(terms[max(0, len(terms)-1):], term) {
			return items
		}
		terms = append(terms, term)
	}
	return terms
}
