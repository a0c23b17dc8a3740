package markdown

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	letteredStyle = regexp.MustCompile(`(lower|upper)-(alpha|latin|roman)`)
	letteredTypes = map[string]string{"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}
)

// spellLetters puts the letters of a list's items in their text. Markdown has no such lists, and a text may say "see (b)".
func spellLetters(list *html.Node) {
	if list.DataAtom != atom.Ol || letterOf(list, 1) == "" {
		return
	}
	number, step := firstNumber(list)
	for item := range list.ChildNodes() {
		if item.DataAtom == atom.Li {
			number = numberIn(item, "value", number)
			line := firstLineOf(item)
			line.InsertBefore(element.NewText(cmp.Or(letterOf(list, number), strconv.Itoa(number))+". "), line.FirstChild)
			number += step
		}
	}
	element.Rename(list, atom.Ul)
}

// letterOf returns what a list shows in place of a number, or "".
func letterOf(list *html.Node, number int) (label string) {
	style := cmp.Or(letteredStyle.FindString(element.Attr(list, LookMark)), letteredTypes[element.Attr(list, "type")])
	switch {
	case style == "" || number < 1 || number >= 100:
	case strings.HasSuffix(style, "roman"):
		label = strings.Split(",x,xx,xxx,xl,l,lx,lxx,lxxx,xc", ",")[number/10] + strings.Split(",i,ii,iii,iv,v,vi,vii,viii,ix", ",")[number%10]
	default:
		for ; number > 0; number = (number - 1) / 26 {
			label = string(rune('a'+(number-1)%26)) + label
		}
	}
	if strings.HasPrefix(style, "upper") {
		return strings.ToUpper(label)
	}
	return label
}

// firstLineOf returns the element whose text starts an item.
func firstLineOf(item *html.Node) *html.Node {
	for child := range item.ChildNodes() {
		if child.DataAtom == atom.P || child.DataAtom == atom.Div {
			return firstLineOf(child)
		}
		if child.Type == html.ElementNode || strings.TrimSpace(child.Data) != "" {
			break
		}
	}
	return item
}
