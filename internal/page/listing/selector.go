package listing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

const onlyVisible = ":visible"

// mostTried bounds the items on which a column's selector is tried.
const mostTried = 24

// selectorOf returns the shortest selector that picks the items and nothing else that shows, or the nearest to that.
func selectorOf(tree markdown.Tree, items []*html.Node) string {
	selector := sharedStep(items)
	if slices.ContainsFunc(element.ChildElements(items[0].Parent), isHeaderRow) {
		selector += ":has(> td)"
	}
	selector += withoutStrangers(tree, items, selector)
	best, fewest := selector, 0
	for level := items; ; {
		matched := len(Select(tree, selector))
		if fewest == 0 || matched < fewest {
			best, fewest = selector, matched
		}
		level = parentsOf(level)
		if matched <= len(items) || level[0].Parent == nil {
			break
		}
		step := sharedStep(level)
		if len(level) == 1 {
			step = ownStep(level[0])
		}
		selector = step + " > " + selector
	}
	if matcher, err := parseCSS(best); err == nil && len(cascadia.QueryAll(tree.Root, matcher)) > fewest {
		return best + onlyVisible
	}
	return best
}

// withoutStrangers returns a test that the items pass, and their siblings of the same name fail, such as a pager or a placeholder.
func withoutStrangers(tree markdown.Tree, items []*html.Node, selector string) string {
	isItem, isParent := map[*html.Node]bool{}, map[*html.Node]bool{}
	for _, item := range items {
		isItem[item], isParent[item.Parent] = true, true
	}
	strangers := slices.DeleteFunc(Select(tree, selector), func(n *html.Node) bool { return isItem[n] || !isParent[n.Parent] })
	for _, tag := range []atom.Atom{atom.A, atom.H2, atom.H3, atom.H4} {
		has := func(n *html.Node) bool { return element.Find(n, tag) != nil }
		lacks := func(n *html.Node) bool { return !has(n) }
		if slices.ContainsFunc(strangers, lacks) && !slices.ContainsFunc(items, lacks) && !isRow(items[0]) {
			if !slices.ContainsFunc(strangers, func(n *html.Node) bool { return lacks(n) && seemsAnItem(tree, n) }) {
				return ":has(" + tag.String() + ")"
			}
		}
	}
	return ""
}

// seemsAnItem keeps one that only lacks its link or its heading, as goods that are sold out may.
func seemsAnItem(tree markdown.Tree, n *html.Node) bool {
	return slices.ContainsFunc(sketchOf(tree, n), func(p part) bool {
		return p.kind == price || p.kind == picture || p.kind == heading || p.kind == words && len(p.value) > shortestCard
	})
}

// parseCSS reads the selectors that this package writes. The library has its own name for a child's test.
func parseCSS(selector string) (cascadia.Sel, error) {
	return cascadia.Parse(strings.ReplaceAll(strings.TrimSuffix(selector, onlyVisible), ":has(> td)", ":haschild(td)"))
}

func parentsOf(nodes []*html.Node) (parents []*html.Node) {
	for _, n := range nodes {
		parents = append(parents, n.Parent)
	}
	return slices.Compact(parents)
}

// sharedStep names the tag and up to two classes that all the nodes have.
func sharedStep(nodes []*html.Node) string {
	tag, classes := nodes[0].Data, classesOf(nodes[0])
	for _, n := range nodes[1:] {
		own := classesOf(n)
		classes = slices.DeleteFunc(classes, func(class string) bool { return !slices.Contains(own, class) })
		if n.Data != tag {
			tag = "*"
		}
	}
	if !isPlain(tag) {
		tag = "*"
	}
	return strings.Join(append([]string{tag}, classes[:min(len(classes), 2)]...), ".")
}

// ownStep also sets an element apart from its siblings.
func ownStep(n *html.Node) string {
	if id := element.Attr(n, "id"); isPlain(id) && !strings.ContainsAny(id, "0123456789") {
		return "#" + id
	}
	step, number, hasTwin := sharedStep([]*html.Node{n}), 0, false
	siblings := slices.DeleteFunc(element.ChildElements(n.Parent), func(other *html.Node) bool { return other.Data != n.Data })
	for i, other := range siblings {
		if other == n {
			number = i + 1
		} else {
			hasTwin = hasTwin || strings.HasPrefix(sharedStep([]*html.Node{other}), step)
		}
	}
	if hasTwin {
		step += fmt.Sprintf(":nth-of-type(%d)", number)
	}
	return step
}

