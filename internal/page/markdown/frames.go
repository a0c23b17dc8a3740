package markdown

import (
	"context"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// deepest is how far elements nest, as in an HTML parser. Those below become siblings.
const deepest = 512

// A Frame is one document as the page script has written it out. It is no HTML, which could not hold all that scripts build.
type Frame struct {
	ID   string
	Base string
	// Tokens start with their kind: < and a tag, = and an attribute's name and value, ' and text,
	// # and the ID of the frame that the element holds, or > for the element's end.
	Tokens []string
}

// FromFrames returns the Markdown of a rendered page, whose main frame is first.
// With chosen it converts the elements that have ContentMark.
func FromFrames(ctx context.Context, frames []Frame, chosen bool) (Result, error) {
	if len(frames) == 0 {
		return Result{}, nil
	}
	root, found := buildTree(frames)
	result, err := resultOf(ctx, root, Options{URL: frames[0].Base, Rendered: true, Chosen: chosen})
	result.Found = found
	return result, err
}

// buildTree puts each frame in its place in the first. found says whether any element has ContentMark.
func buildTree(frames []Frame) (root *html.Node, found bool) {
	b := &treeBuilder{unplaced: map[string]Frame{}}
	for _, frame := range frames[1:] {
		b.unplaced[frame.ID] = frame
	}
	root = &html.Node{Type: html.DocumentNode}
	b.build(root, frames[0], 0)
	return root, b.found
}

type treeBuilder struct {
	unplaced map[string]Frame
	found    bool
}

// build adds a frame's nodes to root, which is at the given depth.
func (b *treeBuilder) build(root *html.Node, frame Frame, depth int) {
	// A selector such as body also matches in a tracker's hidden frame, which nobody has meant to choose.
	unseen := false
	for n := root; n != nil; n = n.Parent {
		unseen = unseen || element.Has(n, HiddenMark)
	}
	open := []*html.Node{root}
	for _, token := range frame.Tokens {
		current, parent := open[len(open)-1], open[max(0, min(len(open)-1, deepest-depth))]
		switch kind, rest := token[0], token[1:]; kind {
		case '<':
			n := &html.Node{Type: html.ElementNode, Data: rest, DataAtom: atom.Lookup([]byte(rest))}
			// The page has one body, and its address comes with each frame.
			if n.DataAtom == atom.Base {
				element.Rename(n, atom.Meta)
			} else if depth > 0 && (n.DataAtom == atom.Html || n.DataAtom == atom.Body) {
				element.Rename(n, atom.Div)
			}
			parent.AppendChild(n)
			open = append(open, n)
		case '=':
			name, value, _ := strings.Cut(rest, " ")
			if name != ContentMark || !unseen {
				current.Attr, b.found = append(current.Attr, html.Attribute{Key: name, Val: value}), b.found || name == ContentMark
			}
		case '\'':
			// Frameworks write one run of text as several nodes, which a parser would have joined.
			if last := parent.LastChild; last != nil && last.Type == html.TextNode && len(last.Data) < 1<<16 {
				last.Data += rest
			} else if rest != "" {
				parent.AppendChild(element.NewText(rest))
			}
		case '#':
			if held, ok := b.unplaced[rest]; ok {
				delete(b.unplaced, rest)
				element.Rename(current, atom.Div)
				element.Set(current, BaseMark, held.Base)
				b.build(current, held, depth+len(open))
			}
		case '>':
			open = open[:len(open)-1]
		}
	}
}
