// Package listing finds a page's main repeated thing, such as cards, search results or a table, and lines its parts up in columns.
//
//	listing.go   a List, which reads one page after another into the same columns
//	groups.go    the elements that are alike, and their measures
//	find.go      choosing the items
//	whole.go     widening the choice to whole items, and to all of them
//	flat.go      items that are runs of siblings
//	article.go   telling an article, whose lists are asides
//	chrome.go    what menus and the like give themselves away by
//	classes.go   the names by which elements are alike
//	parts.go     the texts, links and pictures of an item
//	columns.go   lining parts up
//	names.go     naming columns by what they hold
//	table.go     tables, by their headers
//	selector.go  the selectors that read the same
package listing

import (
	"slices"
	"strconv"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/fields"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

// A List is what has been learnt of one kind of list. Its columns keep their names, and a later page may add more.
type List struct {
	// MayBeFlat lets an item take in the siblings that follow it, if most items have such.
	MayBeFlat bool
	columns   []*column
}

// A Row is one item.
type Row struct {
	Cells map[string]any
	// Key is what gather.Items knows it by. It is "" if the item is blank.
	Key string
}

// Find returns the page's items, and a selector for them, or none.
func Find(tree markdown.Tree) (items []*html.Node, each string) {
	items = newFinder(tree).best()
	if items == nil {
		return nil, ""
	}
	each = selectorOf(tree, items)
	if matched := Select(tree, each); len(matched) >= len(items) {
		items = matched
	}
	return items, each
}

// Select returns what a selector from Find picks on another page.
func Select(tree markdown.Tree, each string) []*html.Node {
	matcher, err := parseCSS(each)
	if err != nil {
		return nil
	}
	return slices.DeleteFunc(cascadia.QueryAll(tree.Root, matcher), func(n *html.Node) bool { return isUnseen(tree, n) })
}

func isUnseen(tree markdown.Tree, n *html.Node) bool {
	for ; n != nil; n = n.Parent {
		if n.Type == html.ElementNode && tree.Hides(n) {
			return true
		}
	}
	return false
}

// Read returns a row for each item that has anything.
func (l *List) Read(tree markdown.Tree, items []*html.Node) (rows []Row) {
	parts, isTable := tableParts(tree, items)
	if !isTable {
		var tails map[*html.Node][]*html.Node
		if l.MayBeFlat {
			tails = tailsOf(items)
		}
		for _, item := range items {
			parts = append(parts, partsOf(tree, item, tails[item]...))
		}
	}
	l.extend(parts)
	for _, own := range parts {
		row := Row{Cells: map[string]any{}}
		for _, c := range l.columns {
			if p := c.in(own); p != nil && p.value != "" {
				row.Cells[c.name] = p.value
			}
		}
		if len(row.Cells) > 0 {
			rows = append(rows, row)
		}
	}
	if !isTable {
		l.shortenSelectors(items)
	}
	// The list outlives its page.
	for _, c := range l.columns {
		c.parts = nil
	}
	l.giveKeys(rows)
	return rows
}

// giveKeys leaves pictures out, since they may come late.
func (l *List) giveKeys(rows []Row) {
	for i, row := range rows {
		for _, c := range l.columns {
			if value, is := row.Cells[c.name].(string); is && (c.kind != picture || len(row.Cells) == 1) {
				rows[i].Key += strconv.Quote(value)
			}
		}
		if url, is := row.Cells["url"].(string); is {
			rows[i].Key += "\n" + url
		}
	}
}

// Columns returns the names, in their order.
func (l *List) Columns() (names []string) {
	for _, c := range l.columns {
		names = append(names, c.name)
	}
	return names
}

// Fields returns those that read the same columns. A table has none, since no selector could follow its spans.
func (l *List) Fields() map[string]fields.Field {
	specs := map[string]fields.Field{}
	for _, c := range l.columns {
		if c.isCell {
			return nil
		}
		field := fields.Field{Selector: c.selector, Attribute: c.attribute}
		if c.kind == link || c.kind == picture {
			field.Type = fields.URL
		}
		specs[c.name] = field
	}
	return specs
}
