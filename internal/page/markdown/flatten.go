package markdown

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/maincontent"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

var textless = element.NewVocabulary(`head title script style link meta template svg canvas object embed audio video map
	select textarea datalist noembed noframes rp`)

// A flattener copies what a reader can see or unfold, in reading order, with absolute addresses.
type flattener struct {
	ctx              context.Context
	opts             Options
	styles           *styles
	content, without map[*html.Node]bool
	// aboveContent holds the ancestors of chosen elements, which are kept even if they are hidden.
	aboveContent map[*html.Node]bool
	// controlled holds the ids of the panels that some tab or button unfolds.
	controlled map[string]bool
	// streamed holds the parts that React sent after the page, by the number of the place where each belongs.
	streamed map[string]*html.Node
	// hidden holds the copies that are to be removed.
	hidden []*html.Node
}

// A scope is what a node takes from the frame and the shadow root that it is in.
type scope struct {
	base  string
	host  *html.Node
	outer *scope
}

// flatten returns the copy, and what the page says of itself.
func flatten(ctx context.Context, root *html.Node, opts Options) (page *html.Node, hints maincontent.Hints) {
	f := &flattener{
		ctx: ctx, opts: opts, styles: &styles{}, content: map[*html.Node]bool{}, without: map[*html.Node]bool{},
		aboveContent: map[*html.Node]bool{}, controlled: map[string]bool{}, streamed: map[string]*html.Node{},
	}
	for _, n := range opts.Content {
		f.choose(n)
	}
	for _, n := range opts.Without {
		f.without[n] = true
	}
	hints, base := f.survey(root)
	page = element.New(atom.Div)
	f.copy(page, root, &scope{base: base})
	f.removeHidden(page)
	return page, hints
}

func (f *flattener) choose(n *html.Node) {
	f.content[n] = true
	for ; n != nil && !f.aboveContent[n]; n = n.Parent {
		f.aboveContent[n] = true
	}
}

func (f *flattener) survey(root *html.Node) (hints maincontent.Hints, base string) {
	for n := range root.Descendants() {
		switch {
		case n.Type != html.ElementNode || n.Namespace != "":
			continue
		case n.DataAtom == atom.Title && hints.Title == "":
			hints.Title = element.Text(n)
		case n.DataAtom == atom.Base && base == "" && element.Has(n, "href"):
			base, _ = weburl.Resolve(f.opts.URL, element.Attr(n, "href"))
		case n.DataAtom == atom.Script && element.Attr(n, "type") == "application/ld+json":
			noteKind(&hints, element.Text(n))
		case element.Has(n, "itemtype"):
			noteKind(&hints, element.Attr(n, "itemtype"))
		case n.DataAtom == atom.Meta && element.Attr(n, "property") == "og:type":
			hints.Story = hints.Story || element.Attr(n, "content") == "article"
		case n.DataAtom == atom.Style && !f.opts.Rendered && n.Parent.DataAtom != atom.Template:
			f.styles.add(n)
		}
		if f.opts.Rendered && element.Has(n, ContentMark) {
			f.choose(n)
		}
		if place, ok := strings.CutPrefix(element.Attr(n, "id"), "S:"); ok && !f.opts.Rendered && element.Has(n, "hidden") {
			f.streamed[place] = n
		}
		if ids := element.Attr(n, "aria-controls"); ids != "" && !element.Has(n, "aria-haspopup") {
			for id := range strings.FieldsSeq(ids) {
				f.controlled[id] = true
			}
		}
	}
	return hints, cmp.Or(base, f.opts.URL)
}

// noteKind reads what structured data calls the page.
func noteKind(hints *maincontent.Hints, schema string) {
	hints.Discussion = hints.Discussion || strings.Contains(schema, "DiscussionForumPosting") || strings.Contains(schema, "QAPage")
	hints.News = hints.News || strings.Contains(schema, "NewsArticle")
	hints.Story = hints.Story || hints.News
}

