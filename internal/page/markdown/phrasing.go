package markdown

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/maincontent"
)

var emphasis = map[atom.Atom]string{
	atom.B: "strong", atom.Strong: "strong", atom.I: "em", atom.Em: "em", atom.Del: "del", atom.S: "del", atom.Strike: "del",
}

func (w *writer) text(n *html.Node) {
	kind := textToken
	if w.inCode {
		kind = codeToken
	}
	if !looks(n.Parent, lookLines) {
		w.words(kind, n.Data)
		return
	}
	for line := range strings.Lines(n.Data) {
		w.words(kind, line)
		if strings.HasSuffix(line, "\n") {
			w.lineBreak()
		}
	}
}

// inline writes an element that is part of a line.
func (w *writer) inline(n *html.Node) {
	if runsOn(n) {
		w.space(false)
	}
	w.setOff(n)
	switch {
	case n.DataAtom == atom.Br:
		w.lineBreak()
	case n.DataAtom == atom.Img:
		w.image(n)
	case n.DataAtom == atom.Math:
		w.formula(n)
	case n.DataAtom == atom.A:
		w.link(n)
	case n.DataAtom == atom.Sup || n.DataAtom == atom.Sub:
		w.script(n)
	case n.DataAtom == atom.Q && !w.inCode:
		w.between("“", "”", n)
	case n.DataAtom == atom.Rt:
		w.between("(", ")", n)
	case isCode(n) && !w.inCode:
		w.inCode = true
		w.children(n)
		w.inCode = false
	case emphasis[n.DataAtom] != "" && !w.inCode && !isInScript(n):
		w.marked(mark{tag: emphasis[n.DataAtom]}, func() { w.children(n) })
	default:
		w.children(n)
	}
	w.setOff(n)
}

// setOff keeps an element apart from its neighbours as its styles do. A single letter is a drop cap, or part of an animated word.
func (w *writer) setOff(n *html.Node) {
	isLine := looks(n, lookLine)
	if !isLine && !looks(n, lookApart) || n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
		return
	}
	text, isShort := element.ShortText(n, 4)
	switch letters := []rune(text); {
	case isShort && len(letters) == 1 && unicode.IsLetter(letters[0]):
	case isLine && (text != "" || !isShort):
		w.lineBreak()
	default:
		w.apart = true
	}
}

// marked calls write with a mark in force, unless one of its kind is.
func (w *writer) marked(m mark, write func()) {
	if slices.ContainsFunc(w.wanted, func(other mark) bool { return other.tag == m.tag }) {
		write()
		return
	}
	w.wanted = append(w.wanted, m)
	write()
	w.wanted = w.wanted[:len(w.wanted)-1]
}

func (w *writer) between(before, after string, n *html.Node) {
	w.words(textToken, before)
	w.children(n)
	w.words(textToken, after)
}

func (w *writer) link(a *html.Node) {
	href := element.Attr(a, "href")
	address := target(a, href)
	if address == "" || w.inHeading && strings.HasPrefix(href, "#") {
		w.children(a)
		return
	}
	// A Markdown link can't hold blocks, so a card's link moves to its heading, or else to its first text.
	label := cardLabel(a)
	if label == nil {
		w.marked(mark{"a", address}, func() { w.children(a) })
		return
	}
	w.cardLinks[label] = address
	w.children(a)
}

// cardLabel returns nil for a link that holds no block.
func cardLabel(a *html.Node) *html.Node {
	var text, image *html.Node
	isCard := false
	for n := range a.Descendants() {
		switch {
		case element.HeadingLevel(n) > 0 && strings.TrimSpace(element.Text(n)) != "":
			return n
		case n.DataAtom == atom.Img:
			image = cmp.Or(image, n)
		case text == nil && n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" && n.Parent.DataAtom != atom.Pre:
			text = n
		}
		isCard = isCard || element.IsBlock(n)
	}
	if !isCard {
		return nil
	}
	if text != nil && text.Parent != a && !slices.ContainsFunc(element.Children(text.Parent), element.IsBlock) {
		return text.Parent
	}
	return cmp.Or(text, image)
}

func (w *writer) image(img *html.Node) {
	address := imageTarget(img)
	alt := strings.Join(strings.Fields(printable(element.Attr(img, "alt"))), " ")
	// A picture inside a file or the page has no address. Its place and its description are kept.
	if source := element.Attr(img, "src"); address == "" && !strings.HasPrefix(source, "cid:") {
		const longestPlaceholder = 2000
		switch {
		// An image that is all data, as an emoji or a tick may be, still says its part.
		case standsForCell(img) || element.HasWords(img.PrevSibling) && element.HasWords(img.NextSibling):
			w.words(textToken, alt)
			return
		case element.Has(img, maincontent.CaptionMark):
			w.words(textToken, printable(element.Attr(img, "title")))
			return
		case len(source) <= longestPlaceholder || alt == "":
			return
		}
	}
	if w.asHTML {
		w.add(rawToken, `<img src="`+html.EscapeString(address)+`" alt="`+html.EscapeString(alt)+`">`)
		return
	}
	if title := strings.Join(strings.Fields(printable(element.Attr(img, "title"))), " "); title != "" && title != alt {
		address += ` "` + Escape(strings.ReplaceAll(title, `"`, "'")) + `"`
	}
	w.add(rawToken, "!["+Escape(alt)+"]("+address+")")
}

