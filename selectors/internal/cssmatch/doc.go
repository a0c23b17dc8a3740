// Package cssmatch runs CSS and text selectors on a parsed document, with Playwright's answers.
// It mirrors internal/engine/chrome/scripts/js/select_css.js and select_text.js, with cascadia in the place of Element.matches.
//
//   - query.go: scopes and Playwright's filters
//   - combinators.go: from one compound to the next
//   - compound.go: tag and attribute tests, on cascadia
//   - pseudo.go: standard pseudo-classes
//   - text.go: text selectors
//   - regexp.go: the JavaScript regular expressions that Go's can stand in for
package cssmatch
