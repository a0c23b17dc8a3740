package markdown

import (
	"errors"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/web/weburl"
)

// noteBase notes the base of a link or an image. Resolving waits until the element is known to be kept.
func noteBase(n *html.Node, base string) {
	if n.DataAtom == atom.A || n.DataAtom == atom.Img {
		n.Attr = append(n.Attr, html.Attribute{Key: BaseMark, Val: base})
	}
}

// What could end a link's target, or a table's cell.
var targetEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "|", "%7C", `\`, "%5C",
	"`", "%60", `"`, "%22", "\n", "", "\t", "")

// target returns the address to write for a reference in n, or "" for one that would run a script or embed data.
func target(n *html.Node, reference string) string {
	if reference = strings.TrimSpace(printable(reference)); reference == "" {
		return ""
	}
	address, err := weburl.Resolve(element.Attr(n, BaseMark), reference)
	if err != nil {
		if _, err = weburl.Parse(reference); !errors.Is(err, weburl.ErrRelative) ||
			strings.ContainsAny(strings.Split(reference, "/")[0], ":&") {
			return ""
		}
		return targetEscaper.Replace(reference)
	}
	if scheme, _, _ := strings.Cut(address, ":"); !slices.Contains([]string{"http", "https", "mailto", "tel", "ftp", "file"}, scheme) {
		return ""
	}
	return targetEscaper.Replace(address)
}

// imageTarget prefers the attributes in which lazy loaders keep the real image. It returns "" for a tracking pixel.
func imageTarget(img *html.Node) string {
	if width := element.Attr(img, "width"); width == "0" || width == "1" {
		return ""
	}
	for _, name := range []string{"data-src", "data-lazy-src", "data-original", "src", "srcset", "data-srcset"} {
		reference := element.Attr(img, name)
		if strings.HasSuffix(name, "srcset") {
			reference, _, _ = strings.Cut(strings.TrimSpace(reference), " ")
		}
		if address := target(img, strings.TrimSuffix(reference, ",")); address != "" {
			return address
		}
	}
	if img.Parent == nil || img.Parent.DataAtom != atom.Picture {
		return ""
	}
	for source := range img.Parent.ChildNodes() {
		candidates := strings.Fields(element.Attr(source, "srcset") + " " + element.Attr(source, "data-srcset"))
		if source.DataAtom == atom.Source && len(candidates) > 0 && !strings.HasPrefix(candidates[0], "data:") {
			return target(img, strings.TrimSuffix(candidates[0], ","))
		}
	}
	return ""
}
