// Package sitemap streams the URLs of a sitemap, as sitemaps.org defines one.
//
//	sitemap.go  gzip, the size limit, and plain text lists
//	xml.go      urlset and sitemapindex
package sitemap
