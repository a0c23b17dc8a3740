// Package xpath1 parses XPath 1.0 as a browser does, and checks its types. antchfx/xpath cannot do this for us:
// it takes later functions and trailing junk, and does not show its tree.
//
//   - expr.go: the tree
//   - lex.go: tokens
//   - parse.go: operators, literals and calls
//   - path.go: paths, steps and predicates
//   - functions.go: the functions, and advice for those of other dialects
package xpath1
