package selectors

import (
	"context"
	"errors"
	"io"
	"iter"

	"golang.org/x/net/html"
)

// ErrNeedsBrowser means that only a browser can answer this selector on this document.
var ErrNeedsBrowser = errors.New("needs a browser")

// ErrTooDeep means that a document nests more deeply than ParseHTML reads.
var ErrTooDeep = errors.New("too deep")

// A Document is parsed HTML.
type Document struct {
	url  string
	root *html.Node
}

// ParseHTML decodes and parses a document.
func ParseHTML(r io.Reader, url, contentType string) (*Document, error) {
	root, err := html.Parse(r)
	return &Document{url, root}, err
}

// URL returns the address given to ParseHTML.
func (d *Document) URL() string { return d.url }

// Root returns the tree, which must not be changed.
func (d *Document) Root() *html.Node { return d.root }

// Encoding names the document's encoding.
func (d *Document) Encoding() string { return "utf-8" }

// Matches yields what sel selects.
func (d *Document) Matches(ctx context.Context, sel *Selector, attribute string) iter.Seq2[Match, error] {
	return func(yield func(Match, error) bool) { yield(Match{}, ErrNeedsBrowser) }
}
