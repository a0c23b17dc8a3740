package office

import (
	"regexp"
	"strconv"
	"strings"
)

// numbering counts the items of Word's lists, since the file does not hold their numbers.
type numbering map[string]*wordList

type wordList struct {
	levels [9]*node
	// counts may be shared with other lists of the same definition. 0 is a level that has not begun.
	counts *[9]int
	starts [9]int
}

func newNumbering(part *node) numbering {
	definitions, lists := map[string]*wordList{}, numbering{}
	for _, definition := range part.all("abstractNum") {
		list := &wordList{counts: new([9]int)}
		for i := range list.levels {
			list.levels[i] = nothing
		}
		for _, level := range definition.all("lvl") {
			i := level.number("ilvl", 0, 8)
			list.levels[i], list.starts[i] = level, level.child("start").number("val", 1, 1e6)
		}
		definitions[definition.attr("abstractNumId")] = list
	}
	for _, num := range part.all("num") {
		definition := definitions[num.child("abstractNumId").attr("val")]
		if definition == nil {
			continue
		}
		list := *definition
		for _, override := range num.all("lvlOverride") {
			if start := override.child("startOverride"); start != nothing {
				list.counts, list.starts[override.number("ilvl", 0, 8)] = new([9]int), start.number("val", 1, 1e6)
			}
		}
		lists[num.attr("numId")] = &list
	}
	return lists
}

var placeholder = regexp.MustCompile(`%[1-9]`)

// next counts an item. A bullet has no label. number is set only if the label says no more than that.
func (n numbering) next(id string, level int) (label string, number int, isListed bool) {
	list := n[id]
	if list == nil {
		return "", 0, id != "" && id != "0"
	}
	format := list.levels[level].child("numFmt").attr("val")
	if format == "bullet" || format == "" || format == "none" {
		return "", 0, format != "none"
	}
	list.counts[level] = max(list.counts[level]+1, list.starts[level])
	clear(list.counts[level+1:])
	pattern := list.levels[level].child("lvlText").attr("val")
	label = placeholder.ReplaceAllStringFunc(pattern[:min(len(pattern), 200)], func(found string) string {
		i := found[1] - '1'
		return spell(max(list.counts[i], list.starts[i], 1), list.levels[i].child("numFmt").attr("val"))
	})
	if strings.TrimRight(label, ".)") == strconv.Itoa(list.counts[level]) || label == "" {
		number = list.counts[level]
	}
	return label, number, true
}

func spell(n int, format string) (text string) {
	switch {
	case strings.HasSuffix(format, "Letter") && n <= 26*4:
		text = strings.Repeat(string(rune('a'+(n-1)%26)), (n-1)/26+1)
	case strings.HasSuffix(format, "Roman") && n < 100:
		text = strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[n/10] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[n%10]
	default:
		return strconv.Itoa(n)
	}
	if strings.HasPrefix(format, "upper") {
		return strings.ToUpper(text)
	}
	return text
}