func (f *flattener) copy(parent, n *html.Node, in *scope) {
	switch {
	case f.ctx.Err() != nil:
		return
	case n.Type == html.TextNode:
		parent.AppendChild(element.NewText(printable(n.Data)))
		return
	case n.Type == html.DocumentNode:
		f.copyChildren(parent, n, in)
		return
	case n.Type != html.ElementNode || f.without[n] || f.opts.Rendered && element.Has(n, WithoutMark) || isDrawingOfScript(n):
		return
	case n.DataAtom == atom.Noscript && f.copyFallbackImages(parent, n, in):
		return
	case n.DataAtom == atom.Slot && in.host != nil && f.fillSlot(parent, n, in):
		return
	}
	replacement := standIn(n)
	if replacement == nil && textless[n.Data] {
		return
	}
	twin := &html.Node{Type: n.Type, DataAtom: n.DataAtom, Data: n.Data, Attr: slices.Clip(n.Attr)}
	if !f.opts.Rendered && slices.ContainsFunc(n.Attr, isMark) {
		twin.Attr = withoutMarks(n.Attr)
	}
	if base := element.Attr(twin, BaseMark); base != "" {
		in = &scope{base: base}
	}
	parent.AppendChild(twin)
	f.mark(twin, n)
	noteBase(twin, in.base)
	switch shadow := f.shadowRoot(n); {
	case replacement != nil:
		// A typesetter's classes say nothing of the formula's place in the page.
		element.Set(twin, "class", "")
		if !element.IsBlock(twin) {
			element.Rename(twin, atom.Span)
		}
		noteBase(replacement, in.base)
		twin.AppendChild(replacement)
	case shadow != nil:
		f.copyChildren(twin, shadow, &scope{base: in.base, host: n, outer: in})
	case n.DataAtom == atom.Iframe:
		f.copyMarkup(twin, element.Attr(n, "srcdoc"), in)
	case n.DataAtom == atom.Noscript:
		f.copyMarkup(twin, element.Text(n), in)
	default:
		f.copyChildren(twin, n, in)
	}
}

func withoutMarks(attributes []html.Attribute) []html.Attribute {
	return slices.DeleteFunc(slices.Clone(attributes), isMark)
}

func isMark(a html.Attribute) bool { return strings.HasPrefix(a.Key, "data-yoink-") }

func (f *flattener) copyChildren(parent, n *html.Node, in *scope) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		if child.DataAtom == atom.Template {
			child = f.copyStreamed(parent, child, in)
		} else {
			f.copy(parent, child, in)
		}
	}
}

// copyMarkup fills an element whose content the parser left as text. Such markup is not followed into more of its kind.
func (f *flattener) copyMarkup(twin *html.Node, markup string, in *scope) {
	element.Rename(twin, atom.Div)
	if f.opts.Rendered || markup == "" || in.host == nil && in.outer != nil {
		return
	}
	if parsed, err := html.Parse(strings.NewReader(markup)); err == nil {
		f.copyChildren(twin, parsed, &scope{base: in.base, outer: in})
	}
}

func (f *flattener) shadowRoot(host *html.Node) *html.Node {
	for child := range host.ChildNodes() {
		if child.DataAtom == atom.Template && element.Has(child, "shadowrootmode") {
			if f.opts.TemplateContent != nil {
				return cmp.Or(f.opts.TemplateContent(child), child)
			}
			return child
		}
	}
	return nil
}

// fillSlot copies the host's children that are assigned to a slot, and reports whether there were any.
func (f *flattener) fillSlot(parent, slot *html.Node, in *scope) (filled bool) {
	for child := range in.host.ChildNodes() {
		if child.DataAtom == atom.Template || element.Attr(child, "slot") != element.Attr(slot, "name") || f.without[child] {
			continue
		}
		f.copy(parent, child, in.outer)
		// A node is shown in one slot only.
		f.without[child] = true
		filled = filled || child.Type == html.ElementNode || strings.TrimSpace(child.Data) != ""
	}
	return filled
}

// printable drops what would drive a terminal or reorder text, and what only guides line breaking.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\u00a0' || r == '\f' || r == '\u2028' || r == '\u2029':
			return ' '
		case r < ' ' || 0x7f <= r && r < 0xa0 || r == '\u00ad' || r == '\u200b' || r == '\ufeff',
			'\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069':
			return -1
		}
		return r
	}, text)
}
