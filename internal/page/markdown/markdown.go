package markdown

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/maincontent"
)

// The attributes with which a page script marks a rendered page. See the package comment.
const (
	HiddenMark  = "data-yoink-hidden"
	OverlayMark = maincontent.OverlayMark
	LookMark    = "data-yoink-look"
	BaseMark    = "data-yoink-base"
	ContentMark = "data-yoink-content"
	WithoutMark = "data-yoink-without"
	valueMark   = "data-yoink-value"
)

// Options say what a tree is, and which parts of it to convert. The zero value finds the main content of plain HTML.
type Options struct {
	// URL is the page's address. Links are resolved against it and the page's <base>. With neither, they stay relative.
	URL string
	// Rendered says that a page script made the tree. Its marks are believed, and nothing is guessed from styles.
	Rendered bool
	// Chosen converts the elements in Content, or those with ContentMark, in place of the main content.
	// If there are none, the Markdown is empty.
	Chosen bool
	// Content and Without are elements of the tree. Those in Without are left out, as are those with WithoutMark.
	Content, Without []*html.Node
	// TemplateContent returns the node that holds the children of a <template>, for a tree that keeps them apart.
	TemplateContent func(*html.Node) *html.Node
}

// Convert returns the Markdown of a page, with no line break at its end. It does not change the tree.
func Convert(ctx context.Context, root *html.Node, opts Options) (string, error) {
	result, err := resultOf(ctx, root, opts)
	return result.Text, err
}

// A Result is a page's Markdown.
type Result struct {
	Text string
	// Dated has each element's datetime in place of its words, which may say how long ago that was.
	Dated string
	// Found says whether any element was chosen.
	Found bool
}

func resultOf(ctx context.Context, root *html.Node, opts Options) (Result, error) {
	page, hints := flatten(ctx, root, opts)
	if opts.Chosen {
		page = chosenParts(page)
	}
	tidy(ctx, page, false)
	if !opts.Chosen && ctx.Err() == nil {
		page = maincontent.Find(page, hints)
	}
	dated := withDates(page)
	text, err := render(ctx, page)
	result := Result{Text: text, Dated: text}
	if dated != nil && err == nil {
		result.Dated, err = render(ctx, dated)
	}
	if err != nil {
		return Result{}, fmt.Errorf("writing Markdown: %w", err)
	}
	return result, nil
}

// chosenParts moves the outermost elements with ContentMark to a new root.
func chosenParts(page *html.Node) *html.Node {
	parts := element.New(atom.Div)
	var collect func(*html.Node)
	collect = func(n *html.Node) {
		for _, child := range element.Children(n) {
			if !element.Has(child, ContentMark) {
				collect(child)
				continue
			}
			if child.DataAtom == atom.Code && n.DataAtom == atom.Pre {
				element.Rename(child, atom.Pre)
			}
			n.RemoveChild(child)
			if slices.Contains([]atom.Atom{atom.Td, atom.Th}, child.DataAtom) {
				element.Rename(child, atom.Div)
			}
			holder := parts.LastChild
			// Items and rows that are chosen one by one still make one list or table.
			if tag, ok := holders[child.DataAtom]; !ok {
				holder = element.New(atom.Div)
			} else if holder == nil || holder.DataAtom != tag {
				holder = element.New(tag)
			}
			if holder.Parent == nil {
				parts.AppendChild(holder)
			}
			holder.AppendChild(child)
		}
	}
	collect(page)
	return parts
}

var holders = map[atom.Atom]atom.Atom{
	atom.Li: atom.Ul, atom.Tr: atom.Table, atom.Thead: atom.Table, atom.Tbody: atom.Table, atom.Tfoot: atom.Table,
}
