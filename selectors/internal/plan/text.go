package plan

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dlclark/regexp2/v2"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

var (
	backslashed = regexp.MustCompile(`(?s)\\(.)`)
	// escapeOrClass finds the parts of a pattern in which brackets are literal.
	escapeOrClass = regexp.MustCompile(`(?s)\\.|\[(\\.|[^\]\\])*\]`)
	groupOpening  = regexp.MustCompile(`\(\?(:|=|!|<=|<!|<[\pL_$][\pL\d_$]*>|[ims]*-?[ims]+:)?`)
	// emptyRepeat finds quantifiers that regexp2 takes and JavaScript does not.
	emptyRepeat = regexp.MustCompile(`[\^$][*+?]|[*+?]\+`)
	// strictPiece is an escape, a class or a count that the u flag allows, or else a sign that it does not.
	strictPiece = regexp.MustCompile(`(?s)\\[pPu]\{[^}]*\}|\\[bBcdDfknrsStuvwWx\d^$\\.*+?()\[\]{}|/]|\[(?:\\.|[^\]\\])*\]|` +
		`\{\d+(?:,\d*)?\}|(\\.|[{}\]])`)
)

func isQuoted(s string) bool {
	return len(s) > 1 && (s[0] == '"' || s[0] == '\'') && s[len(s)-1] == s[0]
}

// parseText reads what follows text=.
func parseText(body string) (*Text, error) {
	if end := strings.LastIndexByte(body, '/'); end > 0 && body[0] == '/' {
		return parseRegexp(body[1:end], body[end+1:])
	}
	if isQuoted(body) {
		return &Text{Mode: Equals, Value: dom.Normalize(backslashed.ReplaceAllString(body[1:len(body)-1], "$1"))}, nil
	}
	return &Text{Mode: Contains, Value: dom.Normalize(body)}, nil
}

func parseRegexp(pattern, flags string) (*Text, error) {
	for i, flag := range flags {
		if !strings.ContainsRune("imsu", flag) || strings.ContainsRune(flags[:i], flag) {
			return nil, fmt.Errorf("%q is not a set of the regular expression flags i, m, s and u; "+
				"to find text that has slashes, quote it", flags)
		}
	}
	if err := checkRegexp(pattern, strings.Contains(flags, "u")); err != nil {
		return nil, fmt.Errorf("/%s/ is not a JavaScript regular expression: %w", pattern, err)
	}
	return &Text{Mode: Regexp, Value: pattern, Flags: flags}, nil
}

func checkRegexp(pattern string, unicode bool) error {
	bare := escapeOrClass.ReplaceAllString(pattern, "x")
	for _, m := range groupOpening.FindAllStringSubmatch(bare, -1) {
		if m[1] == "" {
			return errors.New("it has an unknown kind of (? group; flags go at the end, as in /next/i")
		}
	}
	if repeat := emptyRepeat.FindString(bare); repeat != "" {
		return fmt.Errorf("%s has nothing to repeat; put a backslash before a sign that is meant literally", repeat)
	}
	depth := 0
	for _, c := range bare {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > MaxNesting {
			return errTooNested
		}
	}
	options := regexp2.ECMAScript
	if unicode {
		options |= regexp2.Unicode
		for _, m := range strictPiece.FindAllStringSubmatch(pattern, -1) {
			if m[1] != "" {
				return fmt.Errorf("the u flag does not allow %s there", m[1])
			}
		}
	}
	_, err := regexp2.Compile(pattern, options)
	return err
}
