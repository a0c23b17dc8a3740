package sitemap

import (
	"encoding/xml"
	"slices"
)

// A format says where one kind of XML file keeps its locations.
type format struct {
	// entryDepth counts the elements around an entry.
	entryDepth int
	entries    []string
	// location is the child of an entry that holds its URL, as text or, with inHref, in that attribute.
	location string
	inHref   bool
}

// formats are by the name of the root element.
var formats = map[string]format{
	"urlset":       {entryDepth: 1, entries: []string{"url", "sitemap"}, location: "loc"},
	"sitemapindex": {entryDepth: 1, entries: []string{"url", "sitemap"}, location: "loc"},
	"rss":          {entryDepth: 2, entries: []string{"item"}, location: "link"},
	"RDF":          {entryDepth: 1, entries: []string{"item"}, location: "link"},                // RSS 1.0
	"feed":         {entryDepth: 1, entries: []string{"entry"}, location: "link", inHref: true}, // Atom
}

// isLocation reports whether the innermost of the open elements holds an entry's URL.
func (f format) isLocation(open []xml.Name) bool {
	if len(open) != f.entryDepth+2 {
		return false
	}
	// An extension's elements, such as image:loc, are in another namespace.
	entry, child := open[f.entryDepth], open[f.entryDepth+1]
	return slices.Contains(f.entries, entry.Local) && child == xml.Name{Space: entry.Space, Local: f.location}
}

// pageHref returns an Atom link's href, unless it leads to something other than the entry's page, such as an enclosure.
func pageHref(link xml.StartElement) (href string) {
	for _, attr := range link.Attr {
		switch attr.Name {
		case xml.Name{Local: "href"}:
			href = attr.Value
		case xml.Name{Local: "rel"}:
			if attr.Value != "alternate" {
				return ""
			}
		}
	}
	return href
}
