package markdown

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	copyWords      = element.NewVocabulary("copy copybtn copybutton clipboard")
	copyLabels     = element.NewVocabulary("copy copied copycode copycopied copytoclipboard copypage copylink")
	permalinkWords = element.NewVocabulary("headerlink permalink anchor hashlink")
	iconClasses    = element.NewVocabulary("materialicons materialsymbols")
)

// tidy removes the controls that sit among the content, and reduces code and formulas to their source.
func tidy(parent *html.Node) {
	var next *html.Node
	for n := parent.FirstChild; n != nil; n = next {
		if next = n.NextSibling; n.Type != html.ElementNode {
			continue
		}
		words := element.Words(element.Attr(n, "class"))
		switch {
		case isGutter(n, words) || isCopyButton(n, words) || isPermalink(n, words) || iconClasses.HasAny(words):
			parent.RemoveChild(n)
		case isCodeBlock(n):
			tidyCode(n)
		case n.DataAtom == atom.Math || element.Attr(n, "class") == "katex":
			tidyFormula(n)
		default:
			tidy(n)
		}
	}
}

func isCopyButton(n *html.Node, words []string) bool {
	button := n.DataAtom == atom.Button || element.Attr(n, "role") == "button"
	named := copyWords.HasAny(words)
	if !button && !named {
		return false
	}
	return button && named || copyLabels[strings.Join(element.Words(element.Text(n)), "")] && element.Find(n, atom.Pre, atom.Code) == nil
}

// isPermalink knows a link to a place in the page that shows a sign, such as # or ¶, in place of words.
func isPermalink(n *html.Node, words []string) bool {
	if n.DataAtom != atom.A || !strings.Contains(element.Attr(n, "href"), "#") {
		return false
	}
	text := strings.TrimSpace(element.Text(n))
	if !strings.ContainsFunc(text, isAlphanumeric) {
		// A manual may link an operator to its entry.
		isOperator := strings.ContainsAny(text, "&|?=+-*/%!<>~") && !permalinkWords.HasAny(words) && !strings.HasPrefix(element.Attr(n, "href"), "#")
		if isOperator || element.Find(n, atom.Code) != nil || n.Parent.DataAtom == atom.Code && text != "" {
			return false
		}
		return element.Find(n, atom.Img) == nil || permalinkWords.HasAny(words)
	}
	return permalinkWords.HasAny(words) && (strings.EqualFold(text, "permalink") || strings.EqualFold(text, "link"))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

// tidyFormula keeps a formula once, as TeX where the page has that. Typesetters write each formula two or three times.
func tidyFormula(n *html.Node) {
	source := element.Attr(n, "alttext")
	if annotation := element.Find(n, atom.Annotation); annotation != nil {
		source = element.Text(annotation)
	}
	if source = strings.TrimSpace(printable(source)); source == "" {
		return
	}
	for _, child := range element.Children(n) {
		n.RemoveChild(child)
	}
	element.Rename(n, atom.Code)
	n.AppendChild(element.NewText("$" + source + "$"))
}
