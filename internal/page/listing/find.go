package listing

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

const (
	// leastShare is how much of the page's own text a list must have, unless it is plainly one of records.
	leastShare = 0.2
	// longestCard is more text than says that an item is worth more.
	longestCard, shortestCard = 300, 20
	shortestParagraph         = 100
	// mostCandidates bounds the groups whose items are taken apart.
	mostCandidates = 40
)

// neverItems are the parts of a sentence, a form or a row.
var neverItems = element.NewVocabulary("td th option br hr img input label button b i em strong code pre dt dd h1 h2 h3 h4 h5 h6 thead")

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
	if leaders[items[0].Data] {
		return items
	}
	return termsOf(f.withAlikeSiblings(outermost(rowsHolding(items))))
}

// A profile says what the items of a group have. Each is a share of the items.
type profile struct {
	// alike is how much of the usual parts an item has, and how little else. columns counts those parts.
	alike, columns                   float64
	linked, pictured, priced, headed float64
	// titled is for a heading, or else a first text, that links to another page.
	titled, dated float64
}

// mostSampled bounds the items of a group that are taken apart. The stride is odd, since two kinds of element may take turns.
const mostSampled = 24

func (f *finder) profileOf(items []*html.Node) (p profile) {
	var sets []map[string]bool
	uses, links, pictures := map[string]int{}, map[string]bool{}, map[string]bool{}
	var tails map[*html.Node][]*html.Node
	if leaders[items[0].Data] {
		tails = tailsOf(items)
	}
	for i := 0; i < len(items); i += len(items)/mostSampled | 1 {
		set, seen, parts := map[string]bool{}, map[kind]bool{}, sketchOf(f.Tree, items[i], tails[items[i]]...)
		p.titled += count(hasLinkedTitle(parts))
		for _, part := range parts {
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
		p.priced, p.headed, p.dated = p.priced+count(seen[price]), p.headed+count(seen[heading]), p.dated+count(seen[date])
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
	p.titled, p.dated = p.titled/n, p.dated/n
	return p
}

// isBare knows words that link, such as tags, which are many and say little.
func (p profile) isBare(g *group) bool { return p.columns <= 2 && g.size() < shortestCard }

func hasLinkedTitle(parts []part) bool {
	at := slices.IndexFunc(parts, func(p part) bool { return p.kind == heading })
	if at < 0 {
		at = slices.IndexFunc(parts, func(p part) bool { return p.kind == words })
	}
	if at < 0 {
		return false
	}
	title, inner := parts[at], element.Find(parts[at].node, atom.A)
	if title.href != "" || inner == nil {
		return leadsAway(title.href)
	}
	linked := strings.Join(strings.Fields(element.Text(inner)), " ")
	isMostOfIt := 2*len(linked) > len(title.value) || linked != "" && strings.HasPrefix(title.value, linked)
	return isMostOfIt && leadsAway(element.Attr(inner, "href"))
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
	share := f.shareOf(g)
	isTable := isRow(first) && len(element.ChildElements(first)) > 1 && hasHeader(first)
	if isTable {
		p.alike, p.columns = max(p.alike, 0.8), float64(len(element.ChildElements(first)))
	}
	isRecords := p.linked > 0.7 && (p.pictured > 0.5 || p.priced > 0.5 || p.headed > 0.5) || isTable
	switch {
	case p.alike < 0.3, hasWordsAround(first), n < 3 && !isTable && (!isRecords || share < leastShare):
		return 0
	case !isTable && f.isSections(g, p), f.isAside(g, p, isTable), leaders[first.Data] && p.titled < 0.7:
		return 0
	// Two or three boxes with a slogan each advertise the site.
	case n <= 3 && !isTable && p.headed > 0.5 && p.titled < 0.5 && p.priced < 0.5 && p.dated < 0.5 && share < 0.6:
		return 0
	case g.doubt/n < 0.5 && p.priced < 0.5 && (share < 2*leastShare || p.columns <= 2):
		return 0
	case share < leastShare && !(isRecords && (n >= 5 || share > leastShare/4)):
		return 0
	}
	// An item that holds many links of one kind is a row or a section of the list.
	nested := max(1, count(!isTable)*float64(mostRepeated(sketchOf(f.Tree, first)))/2)
	signs := 0.5 + p.linked + p.pictured/2 + 2*p.priced + p.headed/2 + count(isTable)
	if p.isBare(g) {
		signs *= distinctShare(g.items) / 4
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

// distinctShare is small for tags, of which many items share a few.
func distinctShare(items []*html.Node) float64 {
	texts := map[string]bool{}
	for _, item := range items {
		texts[element.Text(item)] = true
	}
	return float64(len(texts)) / float64(len(items))
}
