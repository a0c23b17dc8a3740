package selectors

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

// ErrTooDeep is ParseHTML's error for a document that nests more deeply than x/net/html reads. A browser reads it.
var ErrTooDeep = errors.New("the HTML nests more than 512 elements deep, which is the limit without a browser")

// A Document is HTML parsed as a browser would parse it, with no script run. It is safe for concurrent use.
type Document struct {
	url, base, encoding string
	tree                *dom.Tree
	// unseen names content that a browser would search and that is not in tree, if there is any.
	unseen string
	// shadows holds the content of each <template> that declares a shadow root.
	shadows *shadowRoots
}

// ParseHTML decodes and parses a document. url is where it came from and contentType is its Content-Type header;
// either may be empty. It reads all of r, so the caller limits the size.
func ParseHTML(r io.Reader, url, contentType string) (*Document, error) {
	content, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("reading HTML: %w", err)
	}
	d := &Document{url: url, base: url}
	if content, d.encoding, err = decode(content, contentType); err != nil {
		return nil, fmt.Errorf("decoding HTML as %s: %w", d.encoding, err)
	}
	root, err := html.Parse(bytes.NewReader(content))
	if err != nil {
		// x/net/html has no error value for this.
		if strings.Contains(err.Error(), "open stack of elements exceeds") {
			return nil, ErrTooDeep
		}
		return nil, fmt.Errorf("parsing HTML: %w", err)
	}
	d.survey(root)
	d.tree = dom.NewTree(root, inQuirksMode(root))
	return d, nil
}

// URL returns the address that was given to ParseHTML.
func (d *Document) URL() string { return d.url }

// Root returns the document node. The tree is shared and must not be changed.
// As in a browser, a <template> has no children.
func (d *Document) Root() *html.Node { return d.tree.Node(dom.Root) }

// Encoding returns the WHATWG name of the encoding in which the document was read, such as "utf-8".
func (d *Document) Encoding() string { return d.encoding }

// survey finds the base URL and any unseen content, and empties templates.
func (d *Document) survey(root *html.Node) {
	foundBase := false
	for n := range root.Descendants() {
		switch {
		case dom.IsHTML(n, "template"):
			if _, ok := dom.Attribute(n, "shadowrootmode"); ok {
				d.unseen = "a declarative shadow root"
				d.keepShadow(n)
			}
			n.FirstChild, n.LastChild = nil, nil
		case dom.IsHTML(n, "iframe") || dom.IsHTML(n, "frame"):
			if hasInlineDocument(n) {
				d.unseen = "a frame with its content inline"
			}
		case dom.IsHTML(n, "base") && !foundBase:
			var href string
			if href, foundBase = dom.Attribute(n, "href"); foundBase {
				d.base = resolveBase(d.url, href)
			}
		}
	}
}

func hasInlineDocument(frame *html.Node) bool {
	srcdoc, _ := dom.Attribute(frame, "srcdoc")
	src, _ := dom.Attribute(frame, "src")
	return srcdoc != "" || strings.HasPrefix(dom.LowerASCII(strings.TrimSpace(src)), "data:text/html")
}

// resolveBase returns the base URL that <base href> sets, or url where a browser would ignore it.
func resolveBase(url, href string) string {
	base, err := whatwg.ParseRef(url, href)
	if err != nil {
		base, err = whatwg.Parse(href)
	}
	if err != nil || base.Scheme() == "data" || base.Scheme() == "javascript" {
		return url
	}
	return base.Href(false)
}

// inQuirksMode asks the parser, which does not export its verdict: only in quirks mode can a <p> hold a <table>.
func inQuirksMode(root *html.Node) bool {
	for n := range root.ChildNodes() {
		var probe bytes.Buffer
		if n.Type != html.DoctypeNode || html.Render(&probe, n) != nil {
			continue
		}
		probe.WriteString("<p><table>")
		parsed, err := html.Parse(&probe)
		return err != nil || dom.IsHTML(parsed.LastChild.LastChild.LastChild, "p")
	}
	return true
}
