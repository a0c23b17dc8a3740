package listing

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

// A group is elements that are alike, and stand at the same depth below a common element.
type group struct {
	items []*html.Node
	// measure adds up theirs, doubt their factors, and weight what their sizes are worth.
	measure
	doubt, weight float64
	// followsHeading is set if no more than an introduction stands between the page's heading and the first of them.
	followsHeading bool
}

type groupKey struct {
	// home is nil for items whose class, and their parent's, say enough.
	home         *html.Node
	depth        int
	parent, item string
}

// A measure says what is in an element. Lengths are in bytes.
type measure struct {
	// length is that of its text, and loose that of the part which is in no block or link of its own.
	length, loose int
	// text is less what is in doubt, and prose is the part of it in paragraphs, but for those of teasers.
	text, prose                       float64
	headings, titles, pictures, links int
}

func (m *measure) add(more measure) {
	m.length, m.loose, m.text, m.prose = m.length+more.length, m.loose+more.loose, m.text+more.text, m.prose+more.prose
	m.headings, m.titles = m.headings+more.headings, m.titles+more.titles
	m.pictures, m.links = m.pictures+more.pictures, m.links+more.links
}

// isTeaser knows a card that tells of another page: its heading is a link, or it has a picture and a link.
func (m *measure) isTeaser() bool {
	return m.length <= 2*longestCard && m.headings > 0 && (m.titles > 0 || m.pictures > 0 && m.links > 0)
}

type finder struct {
	markdown.Tree
	groups map[groupKey]*group
	order  []*group
	// spine has the elements that hold the page's heading or its main element.
	spine map[*html.Node]bool
	// page measures it all. introduction is the prose since its heading, or negative before that.
	page         measure
	introduction float64
	// isArticle is set if the page calls itself one.
	isArticle bool
}

func newFinder(tree markdown.Tree) *finder {
	f := &finder{Tree: tree, groups: map[groupKey]*group{}, spine: map[*html.Node]bool{}, introduction: math.Inf(-1)}
	for _, tag := range []atom.Atom{atom.Main, atom.H1, atom.Body} {
		for n := element.Find(tree.Root, tag); n != nil; n = n.Parent {
			f.spine[n] = !chromeElements[n.Data]
		}
	}
	f.isArticle, f.page = declaresArticle(tree.Root), f.visit(tree.Root, 0, 1)
	return f
}

// visit puts the elements below n, and n itself, in their groups.
func (f *finder) visit(n *html.Node, depth int, doubt float64) (own measure) {
	switch {
	case n.Type == html.TextNode:
		length := len(strings.Join(strings.Fields(n.Data), " "))
		return measure{length: length, loose: length, text: float64(length) * doubt}
	case n.Type == html.ElementNode && f.Hides(n):
		return own
	case n.Type == html.ElementNode && !f.spine[n]:
		doubt = min(doubt, doubtOf(n))
	}
	// In a flat list, an item runs from one leader to the next.
	var leader *html.Node
	var run measure
	endRun := func() {
		if leader != nil {
			f.add(groupKey{n, depth, "flat", leader.Data}, leader, doubt, run)
		}
	}
	for child := range n.ChildNodes() {
		inner := f.visit(child, depth+1, doubt)
		if child.Type == html.ElementNode && leaders[child.Data] && inner.length > 0 {
			endRun()
			leader, run = child, measure{}
		}
		own.add(inner)
		run.add(inner)
	}
	endRun()
	f.countSelf(n, &own, doubt)
	if own.length > 0 && n.Type == html.ElementNode && n.Parent.Parent != nil && !neverItems[n.Data] && !isHeaderRow(n) {
		f.join(n, depth, doubt, own)
	}
	return own
}

// countSelf adds what an element is to the measure of what it holds.
func (f *finder) countSelf(n *html.Node, own *measure, doubt float64) {
	switch {
	case n.DataAtom == atom.H1 && f.spine[n]:
		f.introduction = 0
	case element.HeadingLevel(n) > 0:
		own.headings, own.titles = own.headings+1, own.titles+min(own.links, 1)
	case n.DataAtom == atom.A && leadsAway(element.Attr(n, "href")):
		own.links, own.titles, own.loose = own.links+1, own.titles+own.headings, 0
	case n.DataAtom == atom.Img:
		own.pictures++
	}
	if element.IsBlock(n) && own.loose > shortestParagraph {
		own.prose, f.introduction = own.prose+float64(own.loose)*doubt, f.introduction+float64(own.loose)*doubt
	}
	if element.IsBlock(n) {
		own.loose = 0
	}
	if own.isTeaser() && !f.spine[n] {
		own.prose = 0
	}
}

// leadsAway is false for a link to a place on the page. An app's route is another page.
func leadsAway(href string) bool {
	return href != "" && (href[0] != '#' || strings.HasPrefix(href, "#/") || strings.HasPrefix(href, "#!"))
}

func (f *finder) join(n *html.Node, depth int, doubt float64, own measure) {
	parent, step := stepOf(n.Parent), stepOf(n)
	keys := []groupKey{{n.Parent.Parent, depth, parent, step}}
	if n.Parent.FirstChild != n.Parent.LastChild {
		keys = append(keys, groupKey{n.Parent, depth, parent, n.Data})
		for _, class := range classesOf(n) {
			keys = append(keys, groupKey{n.Parent, depth, n.Data, class})
		}
	}
	if step != n.Data && parent != n.Parent.Data {
		keys = append(keys, groupKey{nil, depth, parent, step})
	}
	for _, key := range keys {
		f.add(key, n, doubt, own)
	}
}

func (f *finder) add(key groupKey, n *html.Node, doubt float64, own measure) {
	g := f.groups[key]
	if g == nil {
		g = &group{followsHeading: f.introduction >= 0 && f.introduction-own.prose < 2*longestCard}
		f.groups[key], f.order = g, append(f.order, g)
	}
	if len(g.items) == 0 || g.items[len(g.items)-1] != n {
		g.add(own)
		g.items, g.doubt = append(g.items, n), g.doubt+doubt
		g.weight += math.Sqrt(float64(min(own.length, longestCard))) * doubt
	}
}

// shareOf returns how much of the page's own text a group has.
func (f *finder) shareOf(g *group) float64 { return g.text / max(f.page.text, 1) }

// size returns the mean length of the items.
func (g *group) size() float64 { return float64(g.length) / float64(len(g.items)) }