// shortenSelectors gives each new column the selector that picks its parts on most of the items.
func (l *List) shortenSelectors(items []*html.Node) {
	for _, c := range l.columns {
		// A column that an earlier page's table made may have nothing here.
		if c.hasSelector || c.filled() == 0 {
			continue
		}
		c.hasSelector = true
		if slices.ContainsFunc(c.present(), (*part).isInTail) {
			c.selector = c.fullPaths().String()
			continue
		}
		most := -1
		for _, candidate := range c.candidates(items) {
			if right := candidate.rightOn(items, c.parts, most); right > most {
				c.selector, most = candidate.String(), right
			}
			if most == min(len(items), mostTried) {
				break
			}
		}
	}
}

func (c *column) fullPaths() (full candidate) {
	for _, p := range c.present() {
		if !slices.Contains(full.paths, p.selector) {
			full.paths, full.nth = append(full.paths, p.selector), p.occurrence
		}
	}
	return full
}

// A candidate picks the nth element of an item that has one of its paths. With none, it is the item itself.
type candidate struct {
	paths []string
	nth   int
}

func (c candidate) String() string {
	selector := strings.Join(c.paths, ", ")
	if c.nth > 0 {
		selector += fmt.Sprintf(" >> nth=%d", c.nth)
	}
	return selector
}

// candidates has the shortest first.
func (c *column) candidates(items []*html.Node) (all []candidate) {
	var chains [][]string
	for i, p := range c.parts {
		if p == nil {
			continue
		}
		var chain []string
		for n := p.node; n != items[i]; n = n.Parent {
			chain = append(chain, stepOf(n))
		}
		if slices.Reverse(chain); !slices.ContainsFunc(chains, func(other []string) bool { return slices.Equal(other, chain) }) {
			chains = append(chains, chain)
		}
	}
	if len(chains[0]) == 0 {
		return []candidate{{}}
	}
	for _, length := range []int{1, 2, 3, 99} {
		for _, suffix := range []string{"", ":not([class])", ":last-child"} {
			var paths []string
			for _, chain := range chains {
				path := strings.Join(chain[max(0, len(chain)-length):], " > ") + suffix
				if length > len(chain) {
					path = ":scope > " + path
				}
				paths = append(paths, path)
			}
			paths = slices.Compact(slices.Sorted(slices.Values(paths)))
			for nth := range c.slots[0].occurrence + 3 {
				all = append(all, candidate{paths, nth})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return min(a.nth, 1) - min(b.nth, 1) })
	return all
}

// rightOn counts the items on which it picks the right part, until it can no longer beat another.
func (c candidate) rightOn(items []*html.Node, parts []*part, toBeat int) (right int) {
	var matchers []cascadia.Sel
	for _, path := range c.paths {
		matcher, err := cascadia.Parse(strings.TrimPrefix(path, ":scope > "))
		if err != nil {
			return 0
		}
		matchers = append(matchers, matcher)
	}
	items = items[:min(len(items), mostTried)]
	for i, item := range items {
		if right+len(items)-i <= toBeat {
			break
		}
		var picked, want *html.Node
		if parts[i] != nil {
			want = parts[i].node
		}
		left := c.nth
		for n := range item.Descendants() {
			if !c.matches(matchers, item, n) {
				continue
			}
			if left == 0 {
				picked = n
				break
			}
			left--
		}
		right += int(count(picked == want))
	}
	return right
}

// matches holds a path inside the item, as a field's selector is.
func (c candidate) matches(matchers []cascadia.Sel, item, n *html.Node) bool {
	for i, matcher := range matchers {
		if n.Type != html.ElementNode || !matcher.Match(n) {
			continue
		}
		depth := 0
		for above := n; above != item; above = above.Parent {
			depth++
		}
		steps, isAnchored := strings.Count(c.paths[i], " > "), strings.HasPrefix(c.paths[i], ":scope")
		if isAnchored && depth == steps || !isAnchored && depth > steps {
			return true
		}
	}
	return false
}
