// Package plan parses Playwright's selector language into a form that both engines run.
//
//   - plan.go: the parsed form
//   - chain.go: >> chains and engine names
//   - text.go: text= and JavaScript regular expressions
//   - css.go: lists, combinators, compounds and attribute tests
//   - pseudo.go: pseudo-classes
//   - scanner.go: CSS names, strings and escapes
package plan
