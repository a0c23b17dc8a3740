package content

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

var (
	voidElements    = set("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr")
	rawTextElements = set("style script xmp iframe noembed noframes plaintext noscript")

	textEscaper      = strings.NewReplacer("&", "&amp;", "\u00a0", "&nbsp;", "<", "&lt;", ">", "&gt;")
	attributeEscaper = strings.NewReplacer("&", "&amp;", "\u00a0", "&nbsp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")
)

// Serialize parses a document in the named encoding, and writes it as a browser's outerHTML does, after its doctype.
// html.Render escapes and closes tags in other ways, which would make a record depend on how its page was read.
func Serialize(body []byte, encodingName string) (string, error) {
	encoding, err := htmlindex.Get(encodingName)
	if err != nil {
		return "", err
	}
	root, err := html.Parse(transform.NewReader(bytes.NewReader(body), unicode.BOMOverride(encoding.NewDecoder())))
	if err != nil {
		return "", err
	}
	var markup strings.Builder
	for n := range root.ChildNodes() {
		switch n.Type {
		case html.DoctypeNode:
			markup.WriteString("<!DOCTYPE " + n.Data + ">")
		case html.ElementNode:
			serialize(&markup, n)
		}
	}
	return markup.String(), nil
}

func serialize(markup *strings.Builder, n *html.Node) {
	switch {
	case n.Type == html.CommentNode:
		markup.WriteString("<!--" + n.Data + "-->")
	case n.Type == html.TextNode && n.Parent.Namespace == "" && rawTextElements[n.Parent.Data]:
		markup.WriteString(n.Data)
	case n.Type == html.TextNode:
		markup.WriteString(textEscaper.Replace(n.Data))
	case n.Type == html.ElementNode:
		markup.WriteString("<" + n.Data)
		for _, a := range n.Attr {
			name := strings.TrimPrefix(a.Namespace+":", ":") + a.Key
			markup.WriteString(" " + name + `="` + attributeEscaper.Replace(a.Val) + `"`)
		}
		markup.WriteString(">")
		if n.Namespace == "" && voidElements[n.Data] {
			return
		}
		for child := range n.ChildNodes() {
			serialize(markup, child)
		}
		markup.WriteString("</" + n.Data + ">")
	}
}
