package listing

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
)

const (
	// leastShare is how much of the page's own text a list must have, unless it is plainly one of records.
	leastShare = 0.2
	// longestCard is more text than says that an item is worth more.
	longestCard, shortestCard = 300, 20
	shortestParagraph         = 100
	// articleShare is how much prose makes a page an article, whose lists are asides unless they are plainly its goods or figures.
	articleShare = 0.4
	// mostCandidates bounds the groups whose items are taken apart.
	mostCandidates = 40
)

// neverItems are the parts of a sentence, a form or a row.
var neverItems = element.NewVocabulary("td th option br hr img input label button b i em strong code pre dt dd h1 h2 h3 h4 h5 h6 thead")

// A group is elements that are alike, and stand at the same depth below a common element.
type group struct {
	items []*html.Node
	// doubt adds up their factors, weight what their sizes are worth, and prose the text of their paragraphs.
	doubt, weight, text, prose float64
}

type groupKey struct {
	// home is nil for items whose class, and their parent's, say enough.
	home         *html.Node
	depth        int
	parent, item string
}

type finder struct {
	markdown.Tree
	groups map[groupKey]*group
	order  []*group
	// spine has the elements that hold the page's heading or its main element.
	spine map[*html.Node]bool
	// ownText is less what is in doubt, and prose is the part of it in paragraphs.
	ownText, prose float64
}

func newFinder(tree markdown.Tree) *finder {
	f := &finder{Tree: tree, groups: map[groupKey]*group{}, spine: map[*html.Node]bool{}}
	for _, tag := range []atom.Atom{atom.Main, atom.H1, atom.Body} {
		for n := element.Find(tree.Root, tag); n != nil; n = n.Parent {
			f.spine[n] = !chromeElements[n.Data]
		}
	}
	f.visit(tree.Root, 0, 1)
	return f
}

// visit returns the length of the text below n.
func (f *finder) visit(n *html.Node, depth int, doubt float64) (text int) {
	switch {
	case n.Type == html.TextNode:
		text = len(strings.Join(strings.Fields(n.Data), " "))
		f.ownText += float64(text) * doubt
		return text
	case n.Type == html.ElementNode && f.Hides(n):
		return 0
	case n.Type == html.ElementNode && !f.spine[n]:
		doubt = min(doubt, doubtOf(n))
	}
	proseBefore := f.prose
	for child := range n.ChildNodes() {
		text += f.visit(child, depth+1, doubt)
	}
	if n.DataAtom == atom.P && text > shortestParagraph {
		f.prose += float64(text) * doubt
	}
	if text > 0 && n.Type == html.ElementNode && n.Parent.Parent != nil && !neverItems[n.Data] && !isHeaderRow(n) {
		f.join(n, depth, doubt, text, f.prose-proseBefore)
	}
	return text
}

func (f *finder) join(n *html.Node, depth int, doubt float64, text int, prose float64) {
	parent, own := stepOf(n.Parent), stepOf(n)
	keys := []groupKey{{n.Parent.Parent, depth, parent, own}}
	if n.Parent.FirstChild != n.Parent.LastChild {
		keys = append(keys, groupKey{n.Parent, depth, parent, n.Data})
		for _, class := range classesOf(n) {
			keys = append(keys, groupKey{n.Parent, depth, n.Data, class})
		}
	}
	if own != n.Data && parent != n.Parent.Data {
		keys = append(keys, groupKey{nil, depth, parent, own})
	}
	for _, key := range keys {
		g := f.groups[key]
		if g == nil {
			g = new(group)
			f.groups[key], f.order = g, append(f.order, g)
		}
		if len(g.items) == 0 || g.items[len(g.items)-1] != n {
			g.items, g.doubt, g.text = append(g.items, n), g.doubt+doubt, g.text+float64(text)*doubt
			g.prose += prose
			g.weight += math.Sqrt(float64(min(text, longestCard))) * doubt
		}
	}
}

func (f *finder) best() (items []*html.Node) {
	groups := slices.DeleteFunc(f.order, func(g *group) bool { return len(g.items) < 2 || g.doubt/float64(len(g.items)) < 0.1 })
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.weight, a.weight) })
	best, tried := 0.0, map[[2]*html.Node]int{}
	for _, g := range groups {
		if len(tried) == mostCandidates {
			break
		}
		ends := [2]*html.Node{g.items[0], g.items[len(g.items)-1]}
		if tried[ends] == len(g.items) {
			continue
		}
		tried[ends] = len(g.items)
		if score := f.score(g); score > best {
			best, items = score, g.items
		}
	}
	if items == nil {
		return nil
	}
	return f.withAlikeSiblings(outermost(rowsHolding(items)))
}

