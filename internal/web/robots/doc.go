// Package robots reads robots.txt as RFC 9309 says, along with Crawl-delay and Sitemap lines.
//
//	robots.go  Rules, and what they allow
//	parse.go   lines and groups
//	rule.go    matching one path pattern
package robots
