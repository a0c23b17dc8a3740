// Package dom lets the saved-HTML engines see a parsed document as a browser's DOM.
//
//   - tree.go: nodes numbered in document order
//   - attributes.go: attributes as getAttribute reads them
//   - text.go: white space, case and an element's text
//   - stop.go: ending a search early
package dom
