package markdown

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	imageExtensions = element.NewVocabulary(".svg .png .jpg .jpeg .gif .webp .avif")
	tickWords       = element.NewVocabulary("check checkmark tick yes done")
	crossWords      = element.NewVocabulary("times xmark cross close x")
)

// standIn returns what is read in place of an element that has no text of the usual kind, or nil.
func standIn(n *html.Node) *html.Node {
	if formula := formulaOf(n); formula != nil {
		return formula
	}
	var text string
	switch {
	case embeddedFile(n) != "":
		link := element.New(atom.A, element.NewText(printable(cmp.Or(element.Attr(n, "title"), path.Base(embeddedFile(n))))))
		element.Set(link, "href", cmp.Or(element.Attr(n, "data"), element.Attr(n, "src")))
		return link
	case n.DataAtom == atom.Object || n.DataAtom == atom.Embed:
		return embeddedImage(n)
	case n.DataAtom == atom.Video || n.DataAtom == atom.Audio:
		return recording(n)
	case n.DataAtom == atom.Select || n.DataAtom == atom.Textarea || n.DataAtom == atom.Input && textTypes[element.Attr(n, "type")]:
		return fieldValue(n)
	case n.DataAtom == atom.Input || element.Attr(n, "role") == "checkbox" && n.FirstChild == nil:
		text = checkboxSign(n)
	case n.DataAtom == atom.Svg:
		if words := diagramWords(n); words != nil {
			return words
		}
		text = iconText(n)
	case n.FirstChild == nil && (n.DataAtom == atom.I || n.DataAtom == atom.Span):
		text = iconText(n)
	}
	if text == "" {
		return nil
	}
	return element.NewText(printable(text))
}

// embeddedFile returns the path of the PDF that n shows, if it shows one.
func embeddedFile(n *html.Node) string {
	if n.DataAtom != atom.Object && n.DataAtom != atom.Embed && n.DataAtom != atom.Iframe {
		return ""
	}
	source := cmp.Or(element.Attr(n, "data"), element.Attr(n, "src"))
	file := source[:strings.IndexAny(source+"?", "?#")]
	if element.Attr(n, "type") != "application/pdf" && !strings.EqualFold(path.Ext(file), ".pdf") {
		return ""
	}
	return file
}

func embeddedImage(n *html.Node) *html.Node {
	source := cmp.Or(element.Attr(n, "data"), element.Attr(n, "src"))
	file, _, _ := strings.Cut(source, "?")
	if !strings.HasPrefix(element.Attr(n, "type"), "image/") && !imageExtensions[strings.ToLower(path.Ext(file))] {
		return nil
	}
	fallback, _ := element.ShortText(n, 200)
	img := element.New(atom.Img)
	img.Attr = []html.Attribute{
		{Key: "src", Val: source}, {Key: "alt", Val: cmp.Or(element.Attr(n, "aria-label"), element.Attr(n, "title"), fallback)},
	}
	return img
}

// checkboxSign shows a box that states something, in a cell or a list of tasks. Others are controls.
func checkboxSign(n *html.Node) string {
	if element.Attr(n, "type") != "checkbox" && element.Attr(n, "role") != "checkbox" {
		return ""
	}
	if !standsForCell(n) && !element.Has(n, "disabled") {
		return ""
	}
	if element.Has(n, "checked") || element.Attr(n, "aria-checked") == "true" {
		return "☑ "
	}
	return "☐ "
}

// diagramWords returns the labels of a drawing, a line for each, or nil if it has none.
func diagramWords(svg *html.Node) *html.Node {
	labels := element.New(atom.Span)
	var collect func(*html.Node)
	collect = func(parent *html.Node) {
		for n := range parent.ChildNodes() {
			if n.Type != html.ElementNode || n.Data == "defs" || n.Data == "symbol" || element.Has(n, HiddenMark) {
				continue
			}
			if n.Data != "text" && !strings.EqualFold(n.Data, "foreignObject") {
				collect(n)
				continue
			}
			var words []string
			for below := range n.Descendants() {
				if below.Type == html.TextNode && below.Parent.DataAtom != atom.Style {
					words = append(words, strings.Fields(printable(below.Data))...)
				}
			}
			if len(words) == 0 {
				continue
			}
			if labels.FirstChild != nil {
				labels.AppendChild(element.New(atom.Br))
			}
			labels.AppendChild(element.NewText(strings.Join(words, " ")))
		}
	}
	collect(svg)
	if labels.FirstChild == nil {
		return nil
	}
	return labels
}

