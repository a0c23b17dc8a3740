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
	// counts is shared by the lists of one definition. It has each level's latest number plus one, or 0 if that has not begun.
	counts *[9]int
	starts [9]int
	// restarts has the number that a level takes when this list first uses it.
	restarts [9]*node
}

func newNumbering(part *node) numbering {
	definitions, byStyle, lists := map[string]*wordList{}, map[string]*wordList{}, numbering{}
	for _, definition := range part.all("abstractNum") {
		list := &wordList{counts: new([9]int)}
		for i := range list.levels {
			list.levels[i] = nothing
		}
		list.define(definition)
		definitions[definition.attr("abstractNumId")] = list
		if style := definition.child("styleLink").attr("val"); style != "" {
			byStyle[style] = list
		}
	}
	// A list's style has the levels, and the lists in that style only name it.
	for _, definition := range part.all("abstractNum") {
		if styled := byStyle[definition.child("numStyleLink").attr("val")]; styled != nil {
			definitions[definition.attr("abstractNumId")] = styled
		}
	}
	for _, num := range part.all("num") {
		definition := definitions[num.child("abstractNumId").attr("val")]
		if definition == nil {
			continue
		}
		list := *definition
		list.define(num)
		for _, override := range num.all("lvlOverride") {
			if start := override.child("startOverride"); start != nothing {
				list.restarts[override.number("ilvl", 0, 8)] = start
			}
		}
		lists[num.attr("numId")] = &list
	}
	return lists
}

func (l *wordList) define(definition *node) {
	for _, level := range definition.all("lvl") {
		i := level.number("ilvl", 0, 8)
		l.levels[i], l.starts[i] = level, level.child("start").number("val", 0, 1e6)
		// A word processor leaves out a start of 0, and always gives the alignment. A script that gives neither means 1.
		if level.child("start") == nothing && level.child("lvlJc") == nothing {
			l.starts[i] = 1
		}
	}
}

// advance counts an item. The levels above it have then begun, and those below it start anew.
func (l *wordList) advance(level int) {
	for i := range level + 1 {
		if restart := l.restarts[i]; restart != nil && i == level {
			l.starts[i], l.counts[i], l.restarts[i] = restart.number("val", 0, 1e6), 0, nil
		}
		if l.counts[i] == 0 {
			l.counts[i] = l.starts[i] + 1
		} else if i == level {
			l.counts[i]++
		}
	}
	for i := level + 1; i < len(l.counts); i++ {
		if after := l.levels[i].child("lvlRestart"); after == nothing || after.number("val", 0, 9) > level {
			l.counts[i] = 0
		}
	}
}

var placeholder = regexp.MustCompile(`%[1-9]`)

// next counts an item. A bullet has no label. number is set only if the label says no more than that.
func (n numbering) next(id string, level int) (label string, number int, isListed bool) {
	list := n[id]
	if list == nil {
		return "", 0, id != "" && id != "0"
	}
	own := list.levels[level]
	format := own.format()
	if format == "bullet" || format == "" {
		return "", 0, true
	}
	list.advance(level)
	pattern := own.child("lvlText").attr("val")
	label = placeholder.ReplaceAllStringFunc(pattern[:min(len(pattern), 200)], func(found string) string {
		i := found[1] - '1'
		if own.child("isLgl").isOn() {
			return strconv.Itoa(max(list.counts[i]-1, 0))
		}
		return spell(max(list.counts[i]-1, 0), list.levels[i].format())
	})
	if strings.TrimRight(label, ".)") == strconv.Itoa(list.counts[level]-1) {
		number = list.counts[level] - 1
	}
	return label, number, label != ""
}

// format returns how a level writes its numbers. One that older programs lack is among alternatives.
func (n *node) format() string { return append(n.all("numFmt"), nothing)[0].attr("val") }

func spell(n int, format string) (text string) {
	switch {
	case format == "none":
	case format == "decimalZero" && n < 10:
		text = "0" + strconv.Itoa(n)
	case strings.HasSuffix(format, "Letter") && n > 0 && n <= 26*4:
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
