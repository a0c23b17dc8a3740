// Package stylesheet finds the files that styles name, and proves that a page's styles change nothing of its Markdown.
// For that proof, whatever it does not understand counts as a change.
package stylesheet

import (
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
	"golang.org/x/net/html"
)

// decorative matches the properties that Markdown does not go by. They can't hide text, strike it, keep its lines or set it apart.
var decorative = regexp.MustCompile(`^(color|font|line-height|letter-spacing|word-spacing|text-(align|indent|shadow|transform)|` +
	`background|border|outline|box-(shadow|sizing)|margin|padding|(min-|max-)?(width|height)|cursor|overflow|clear|color-scheme)(-|$)`)

// meaningful matches the values that make an exponent, an index or a lettered list.
var meaningful = regexp.MustCompile(`\b(super|sub|alpha|latin|roman|var)\b`)

// sign matches generated content that may be the sign or the currency of a number, also as an escape or from an attribute.
var sign = regexp.MustCompile(`(?i)^["'][ \x{a0}]?([-−+±%\p{Sc}][ \x{a0}]?|\\0*(2[4b5d]|a[35]|b1|20[ab].|2212)\b.*)["']$|^(attr|var)\(`)

var side = regexp.MustCompile(`(?i)::?(before|after)\b`)

// generated matches a selector of something that is not in the tree.
var generated = regexp.MustCompile(`(?i)::|:(before|after|first-line|first-letter)\b`)

// A Sheet has the selectors of the rules that could change the Markdown of what they match. A nil one is not understood.
type Sheet struct{ selectors cascadia.SelectorGroup }

// Parse returns nil if the sheet imports another, nests rules, or can't be read. A rule counts whatever condition it stands under.
func Parse(text string) *Sheet {
	sheet, parser := new(Sheet), css.NewParser(parse.NewInputString(strings.TrimPrefix(text, "\ufeff")), false)
	var selector string
	var matters bool
	for {
		switch kind, _, name := parser.Next(); kind {
		case css.ErrorGrammar:
			if errors.Is(parser.Err(), io.EOF) && selector == "" {
				return sheet
			}
			return nil
		case css.AtRuleGrammar, css.BeginAtRuleGrammar:
			if selector != "" || !plainAtRule.Match(name) {
				return nil
			}
		case css.BeginRulesetGrammar:
			if selector != "" {
				return nil
			}
			selector, matters = textOf(parser.Values()), false
		case css.DeclarationGrammar:
			value := strings.TrimSpace(textOf(parser.Values()))
			matters = matters || !isDecorative(string(name), value)
			if strings.EqualFold(string(name), "content") && sign.MatchString(value) {
				selector = side.ReplaceAllString(selector, "")
			}
		case css.EndRulesetGrammar:
			if matters && !sheet.add(selector) {
				return nil
			}
			selector = ""
		}
	}
}

var plainAtRule = regexp.MustCompile(`(?i)^@(charset|media|supports|font-face|page)$`)

func textOf(tokens []css.Token) string {
	var text strings.Builder
	for _, token := range tokens {
		text.Write(token.Data)
	}
	return text.String()
}

func isDecorative(property, value string) bool {
	property, value = strings.ToLower(property), strings.ToLower(value)
	if property == "vertical-align" || strings.HasPrefix(property, "list-style") {
		return !meaningful.MatchString(value)
	}
	return decorative.MatchString(property) || property == "text-decoration" && (value == "none" || value == "underline")
}

func (s *Sheet) add(selector string) (understood bool) {
	if !strings.Contains(selector, ",") && generated.MatchString(selector) {
		return true
	}
	group, err := cascadia.ParseGroup(selector)
	s.selectors = append(s.selectors, group...)
	return err == nil
}

// Spares reports whether no rule that matters matches an element of the document.
func (s *Sheet) Spares(root *html.Node) bool {
	if s == nil {
		return false
	}
	// With no doctype, a browser matches classes and ids in any case.
	return len(s.selectors) == 0 || root.FirstChild.Type == html.DoctypeNode && cascadia.Query(root, s.selectors) == nil
}

// IsDecorative reports whether a style attribute changes nothing of the Markdown.
func IsDecorative(declarations string) bool {
	sheet := Parse("*{" + declarations + "}")
	return sheet != nil && len(sheet.selectors) == 0
}
