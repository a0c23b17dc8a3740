package listing

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	kindNames  = map[kind]string{price: "price", struckPrice: "regular_price", date: "date", picture: "image", link: "link"}
	titleWords = element.NewVocabulary("title name headline")
	// meaningWords are what a class may say of its text. Other words are about its look.
	meaningWords = element.NewVocabulary(`author brand vendor category tag label badge status description summary excerpt rating reviews count location
		address company version sku stock discount score comments subtitle`)
	leadingNames = []string{"title", "url", "image", "price", "regular_price", "date"}
)

// name names the columns from the given one on. On the first page it also puts them in order.
func (l *List) name(from int) {
	fresh, taken := l.columns[from:], map[string]bool{}
	for _, c := range l.columns[:from] {
		taken[c.name] = true
	}
	give := func(c *column, name string) {
		c.name = name
		for i := 2; taken[c.name]; i++ {
			c.name = name + "_" + strconv.Itoa(i)
		}
		taken[c.name] = true
	}
	named := map[*column]bool{}
	title := best(fresh, titleScore)
	url := best(fresh, func(c *column) float64 { return urlScore(c, title) })
	// A picture's link repeats the title's.
	for i := len(l.columns) - 1; i >= from; i-- {
		if c := l.columns[i]; c != title && c != url && !c.isCell && c.isCoveredBy(l.columns) {
			l.columns = slices.Delete(l.columns, i, i+1)
		}
	}
	fresh = l.columns[from:]
	for _, c := range fresh {
		switch {
		case c.name != "":
		case c == title && !taken["title"]:
			c.name = "title"
		case c == url && !taken["url"]:
			c.name = "url"
		default:
			continue
		}
		give(c, c.name)
		named[c] = true
	}
	// The fullest of a kind gets the plain name.
	for _, c := range slices.SortedStableFunc(slices.Values(fresh), func(a, b *column) int { return cmp.Compare(b.filled(), a.filled()) }) {
		if !named[c] {
			give(c, cmp.Or(kindNames[c.kind], c.meaning(), "text"))
		}
	}
	if from == 0 && len(fresh) > 0 && !fresh[0].isCell {
		rank := func(c *column) uint { return uint(slices.Index(leadingNames, c.name)) }
		slices.SortStableFunc(fresh, func(a, b *column) int { return cmp.Compare(rank(a), rank(b)) })
	}
}

func best(columns []*column, score func(*column) float64) (found *column) {
	most := 0.0
	for _, c := range columns {
		if own := score(c); own > most && c.name == "" {
			found, most = c, own
		}
	}
	return found
}

func (c *column) present() []*part {
	return slices.DeleteFunc(slices.Clone(c.parts), func(p *part) bool { return p == nil })
}

func (c *column) filled() int { return len(c.present()) }

// distinct returns the share of the items that have a value of their own.
func (c *column) distinct() float64 {
	values := map[string]bool{}
	for _, p := range c.present() {
		values[p.value] = true
	}
	return float64(len(values)) / float64(len(c.parts))
}

func (c *column) classWords() []string {
	node := c.present()[0].node
	return element.Words(element.Attr(node.Parent, "class") + " " + element.Attr(node, "class"))
}

func titleScore(c *column) float64 {
	if c.kind != words && c.kind != heading {
		return 0
	}
	first, length := c.present()[0], 0.0
	for _, p := range c.present() {
		length += float64(len(p.value)) / float64(c.filled())
	}
	score := 1 + 3*count(c.kind == heading) + 2*count(first.href != "") + 2*count(titleWords.HasAny(c.classWords())) + min(length, 40)/20
	return (score - 2*count(length > 140)) * c.distinct()
}

func urlScore(c, title *column) float64 {
	if c.kind != link {
		return 0
	}
	agrees := 0.0
	for i, p := range c.parts {
		agrees += count(p != nil && title != nil && title.parts[i] != nil && title.parts[i].href == p.value)
	}
	return c.distinct() + agrees/float64(len(c.parts))
}

func (c *column) meaning() string {
	for _, word := range slices.Backward(c.classWords()) {
		if word = strings.TrimSuffix(word, "s"); meaningWords[word] {
			return word
		} else if meaningWords[word+"s"] {
			return word + "s"
		}
	}
	return ""
}
