package fields

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/page/number"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

var plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// convert gives an item its field's type. found is false if the regex passes it over.
// A value that can't have the type is nil, with a warning.
func (r *reader) convert(f *field, name string, it item) (value any, found bool, err error) {
	if f.regex == nil && f.Type == Exists {
		return true, true, nil
	}
	if _, isNumber := it.value.(json.Number); f.regex == nil && (f.Type == "" || f.Type == Number && isNumber) {
		return it.value, true, nil
	}
	text, problem := f.text(r.ctx, it)
	if problem != nil {
		r.warn(name, problem)
		return nil, true, nil
	}
	if f.regex != nil {
		groups := f.regex.FindStringSubmatch(text)
		if groups == nil {
			return nil, false, nil
		}
		text = groups[min(1, len(groups)-1)]
	}
	switch value = text; f.Type {
	case Exists:
		value = true
	case URL:
		if value, problem = weburl.Resolve(it.base, text); problem != nil || strings.TrimSpace(text) == "" {
			problem = fmt.Errorf("%.60q is not a URL, or is relative on a page that has none", weburl.Mask(text))
		}
	case Number:
		// Data that is meant for programs has a decimal point in every language.
		if forPrograms := f.source == fromJSON || f.Attribute == "content" || f.Attribute == "value"; forPrograms && plainNumber.MatchString(text) {
			value, problem = number.Parse(text, '.')
		} else if value, problem = number.Parse(text, 0); errors.Is(problem, number.ErrAmbiguous) {
			language, err := r.pageLanguage()
			if err != nil {
				return nil, false, err
			}
			value, problem = number.Parse(text, number.DecimalSign(language))
		}
	}
	if problem != nil {
		r.warn(name, problem)
		return nil, true, nil
	}
	return value, true, nil
}

// text returns what the regex is run on.
func (f *field) text(ctx context.Context, it item) (string, error) {
	switch it.value.(type) {
	case map[string]any, []any:
		return "", errors.New("the JSON there is an object or a list: make the path longer")
	}
	text := fmt.Sprint(it.value)
	if f.Type != HTML && f.Type != Markdown {
		return text, nil
	}
	// Markup is parsed again, so that a browser's spelling of it and a Document's come out the same.
	nodes, err := html.ParseFragment(strings.NewReader(text), element.New(atom.Template))
	if err != nil {
		return "", err
	}
	root := element.New(atom.Div, nodes...)
	if f.Type == Markdown {
		if len(nodes) != 1 || nodes[0].Type != html.ElementNode {
			nodes = []*html.Node{root}
		}
		return markdown.Convert(ctx, root, markdown.Options{URL: it.base, Chosen: true, Content: nodes})
	}
	for n := range root.Descendants() {
		if n.DataAtom == atom.Template {
			n.FirstChild, n.LastChild = nil, nil
		}
	}
	var markup strings.Builder
	for _, n := range nodes {
		if err := html.Render(&markup, n); err != nil {
			return "", err
		}
	}
	return markup.String(), nil
}
