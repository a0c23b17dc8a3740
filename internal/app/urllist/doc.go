// Package urllist reads a list of targets: URLs, bare hosts or file paths.
//
//	urllist.go  a plain list, with one target on each line
//	table.go    a spreadsheet's export: recognising one, and finding its column of targets
//	cell.go     what a cell looks like
package urllist
