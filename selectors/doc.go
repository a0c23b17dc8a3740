// Package selectors parses Playwright's selector language, and runs it on HTML without a browser.
//
// [Parse] checks a selector once. [ParseHTML] reads a document, and [Document.Matches] yields what a selector picks
// from it. The answer is Playwright's, or else an error that wraps [ErrNeedsBrowser]. The browser package runs the
// same [Selector] on live pages.
//
// The files:
//
//   - selector.go: Selector, over the parsers in internal/plan and internal/xpath1
//   - document.go, decode.go: Document, from bytes to a tree (internal/dom)
//   - search.go: >> chains, over the engines in internal/cssmatch and internal/xpatheval
//   - matches.go, match.go: from what was selected to a Match
//   - elements.go: the selected nodes themselves
package selectors
