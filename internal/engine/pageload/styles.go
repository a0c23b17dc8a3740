package pageload

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/engine/fetch"
	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/markdown"
	"github.com/yoink-browser/yoink/internal/page/stylesheet"
	"github.com/yoink-browser/yoink/internal/web/content"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// A larger sheet is a framework's, which is sure to have a rule that matters.
const mostSheets, mostSheetBytes = 256, 64 << 10

// stylesMatter reports whether the page is to be read as it is drawn, and its styles do not prove that this changes nothing.
func (p *Page) stylesMatter(ctx context.Context) bool {
	if !p.plan.Spec.AsDrawn {
		return false
	}
	root := p.document.Root()
	var links []string
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode:
		case markdown.GuessesHidden(n), element.Has(n, "style") && !stylesheet.IsDecorative(element.Attr(n, "style")):
			return true
		case n.DataAtom == atom.Style && !stylesheet.Parse(element.Text(n)).Spares(root):
			return true
		case n.DataAtom == atom.Link && strings.Contains(strings.ToLower(element.Attr(n, "rel")), "stylesheet"):
			links = append(links, element.Attr(n, "href"))
		}
	}
	if len(links) == 0 {
		return false
	}
	base, _ := weburl.Resolve(p.plan.URL, content.Read(root).Base) // a base that is no URL is ignored
	for _, link := range links {
		href, err := weburl.Resolve(cmp.Or(base, p.plan.URL), link)
		if err != nil || !p.isOwn(href) || !p.sheetAt(ctx, href).Spares(root) {
			return true
		}
	}
	return false
}

// sheetAt fetches a style sheet once for the run, or again while that fails.
func (p *Page) sheetAt(ctx context.Context, href string) *stylesheet.Sheet {
	l := p.loader
	if sheet, found := l.sheets.Get(href); found {
		return sheet
	}
	exchange, err := l.client.File(ctx, fetch.Request{
		URL: href, Source: p.plan.URL, Headers: http.Header{"Accept": {"text/css"}}, MaxSize: mostSheetBytes,
	})
	if err != nil || exchange.Cut != nil {
		return nil
	}
	var sheet *stylesheet.Sheet
	isCSS := exchange.Status == http.StatusOK && strings.HasPrefix(exchange.Header.Get("Content-Type"), "text/css")
	if isCSS && len(exchange.Body) <= mostSheetBytes && utf8.Valid(exchange.Body) {
		sheet = stylesheet.Parse(string(exchange.Body))
	}
	l.sheets.Add(href, sheet)
	return sheet
}
