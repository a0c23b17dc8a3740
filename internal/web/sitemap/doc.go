// Package sitemap streams the URLs of a sitemap, as sitemaps.org defines one, or of an RSS or Atom feed.
//
//	sitemap.go  gzip, UTF-16, the size limit, and plain text lists
//	xml.go      the walk through an XML file
//	formats.go  where each XML format keeps its locations
package sitemap
