package content

import (
	"regexp"
	"strings"

	"golang.org/x/net/html"
)

// References are what one document points to and can be pointed at, as it has written them.
type References struct {
	// URL is the document's, Base what its addresses are relative to, and Encoding its character encoding.
	URL, Base, Encoding string
	// Anchors has each id, and the name of each a element.
	Anchors []string
	// These have the name and value of each attribute that holds such a file. Frames may be pages.
	Images, Media, Frames [][2]string
	// Referrers has those of the files again, by the referrerpolicy of their element, where it has one.
	Referrers map[string][][2]string
	// Styles has the style elements and attributes that name a file.
	Styles []string
	// Scrolls says where a live page's scripts have scrolled to, if its address has a fragment.
	Scrolls []string
	// Code has the scripts and stylesheets. Leftovers are those that a live page had at an earlier address.
	Code, Leftovers []string
	// Links is set for a frame alone.
	Links []string
	// Outline names the elements that show something other than text, in order.
	Outline []string
}

var (
	wordless        = set("audio button canvas embed form iframe input object select svg table textarea video")
	imageAttributes = map[string][]string{
		"img": {"src", "srcset", "data-src", "data-srcset"}, "source": {"srcset", "data-srcset"}, "video": {"poster"}, "image": {"href"}, "use": {"href"},
	}
	mediaAttributes = map[string][]string{"video": {"src"}, "audio": {"src"}, "source": {"src"}, "track": {"src"}}
	frameAttributes = map[string][]string{"iframe": {"src"}, "frame": {"src"}, "embed": {"src"}, "object": {"data"}}

	namesFile = regexp.MustCompile(`(?i)url\(|@import|image-set\(`)
	iconRel   = regexp.MustCompile(`(?i)icon(-precomposed)?(\s|$)`)
)

// ReadReferences returns those of a parsed document. Base is as it is written, and URL and Encoding are left empty.
func ReadReferences(root *html.Node) (r References) {
	r.Referrers = map[string][][2]string{}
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
		r.Images = appendAttributes(r.Images, n, imageAttributes[n.Data]...)
		r.Media = appendAttributes(r.Media, n, mediaAttributes[n.Data]...)
		r.Frames = appendAttributes(r.Frames, n, frameAttributes[n.Data]...)
		if policy := attribute(n, "referrerpolicy"); policy != "" && n.Data != "a" && n.Data != "area" {
			r.Referrers[policy] = appendAttributes(r.Referrers[policy], n, "src", "srcset", "data-src", "data-srcset", "href")
		}
		style := attribute(n, "style")
		if n.Data == "style" {
			style = ownText(n)
		}
		if namesFile.MatchString(style) {
			r.Styles = append(r.Styles, style)
		}
		switch {
		case n.Data == "link" && iconRel.MatchString(attribute(n, "rel")):
			r.Images = appendAttributes(r.Images, n, "href")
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

func appendAttributes(list [][2]string, n *html.Node, names ...string) [][2]string {
	for _, name := range names {
		if value := attribute(n, name); value != "" {
			list = append(list, [2]string{name, value})
		}
	}
	return list
}
