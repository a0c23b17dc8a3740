// Package xpatheval runs XPath on a parsed document, with Chromium's answers.
//
// antchfx/xpath computes comparisons, arithmetic and functions. Paths are walked here, because the library's own
// walk loses document order and the context node after some axes, and takes quadratic time on unions and positions.
//
//   - item.go: nodes and attributes, their names and values
//   - axes.go: axes and node tests
//   - paths.go: steps, predicates and unions
//   - formula.go: rewriting an expression for antchfx/xpath
//   - values.go: running it, and the functions that need the document
package xpatheval