// iconText returns the name of an icon that is all of a cell or a figure, or a word of a sentence.
func iconText(n *html.Node) string {
	label := cmp.Or(element.Attr(n, "aria-label"), element.Attr(n, "title"))
	if title := element.Find(n, atom.Title); title != nil && label == "" {
		label = element.Text(title)
	}
	inSentence := element.HasWords(n.PrevSibling) && element.HasWords(n.NextSibling) && element.Attr(n, "aria-hidden") != "true"
	if label != "" && (inSentence || n.Parent != nil && n.Parent.DataAtom == atom.Figure) {
		return label
	}
	if !standsForCell(n) {
		return ""
	}
	names := element.Attr(n, "class") + " " + element.Attr(n, "data-icon")
	for use := range n.ChildNodes() {
		names += " " + element.Attr(use, "href") + " " + element.Attr(use, "xlink:href")
	}
	switch words := element.Words(names); {
	case label != "":
		return label
	case tickWords.HasAny(words):
		return "✓"
	case crossWords.HasAny(words[max(0, len(words)-1):]) || crossWords.HasAny(element.Words(strings.ReplaceAll(names, "x-", "-"))):
		return "✗"
	}
	return ""
}

// standsForCell reports whether n is all that a table's cell shows, such as the tick in a list of features.
func standsForCell(n *html.Node) bool {
	const farthest, longest = 3, 200
	cell := n.Parent
	for range farthest {
		if cell == nil {
			break
		}
		if cell.DataAtom == atom.Td || cell.DataAtom == atom.Th || cellRoles[element.Attr(cell, "role")] != 0 {
			all, isShort := element.ShortText(cell, longest)
			own, _ := element.ShortText(n, longest)
			return isShort && all == own && element.Find(cell, atom.Img, atom.Button) == nil
		}
		cell = cell.Parent
	}
	return false
}

// copyFallbackImages copies the images of a <noscript> that has no text, and reports whether it is one.
// A lazy loader keeps its real image there, beside a placeholder.
func (f *flattener) copyFallbackImages(parent, noscript *html.Node, in *scope) bool {
	content := noscript
	if len(element.ChildElements(noscript)) == 0 {
		content, _ = html.Parse(strings.NewReader(element.Text(noscript)))
	}
	if content == nil || strings.TrimSpace(element.Text(content)) != "" {
		return false
	}
	for n := range content.Descendants() {
		if n.DataAtom == atom.Img && !parseStyle(element.Attr(n, "style")).hidden {
			img := element.New(atom.Img)
			img.Attr = append(withoutMarks(n.Attr), html.Attribute{Key: BaseMark, Val: in.base}, html.Attribute{Key: fallbackMark})
			parent.AppendChild(img)
		}
	}
	return true
}

// fallbackMark is on an image from a <noscript>.
const fallbackMark = "data-yoink-fallback"

// repeatsNeighbour reports whether a fallback image is there already, since its loader has run or has the address too.
func repeatsNeighbour(img *html.Node) bool {
	name := func(n *html.Node) string {
		address, _, _ := strings.Cut(imageTarget(n), "?")
		return address
	}
	for _, step := range []func(*html.Node) *html.Node{
		func(n *html.Node) *html.Node { return n.PrevSibling }, func(n *html.Node) *html.Node { return n.NextSibling },
	} {
		other := step(img)
		if other != nil && other.Type == html.TextNode {
			other = step(other)
		}
		if other != nil && other.DataAtom != atom.Img {
			other = element.Find(other, atom.Img)
		}
		if other == nil || element.Has(other, fallbackMark) || name(other) == "" {
			continue
		}
		if name(other) == name(img) || element.Attr(img, "alt") != "" && element.Attr(img, "alt") == element.Attr(other, "alt") {
			return true
		}
	}
	return false
}
