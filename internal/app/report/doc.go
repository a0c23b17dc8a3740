// Package report sums up a crawl's records, as text or as one self-contained HTML page.
// Totals are exact. Lists are capped, so that neither memory nor the page grows with the crawl.
//
//	stats.go     Gather and Stats
//	tally.go     counts by name, as rows
//	tree.go      the site as a tree
//	failures.go  failed pages, and the pages that link to them
//	page.go      what is kept of a page, made safe to show
//	text.go      WriteText
//	html.go      WriteHTML, from report.html and report.css
package report
