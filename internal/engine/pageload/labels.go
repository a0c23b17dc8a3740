package pageload

import (
	"context"
	"strings"

	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/engine/shortcut"
	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/selectors"
)

var buttons, _ = selectors.Parse("button") // it is valid

// plainButtons returns the buttons of the page's own HTML.
func (p *Page) plainButtons(ctx context.Context) []*html.Node {
	found, _ := p.document.Elements(ctx, buttons) // without them, the page keeps its labels and disagrees
	return found
}

// drawnLabels returns what the scripts of a rendered page have written on its buttons.
func (p *Page) drawnLabels(ctx context.Context) shortcut.Labels {
	labels, plain := shortcut.Labels{}, p.plainButtons(ctx)
	if len(plain) == 0 {
		return nil
	}
	for drawn, err := range p.live.Current(ctx, buttons, "") {
		if err != nil || len(plain) == 0 {
			return nil
		}
		if served := labelOf(plain[0]); served != drawn.Text && holdsOnlyText(plain[0]) {
			labels[served] = drawn.Text
		}
		plain = plain[1:]
	}
	return labels
}

// relabel writes labels on the buttons of the page's own HTML.
func (p *Page) relabel(ctx context.Context, labels shortcut.Labels) {
	if len(labels) == 0 {
		return
	}
	for _, button := range p.plainButtons(ctx) {
		if label, found := labels[labelOf(button)]; found && holdsOnlyText(button) {
			button.FirstChild.Data = label
		}
	}
}

// labelSigns sets apart a page with a button that the scripts may label otherwise than those of the samples.
func (p *Page) labelSigns(ctx context.Context, labels shortcut.Labels) (signs []string) {
	if len(labels) == 0 {
		return nil
	}
	for _, button := range p.plainButtons(ctx) {
		signs = append(signs, "the label "+labelOf(button))
	}
	return signs
}

func holdsOnlyText(n *html.Node) bool {
	return n.FirstChild != nil && n.FirstChild == n.LastChild && n.FirstChild.Type == html.TextNode
}

func labelOf(button *html.Node) string {
	return strings.Join(strings.Fields(element.Text(button)), " ")
}