// A profile says what the items of a group have. Each is a share of the items.
type profile struct {
	// alike is how much of the usual parts an item has, and how little else. columns counts those parts.
	alike, columns                   float64
	linked, pictured, priced, headed float64
}

// mostSampled bounds the items of a group that are taken apart. The stride is odd, since two kinds of element may take turns.
const mostSampled = 24

func (f *finder) profileOf(items []*html.Node) (p profile) {
	var sets []map[string]bool
	uses, links, pictures := map[string]int{}, map[string]bool{}, map[string]bool{}
	for i := 0; i < len(items); i += len(items)/mostSampled | 1 {
		set, seen := map[string]bool{}, map[kind]bool{}
		for _, part := range sketchOf(f.Tree, items[i]) {
			if !set[part.path] {
				set[part.path] = true
				uses[part.path]++
			}
			if part.kind == link && !links[part.value] && !seen[link] {
				links[part.value], seen[link] = true, true
			} else if part.kind == picture && !seen[picture] {
				pictures[part.value], seen[picture] = true, true
			} else if part.kind != link {
				seen[part.kind] = true
			}
		}
		sets = append(sets, set)
		p.priced, p.headed = p.priced+count(seen[price]), p.headed+count(seen[heading])
	}
	n := float64(len(sets))
	for _, used := range uses {
		p.columns += count(2*used > len(sets))
	}
	for _, set := range sets {
		usual := 0.0
		for path := range set {
			usual += count(2*uses[path] > len(sets))
		}
		p.alike += usual / max(float64(len(set))+p.columns-usual, 1) / n
	}
	p.linked, p.pictured, p.priced, p.headed = float64(len(links))/n, float64(len(pictures))/n, p.priced/n, p.headed/n
	return p
}

func count(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// score returns 0 for a group that is no list of the page's.
func (f *finder) score(g *group) float64 {
	p, n, first := f.profileOf(g.items), float64(len(g.items)), g.items[0]
	share, size := g.text/max(f.ownText, 1), g.text/g.doubt
	isTable := isRow(first) && len(element.ChildElements(first)) > 1 && hasHeader(first)
	if isTable {
		p.alike, p.columns = max(p.alike, 0.8), float64(len(element.ChildElements(first)))
	}
	isRecords := p.linked > 0.7 && (p.pictured > 0.5 || p.priced > 0.5 || p.headed > 0.5) || isTable
	isProse := !isTable && (first.DataAtom == atom.P && size > shortestParagraph && p.columns <= 3 ||
		p.linked < 0.5 && p.priced < 0.5 && (size > 2*longestCard || p.columns <= 2 && (size > shortestParagraph || share < 0.5)))
	isGoods := isTable && share > leastShare || n >= 6 && p.linked > 0.7 && (p.priced > 0.5 || p.pictured > 0.7 && share > leastShare)
	switch {
	case isProse, p.alike < 0.3, hasWordsAround(first), n < 3 && !isTable && (!isRecords || share < leastShare):
		return 0
	case f.prose-g.prose > articleShare*f.ownText && !isGoods:
		return 0
	case g.doubt/n < 0.5 && p.priced < 0.5 && (share < 2*leastShare || p.columns <= 2):
		return 0
	case share < leastShare && !(isRecords && (n >= 5 || share > leastShare/4)):
		return 0
	}
	// An item that holds many links of one kind is a row or a section of the list.
	nested := max(1, count(!isTable)*float64(mostRepeated(sketchOf(f.Tree, first)))/2)
	signs := 0.5 + p.linked + p.pictured/2 + 2*p.priced + p.headed/2 + count(isTable)
	// Bare words that link, such as tags, are many and say little.
	if p.columns <= 2 && size < shortestCard {
		signs /= 4
	}
	return g.weight * p.alike * p.alike * (1 + min(p.columns, 6)/3) * signs / math.Sqrt(nested)
}

// hasWordsAround knows an element in a sentence.
func hasWordsAround(n *html.Node) bool {
	return !element.IsBlock(n) && (element.HasWords(n.PrevSibling) || element.HasWords(n.NextSibling))
}

func mostRepeated(parts []part) (most int) {
	for _, p := range parts {
		if p.kind == link || p.kind == heading {
			most = max(most, p.occurrence+1)
		}
	}
	return most
}
