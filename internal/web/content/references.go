package content

import (
	"strings"

	"golang.org/x/net/html"
)

// References are what one document points to and can be pointed at, as it has written them.
type References struct {
	// URL is the document's, Base what its addresses are relative to, and Encoding its character encoding.
	URL, Base, Encoding string
	// Anchors has each id, and the name of each a element.
	Anchors []string
	// Images has the name and value of each attribute that holds images.
	Images [][2]string
	// Code has the scripts and stylesheets. Leftovers are those that a live page had at an earlier address.
	Code, Leftovers []string
	// Links is set for a frame alone.
	Links []string
	// Outline names the elements that show something other than text, in order.
	Outline []string
}

var (
	wordless        = set("audio button canvas embed form iframe input object select svg table textarea video")
	imageAttributes = map[string][]string{"img": {"src", "srcset", "data-src", "data-srcset"}, "source": {"srcset", "data-srcset"}}
)

// ReadReferences returns those of a parsed document. Base is as it is written, and URL and Encoding are left empty.
func ReadReferences(root *html.Node) (r References) {
	add := func(list *[]string, value string) {
		if value != "" {
			*list = append(*list, value)
		}
	}
	for n := range root.Descendants() {
		if n.Type != html.ElementNode {
			continue
		}
		add(&r.Anchors, attribute(n, "id"))
		for _, name := range imageAttributes[n.Data] {
			if value := attribute(n, name); value != "" {
				r.Images = append(r.Images, [2]string{name, value})
			}
		}
		switch {
		case n.Data == "a":
			add(&r.Anchors, attribute(n, "name"))
		case n.Data == "base" && r.Base == "":
			r.Base = attribute(n, "href")
		case n.Data == "script":
			add(&r.Code, attribute(n, "src"))
		case n.Data == "link" && hasRel(n, "stylesheet"):
			add(&r.Code, attribute(n, "href"))
		case n.Data == "input":
			add(&r.Outline, "input:"+strings.ToLower(attribute(n, "type")))
		case wordless[n.Data]:
			add(&r.Outline, n.Data)
		}
	}
	return r
}