func (w *writer) formula(n *html.Node) {
	text := formulaText(n)
	switch {
	case text == "":
	case w.asHTML:
		w.add(textToken, text)
	case element.Has(n, "display"):
		w.endParagraph()
		w.add(rawToken, text)
		w.endParagraph()
	default:
		w.add(rawToken, text)
	}
}

var (
	ordinalEndings = element.NewVocabulary("st nd rd th er re ème tm")
	// shortEndings make an ordinal of a number, and are exponents after a letter.
	shortEndings = element.NewVocabulary("e o a")
)

// script writes a superscript as 10^6 and a subscript as 10_2 or x_i, which would else be read as 106, 102 and xi. H2O needs no sign.
func (w *writer) script(n *html.Node) {
	text, _ := element.ShortText(n, 200)
	last, next, sign := w.lastRune(), runeAfter(n), "^"
	if n.DataAtom == atom.Sub {
		sign = "_"
	}
	isPlain := func(r rune) bool { return !element.IsAlphanumeric(r) }
	isNumber := !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	isCount := sign == "_" && isNumber && !unicode.IsDigit(last) && !unicode.IsDigit(next)
	isOrdinal := sign == "^" && (ordinalEndings[strings.ToLower(text)] || shortEndings[text] && (unicode.IsDigit(last) || text == "o"))
	isBracketed := strings.HasPrefix(text, "[") || element.Find(n, atom.A) != nil
	switch {
	case strings.ContainsRune("/⁄", last) && sign == "_":
		w.children(n)
	case strings.ContainsRune("/⁄", next) && isNumber && sign == "^" && isBeforeDenominator(n):
		w.words(textToken, map[bool]string{true: " "}[unicode.IsDigit(last)]+text)
	case last == 0 || unicode.Is(unicode.Ps, last) || isCount || isOrdinal || isBracketed || !strings.ContainsFunc(text, element.IsAlphanumeric) || w.isCents(text):
		w.children(n)
	case strings.ContainsFunc(strings.TrimLeft(text, "-−"), isPlain) || element.IsAlphanumeric(next) && next < unicode.MaxLatin1:
		w.between(sign+"(", ")", n)
	default:
		w.between(sign, "", n)
	}
}

// isBeforeDenominator knows the 1 of <sup>1</sup>/<sub>2</sub>.
func isBeforeDenominator(n *html.Node) bool {
	under := n.NextSibling.NextSibling
	return under != nil && under.DataAtom == atom.Sub
}

// isInScript knows emphasis that would come between a script and its sign.
func isInScript(n *html.Node) bool {
	for range 4 {
		n = n.Parent
		if n == nil || n.DataAtom == atom.Sup || n.DataAtom == atom.Sub {
			return n != nil
		}
	}
	return false
}

// isCents knows the raised part of $19.99.
func (w *writer) isCents(text string) bool {
	if len(text) != 2 || !strings.ContainsRune(".,", w.lastRune()) {
		return false
	}
	var before string
	for _, t := range w.tokens[max(0, len(w.tokens)-4):] {
		before += t.text
	}
	amount := strings.TrimRight(before, "0123456789.,")
	return len(before)-len(amount) > 1 && (unicode.Is(unicode.Sc, lastRune(amount)) || strings.TrimSpace(amount) == "")
}

// runeAfter returns the first character of what follows n in its parent, unless that is another script.
func runeAfter(n *html.Node) rune {
	next := n.NextSibling
	if next == nil || next.DataAtom == atom.Sup || next.DataAtom == atom.Sub || element.IsBlock(next) {
		return 0
	}
	for next.FirstChild != nil {
		next = next.FirstChild
	}
	if next.Type != html.TextNode {
		return 0
	}
	return firstRune(next.Data)
}

// runsOn reports whether n and the element before it are separate words that only styles keep apart.
func runsOn(n *html.Node) bool {
	before := n.PrevSibling
	if before == nil || before.Type != html.ElementNode || element.IsBlock(before) {
		return false
	}
	if n.DataAtom == atom.Sup || n.DataAtom == atom.Sub || n.DataAtom == atom.Rt || n.Parent.DataAtom == atom.Code {
		return false
	}
	isControl := n.DataAtom == atom.A || n.DataAtom == atom.Button || n.DataAtom == atom.Label || element.Attr(n, "role") == "tab"
	if n.DataAtom == before.DataAtom && isControl {
		return true
	}
	left := element.Text(before)
	last, first := lastRune(left), firstRune(element.Text(n))
	return len(left) > 1 && element.IsAlphanumeric(last) &&
		(unicode.IsUpper(first) || unicode.Is(unicode.Sc, first) || unicode.IsLetter(last) && unicode.IsDigit(first))
}
