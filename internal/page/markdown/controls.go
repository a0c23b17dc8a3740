package markdown

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// longestLabel is the most bytes that a control's text has.
const longestLabel = 60

var (
	copyWords      = element.NewVocabulary("copy copybtn copybutton clipboard")
	copyLabels     = element.NewVocabulary("copy copied copycode copycopied copytoclipboard copypage copylink")
	permalinkWords = element.NewVocabulary("headerlink permalink anchor hashlink")
	editWords      = element.NewVocabulary("editsection sectionedit editlink editthispage editpage")
	editLabels     = element.NewVocabulary("edit editsource editeditsource editthispage editpage editongithub editthispageongithub")
	iconClasses    = element.NewVocabulary("materialicons materialsymbols")
)

// isControl knows what a reader presses, and does not read. words are those of its class.
func isControl(n *html.Node, words []string) bool {
	if isGutter(n, words) || isPermalink(n, words) || iconClasses.HasAny(words) && !standsForCell(n) {
		return true
	}
	inSentence := element.HasWords(n.PrevSibling) &&
		(element.HasWords(n.NextSibling) || element.IsBlock(n.Parent) && n.Parent.DataAtom == atom.P)
	return !inSentence && (isCopyButton(n, words) || isEditLink(n, words))
}

func isCopyButton(n *html.Node, words []string) bool {
	button := n.DataAtom == atom.Button || element.Attr(n, "role") == "button"
	named := copyWords.HasAny(words)
	if !button && !named {
		return false
	}
	label, isShort := element.ShortText(n, longestLabel)
	if !isShort || element.Find(n, atom.Pre, atom.Code, atom.Img) != nil {
		return false
	}
	// The button that hides an example's prompts shows one.
	isSign := label != "" && !strings.ContainsFunc(label, element.IsAlphanumeric)
	return named && (button || isSign) || copyLabels[strings.Join(element.Words(label), "")]
}

// isEditLink knows a link to an editor, with the brackets around it.
func isEditLink(n *html.Node, words []string) bool {
	named := editWords.HasAny(words)
	if !named && n.DataAtom != atom.A && n.DataAtom != atom.Span {
		return false
	}
	label, isShort := element.ShortText(n, longestLabel)
	link := n
	if n.DataAtom != atom.A {
		link = element.Find(n, atom.A)
	}
	if !isShort || link == nil {
		return false
	}
	// A manual may well have a page that is called Edit.
	href, key := element.Attr(link, "href"), strings.Join(element.Words(label), "")
	leadsToEditor := strings.Contains(href, "=edit") || strings.Contains(href, "/edit/") || strings.HasSuffix(href, "/edit")
	return named || editLabels[key] && (leadsToEditor || key != "edit" || strings.HasPrefix(label, "["))
}

// isPermalink knows a link to a place in the page that shows a sign, such as # or ¶, in place of words.
func isPermalink(n *html.Node, words []string) bool {
	if n.DataAtom != atom.A || !strings.Contains(element.Attr(n, "href"), "#") {
		return false
	}
	text, isShort := element.ShortText(n, longestLabel)
	if !isShort {
		return false
	}
	if !strings.ContainsFunc(text, element.IsAlphanumeric) {
		// A manual may link an operator to its entry.
		isOperator := strings.ContainsAny(text, "&|?=+-*/%!<>~") && !permalinkWords.HasAny(words) &&
			!strings.HasPrefix(element.Attr(n, "href"), "#")
		after := n.NextSibling
		inSentence := element.HasWords(n.PrevSibling) && after != nil && after.Type == html.TextNode && strings.TrimSpace(after.Data) != ""
		if isOperator || inSentence && text != "" && !permalinkWords.HasAny(words) || element.Find(n, atom.Code, atom.Math) != nil ||
			n.Parent.DataAtom == atom.Code && text != "" {
			return false
		}
		return element.Find(n, atom.Img) == nil || permalinkWords.HasAny(words)
	}
	return permalinkWords.HasAny(words) && (strings.EqualFold(text, "permalink") || strings.EqualFold(text, "link"))
}
