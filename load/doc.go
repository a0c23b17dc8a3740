// Package load turns a Request into a page, over plain HTTP or in a browser that starts only when it is needed.
// Both ways share their cookies, headers and proxy.
//
//	loader.go    Loader and its options
//	crawling.go  the side of a Loader that only this module sees
//	fetch.go     plain HTTP, with its redirects and limits; resource.go gets files that are no pages
//	open.go      choosing between plain HTTP and the browser for one page
//	page.go      Page; matches.go selects from it, in a browser if the selector needs one
//	saved.go     pages from files and folders
//	guess.go     a crawl's shortcuts, and checking each against a full load
//	evidence.go  what a site's full loads have shown: templates.go for plain HTTP, moves.go for the browser's shortcuts
//	sample.go    holding guesses back until a sample agrees
//	reading.go   what was read from a page, for comparing two ways of loading it
package load
