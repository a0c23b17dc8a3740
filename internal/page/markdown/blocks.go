package markdown

import (
	"context"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// deepestNesting is how far quotes and lists are indented. Every line repeats its indentation, so more would cost without bound.
const deepestNesting = 16

// A writer turns a tree into Markdown in one pass.
type writer struct {
	ctx context.Context
	out strings.Builder
	paragraph
	// containers are the quotes and list items that the next line is in.
	containers []container
	// tight is set if the next block needs no blank line before it.
	tight             bool
	inCode, inHeading bool
	// inCell makes blocks the lines of one paragraph. asHTML is set for a cell of a table that pipes can't show.
	inCell, asHTML bool
	// cardLinks has the address for each node that takes over the link around it.
	cardLinks map[*html.Node]string
}

// A container has one prefix for its first line, and one for the rest.
type container struct {
	first, rest string
	started     bool
}

func render(ctx context.Context, content *html.Node) (string, error) {
	w := &writer{ctx: ctx, cardLinks: map[*html.Node]string{}}
	w.children(element.New(atom.Div, content))
	w.endParagraph()
	return strings.TrimSuffix(w.out.String(), "\n"), context.Cause(ctx)
}

func (w *writer) children(parent *html.Node) {
	for n := parent.FirstChild; n != nil && w.ctx.Err() == nil; n = n.NextSibling {
		w.node(n)
	}
}

func (w *writer) node(n *html.Node) {
	switch address := w.cardLinks[n]; {
	case address != "":
		delete(w.cardLinks, n)
		w.marked(mark{"a", address}, func() { w.node(n) })
	case n.Type == html.TextNode:
		w.text(n)
	case looks(n, lookStruck):
		w.marked(mark{tag: "del"}, func() { w.element(n) })
	default:
		w.element(n)
	}
}

func (w *writer) element(n *html.Node) {
	if !element.IsBlock(n) {
		w.inline(n)
		return
	}
	w.endParagraph()
	switch {
	case n.DataAtom == atom.Pre:
		w.code(n)
	case n.DataAtom == atom.Table && !isLayout(n) && (!w.inCell || w.asHTML), n.DataAtom == atom.Table && w.asHTML:
		w.table(n)
	case n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Menu:
		w.list(n)
	case w.inCell:
		w.children(n)
	case element.HeadingLevel(n) > 0:
		w.heading(n)
	case n.DataAtom == atom.Blockquote:
		w.within(container{first: "> ", rest: "> "}, n)
	case n.DataAtom == atom.Hr:
		w.tight = false
		w.block(map[bool]string{false: "---", true: "___"}[len(w.containers) > 0]) // after a bullet, hyphens would swallow it
	default:
		w.children(n)
	}
	w.endParagraph()
}

func (w *writer) endParagraph() {
	if w.inCell {
		w.lineBreak()
	} else if len(w.tokens) > 0 {
		w.block(inlineMarkdown(w.take(), "  \n"))
	}
}

// block writes lines inside the open containers.
func (w *writer) block(text string) {
	if w.out.Len() > 0 && !w.tight {
		prefix := ""
		for _, c := range w.containers {
			if c.started {
				prefix += c.rest
			}
		}
		w.out.WriteString(strings.TrimRight(prefix, " ") + "\n")
	}
	w.tight = false
	for line := range strings.SplitSeq(text, "\n") {
		prefix := ""
		for i, c := range w.containers {
			if c.started {
				prefix += c.rest
			} else {
				prefix += c.first
			}
			w.containers[i].started = true
		}
		if line == "" {
			prefix = strings.TrimRight(prefix, " ")
		}
		w.out.WriteString(prefix + line + "\n")
	}
}

// within writes n's children in a container, and reports whether there was anything to write.
func (w *writer) within(c container, n *html.Node) bool {
	depth, before := len(w.containers), w.out.Len()
	if depth < deepestNesting {
		w.containers = append(w.containers, c)
	}
	w.children(n)
	w.endParagraph()
	w.containers = w.containers[:depth]
	return w.out.Len() > before
}

// line returns a writer for content that must stay on one line, with the marks that are in force.
func (w *writer) line() *writer {
	return &writer{ctx: w.ctx, cardLinks: w.cardLinks, inCell: true, paragraph: paragraph{wanted: w.wanted}}
}

func (w *writer) heading(n *html.Node) {
	line := w.line()
	line.inHeading = true
	line.children(n)
	// A heading's text can't start a block, so it needs no escape for that.
	text := strings.TrimPrefix(inlineMarkdown(append([]token{{kind: spaceToken}}, line.take()...), " "), " ")
	if open := strings.TrimRight(text, "#"); open != text && (open == "" || strings.HasSuffix(open, " ")) {
		text = open + `\` + text[len(open):]
	}
	if strings.TrimSpace(element.Text(n)) != "" {
		text = strings.Repeat("#", element.HeadingLevel(n)) + " " + text
	}
	if text != "" {
		w.block(text)
	}
}

func (w *writer) list(list *html.Node) {
	number, step := firstNumber(list)
	// Only a list that starts at 1 may follow its item's text at once.
	depth := len(w.containers)
	w.tight = w.tight || depth > 0 && w.containers[depth-1].started && list.Parent.DataAtom == atom.Li && number == 1
	for item := range list.ChildNodes() {
		if item.DataAtom != atom.Li {
			w.tight = w.tight && !element.HasWords(item) && item.Type == html.TextNode
			w.node(item)
			continue
		}
		w.endParagraph()
		bullet := "- "
		if list.DataAtom == atom.Ol {
			number = numberIn(item, "value", number)
			bullet = strconv.Itoa(max(number, 0)) + ". "
		}
		number += step
		if looks(item, lookStruck) {
			w.marked(mark{tag: "del"}, func() { w.item(bullet, item) })
		} else {
			w.item(bullet, item)
		}
	}
	w.tight = false
}

func firstNumber(list *html.Node) (number, step int) {
	if element.Has(list, "reversed") {
		return numberIn(list, "start", len(element.ChildElements(list))), -1
	}
	return numberIn(list, "start", 1), 1
}

func (w *writer) item(bullet string, item *html.Node) {
	if !w.inCell {
		w.tight = w.within(container{first: bullet, rest: strings.Repeat(" ", len(bullet))}, item) &&
			len(w.containers) < deepestNesting || w.tight
		return
	}
	if !w.inHeading {
		w.words(textToken, strings.Replace(bullet, "-", "•", 1))
	}
	w.children(item)
}

// numberIn reads an attribute that has a number of the size that Markdown's lists allow.
func numberIn(n *html.Node, attribute string, otherwise int) int {
	number, err := strconv.Atoi(element.Attr(n, attribute))
	if err != nil || number < 0 || number > 1e8 {
		return otherwise
	}
	return number
}

func (w *writer) code(pre *html.Node) {
	code := element.Text(pre)
	switch {
	case code == "":
	case w.asHTML:
		// A blank line would end the table's HTML.
		w.add(rawToken, "<pre>"+strings.ReplaceAll(html.EscapeString(code), "\n", "&#10;")+"</pre>")
	case w.inCell:
		w.words(codeToken, code)
	default:
		fence := strings.Repeat("`", max(3, longestRun(code, '`')+1))
		w.block(fence + element.Attr(pre, "lang") + "\n" + code + "\n" + fence)
	}
}
