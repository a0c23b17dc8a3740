package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/internal/page/element"
)

// A style is what some declarations say of whether and how an element is drawn.
type style struct {
	hidden, shown, fixed bool
	look
}

// A look has the values of the properties that carry a meaning.
type look struct{ display, decoration, whiteSpace, font, align, counter string }

// over returns l with the values of under where it has none.
func (l look) over(under look) look {
	return look{
		cmp.Or(l.display, under.display), cmp.Or(l.decoration, under.decoration), cmp.Or(l.whiteSpace, under.whiteSpace),
		cmp.Or(l.font, under.font), cmp.Or(l.align, under.align), cmp.Or(l.counter, under.counter),
	}
}

// styles holds the rules of <style> blocks that say so, by the class, id or tag that their subject must have.
type styles struct {
	rules map[string][]*rule
	count int
}

type rule struct {
	style
	source   string
	selector cascadia.Sel
	// conditional is set inside @media and the like. Such a rule may show an element, but never hides one.
	conditional bool
}

var cssComment = regexp.MustCompile(`(?s)/\*.*?\*/`)

func (s *styles) add(sheet *html.Node) {
	if media := element.Attr(sheet, "media"); media != "" && media != "all" && media != "screen" {
		return
	}
	css := element.Text(sheet)
	if strings.Contains(css, "/*") {
		css = cssComment.ReplaceAllString(css, "")
	}
	var open []string
	for {
		end := strings.IndexAny(css, "{}")
		if end < 0 {
			return
		}
		if text := css[:end]; css[end] == '{' {
			open = append(open, strings.TrimSpace(text[strings.LastIndexByte(text, ';')+1:]))
		} else if last := len(open) - 1; last >= 0 {
			s.addRule(open[:last], open[last], text)
			open = open[:last]
		}
		css = css[end+1:]
	}
}

func (s *styles) addRule(outer []string, selectors, declarations string) {
	const mostRules = 20_000
	declared := parseStyle(declarations)
	// Most rules that name a font say nothing else of interest.
	if !strings.Contains(declared.font, "mono") && !strings.Contains(declared.font, "courier") {
		declared.font = ""
	}
	if declared == (style{}) || s.count > mostRules {
		return
	}
	conditional := false
	for _, at := range outer {
		if !strings.HasPrefix(at, "@") || strings.Contains(at, "print") {
			return
		}
		conditional = conditional || !strings.HasPrefix(at, "@layer")
	}
	if conditional && !declared.shown {
		return
	}
	if s.rules == nil {
		s.rules = map[string][]*rule{}
	}
	for source := range strings.SplitSeq(selectors, ",") {
		source = strings.TrimSpace(source)
		subject := source[strings.LastIndexAny(source, " >+~")+1:]
		// Rules with pseudo-classes depend on a state that plain HTML does not have.
		if subject == "" || strings.ContainsAny(source, `:\()`) || strings.Count(source, " ") > 3 {
			continue
		}
		subject, _, _ = strings.Cut(subject, "[")
		key := subject[max(0, strings.LastIndexAny(subject, ".#")):]
		s.rules[key] = append(s.rules[key], &rule{style: declared, source: source, conditional: conditional})
		s.count++
	}
}

func parseStyle(declarations string) (s style) {
	for declaration := range strings.SplitSeq(declarations, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		value, _, _ = strings.Cut(value, "!")
		value = strings.ToLower(strings.TrimSpace(value))
		switch strings.ToLower(strings.TrimSpace(property)) {
		case "display":
			s.hidden = strings.EqualFold(value, "none")
			s.shown, s.display = !s.hidden, value
		case "text-decoration", "text-decoration-line":
			s.decoration = value
		case "white-space":
			s.whiteSpace = value
		case "font-family", "font":
			s.font = value
		case "vertical-align":
			if value == lookSuper || value == lookSub {
				s.align = value
			}
		case "list-style", "list-style-type":
			s.counter = letteredStyle.FindString(value)
		case "visibility":
			s.hidden = s.hidden || strings.EqualFold(value, "hidden")
		case "position":
			s.fixed = strings.EqualFold(value, "fixed")
		}
	}
	return s
}

// of returns an element's style. Of the rules that match, the most specific wins, and a tie shows the element.
func (s *styles) of(n *html.Node) (computed style) {
	var strongest, strongestLook cascadia.Specificity
	for _, r := range s.candidates(n) {
		if !r.matches(n) {
			continue
		}
		switch weight := r.selector.Specificity(); {
		case r.conditional:
		case weight.Less(strongestLook):
			computed.look = computed.over(r.look)
		default:
			computed.look, strongestLook = r.over(computed.look), weight
		}
		computed.fixed = computed.fixed || r.fixed && !r.conditional
		if weight := r.selector.Specificity(); r.hidden && (strongest.Less(weight) || !computed.shown) ||
			r.shown && !weight.Less(strongest) {
			computed.hidden, strongest = r.hidden, weight
			computed.shown = !r.hidden
		}
	}
	// A class that shows does not outweigh one from a sheet that we lack, which hides.
	computed.shown = false
	if inline := parseStyle(element.Attr(n, "style")); inline != (style{}) {
		return style{
			hidden: inline.hidden || computed.hidden && !inline.shown, shown: inline.shown, fixed: inline.fixed || computed.fixed,
			look: inline.over(computed.look),
		}
	}
	return computed
}

// candidates returns the rules that could match n.
func (s *styles) candidates(n *html.Node) []*rule {
	if s.rules == nil {
		return nil
	}
	rules := slices.Concat(s.rules[n.Data], s.rules["#"+element.Attr(n, "id")])
	for class := range strings.FieldsSeq(element.Attr(n, "class")) {
		rules = append(rules, s.rules["."+class]...)
	}
	return rules
}

// matches parses the selector when it is first needed, since most never are.
func (r *rule) matches(n *html.Node) bool {
	if r.source != "" {
		if parsed, err := cascadia.Parse(r.source); err == nil {
			r.selector = parsed
		}
		r.source = ""
	}
	return r.selector != nil && r.selector.Match(n)
}
