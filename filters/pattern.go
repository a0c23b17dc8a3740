package filters

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// A Pattern matches URLs. It comes from [Parse], [Glob] or [Regexp]; the zero value matches nothing.
type Pattern struct {
	source string // as Parse reads it
	kind   kind
	match  func(url string) bool
	// shape is a regular expression that matches, from start to end, at least what the pattern does.
	shape string
}

type kind int

const (
	substring kind = iota
	fnmatch
	crawleeGlob
	anchoredRegexp
	searchRegexp
)

// Parse reads a pattern by the first of these rules that fits:
//
//	re:…                                    a regular expression, anywhere in the URL
//	glob:…                                  as Glob
//	^…, or …$ without a leading * or ?      as Regexp
//	has * or ?                              Python's fnmatch: * crosses /; braces and backslashes are literal
//	has [                                   as Regexp
//	anything else                           a substring
func Parse(source string) (Pattern, error) {
	p := Pattern{source: source}
	var (
		body string
		err  error
	)
	switch p.kind, body = classify(source); {
	case body == "":
		err = errors.New("it is empty")
	case p.kind == substring:
		p.match = func(url string) bool { return strings.Contains(url, body) }
		p.shape = ".*" + regexp.QuoteMeta(body) + ".*"
	case p.kind == fnmatch || p.kind == crawleeGlob:
		err = p.compileGlob(body)
	default:
		err = p.compileRegexp(body)
	}
	if err != nil {
		return Pattern{}, fmt.Errorf("pattern %#q: %w", source, err)
	}
	return p, nil
}

func classify(source string) (_ kind, body string) {
	if body, ok := strings.CutPrefix(source, "re:"); ok {
		return searchRegexp, body
	}
	if body, ok := strings.CutPrefix(source, "glob:"); ok {
		return crawleeGlob, body
	}
	switch wildcard := strings.IndexAny(source, "*?"); {
	case strings.HasPrefix(source, "^"), strings.HasSuffix(source, "$") && wildcard != 0:
		return anchoredRegexp, source
	case wildcard >= 0:
		return fnmatch, source
	case strings.Contains(source, "["):
		return anchoredRegexp, source
	}
	return substring, source
}

// Glob reads Crawlee's glob, which matches the whole URL: * and ? stop at /, ** crosses it,
// [a-z0-9] is a class, {a,b} gives alternatives, and a backslash quotes the next character.
func Glob(glob string) (Pattern, error) {
	return Parse("glob:" + glob)
}

// Regexp reads a regular expression in Go's syntax. As in Crawlee, it is anchored at the start of the URL only.
func Regexp(expr string) (Pattern, error) {
	if kind, _ := classify(expr); kind != anchoredRegexp && expr != "" {
		expr = "^" + expr
	}
	return Parse(expr)
}

// Match reports whether the pattern matches url.
func (p Pattern) Match(url string) bool { return p.match != nil && p.match(url) }

// String returns the pattern as [Parse] reads it.
func (p Pattern) String() string { return p.source }

var lookaround = regexp.MustCompile(`\(\?<?[=!]`)

func (p *Pattern) compileRegexp(expr string) error {
	// The caret goes, since the anchor is added below and "^*" would be valid.
	if p.kind == anchoredRegexp {
		expr = strings.TrimPrefix(expr, "^")
	}
	tree, err := syntax.Parse(expr, syntax.Perl)
	if err != nil && lookaround.MatchString(expr) {
		return fmt.Errorf("%w; Go has no lookahead or lookbehind, so put what must not match in an exclude pattern", err)
	}
	if err != nil {
		return err
	}
	expr = "(?:" + tree.String() + ")"
	if p.kind == anchoredRegexp {
		expr = "^" + expr
	}
	re, err := regexp.Compile(expr)
	if err != nil {
		return err
	}
	p.match, p.shape = re.MatchString, ".*"+expr+".*"
	return nil
}
