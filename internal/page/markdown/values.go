package markdown

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var textTypes = map[string]bool{"": true, "text": true, "url": true, "number": true, "date": true, "email": true, "tel": true}

// fieldValue returns what a field states: text to copy, or a value in a cell or a sentence. Other fields are controls.
func fieldValue(field *html.Node) *html.Node {
	value := cmp.Or(element.Attr(field, valueMark), element.Attr(field, "value"))
	switch {
	case value != "":
	case field.DataAtom == atom.Textarea:
		value = element.Text(field)
	case field.DataAtom == atom.Select:
		for option := range field.Descendants() {
			if option.DataAtom == atom.Option && (value == "" || element.Has(option, "selected")) {
				value = element.Text(option)
			}
		}
	}
	text, isFixed := element.NewText(printable(value)), element.Has(field, "readonly")
	switch {
	case strings.TrimSpace(value) == "":
		return nil
	case standsForCell(field) || element.HasWords(field.PrevSibling) && element.HasWords(field.NextSibling):
		return text
	case isFixed && field.DataAtom == atom.Textarea:
		return element.New(atom.Pre, text)
	case isFixed:
		return element.New(atom.Code, text)
	}
	return nil
}

// recording returns a link to a video or a sound that a reader can play. One with no controls is a background.
func recording(player *html.Node) *html.Node {
	source := element.Attr(player, "src")
	if inner := element.Find(player, atom.Source); source == "" && inner != nil {
		source = element.Attr(inner, "src")
	}
	if source == "" || !element.Has(player, "controls") || strings.HasPrefix(source, "blob:") || strings.HasPrefix(source, "data:") {
		return nil
	}
	name := path.Base(source[:strings.IndexAny(source+"?", "?#")])
	link := element.New(atom.A, element.NewText(printable(cmp.Or(element.Attr(player, "title"), element.Attr(player, "aria-label"), name))))
	element.Set(link, "href", source)
	return link
}
