package plan

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/xpath1"
)

// The limits on a selector, far above what people write.
const (
	MaxLength  = 16384
	MaxNesting = 32
)

var (
	enginePrefix = regexp.MustCompile(`^([\w+:*-]+)\s*=`)
	xpathStart   = regexp.MustCompile(`^(\(*//|\.\.)`)
	unquotedText = regexp.MustCompile(`^\s*text\s*=.`)
)

// Parse reads and checks a selector. Its errors do not quote source.
func Parse(source string) (*Plan, error) {
	if len(source) > MaxLength {
		return nil, fmt.Errorf("it is %d bytes long, and the limit is %d", len(source), MaxLength)
	}
	if !utf8.ValidString(source) || strings.ContainsRune(source, 0) {
		return nil, errors.New("it has a NUL or bytes that are not UTF-8")
	}
	plan := &Plan{}
	capture := -1
	parts := splitChain(source)
	for i, part := range parts {
		part = strings.TrimFunc(part, dom.IsSpace)
		if part == "" && len(parts) > 1 {
			return nil, errors.New(">> needs a selector on each side, as in nav >> a")
		}
		engine, body := engineOf(part)
		if name, ok := strings.CutPrefix(engine, "*"); ok {
			if capture >= 0 {
				return nil, errors.New("only one part of a chain can be captured with *")
			}
			engine, capture = name, i
		}
		step, err := plan.parseStep(engine, body)
		if err != nil {
			return nil, err
		}
		if step.Kind != NthStep && slices.ContainsFunc(plan.Steps, func(s *Step) bool { return s.String }) {
			return nil, errors.New("an XPath that yields a string can be followed only by nth=")
		}
		plan.Steps = append(plan.Steps, step)
	}
	if capture >= 0 {
		return plan, plan.captureAt(capture)
	}
	return plan, nil
}

// captureAt turns the steps after index into a condition on the step at index.
func (p *Plan) captureAt(index int) error {
	if slices.ContainsFunc(p.Steps, func(s *Step) bool { return s.Kind == NthStep }) {
		return errors.New("nth= cannot be used with a * capture; write :has() instead of the capture")
	}
	if rest := slices.Clone(p.Steps[index+1:]); len(rest) > 0 {
		p.Steps = append(p.Steps[:index+1], &Step{Kind: HasStep, Steps: rest})
	}
	return nil
}

// splitChain cuts source at each >> that is not quoted. An apostrophe within text=it's opens no quote.
func splitChain(source string) []string {
	var parts []string
	var quote byte
	start := 0
	for i := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'' || c == '`':
			if !unquotedText.MatchString(source[start:i]) {
				quote = c
			}
		case strings.HasPrefix(source[i:], ">>"):
			parts = append(parts, source[start:i])
			i++
			start = i + 1
		}
	}
	return append(parts, source[start:])
}

func engineOf(part string) (engine, body string) {
	if m := enginePrefix.FindStringSubmatch(part); m != nil {
		return m[1], part[len(m[0]):]
	}
	switch {
	case isQuoted(part):
		return "text", part
	case xpathStart.MatchString(part):
		return "xpath", part
	}
	return "css", part
}

func (p *Plan) parseStep(engine, body string) (*Step, error) {
	switch engine {
	case "css":
		return p.parseCSS(body)
	case "xpath":
		return p.parseXPath(body)
	case "text":
		text, err := parseText(body)
		return &Step{Kind: TextStep, Text: text}, err
	case "id", "data-testid", "data-test-id", "data-test":
		return p.parseCSS("[" + engine + "=" + Quote(body) + "]")
	case "nth":
		index, err := strconv.ParseInt(strings.TrimSpace(body), 10, 32)
		if err != nil {
			return nil, errors.New("nth= takes a whole number: nth=0 is the first match and nth=-1 the last")
		}
		return &Step{Kind: NthStep, Index: int(index)}, nil
	case "visible":
		if body != "true" && body != "false" {
			return nil, errors.New("write visible=true or visible=false")
		}
		p.NeedsStyles = true
		return &Step{Kind: VisibleStep, Visible: body == "true"}, nil
	}
	return nil, unknownEngine(engine)
}

func (p *Plan) parseXPath(source string) (*Step, error) {
	expr, err := xpath1.Parse(source, MaxNesting)
	if err != nil {
		return nil, err
	}
	step := &Step{Kind: XPathStep, XPath: source, Expr: expr, ScopedExpr: expr, String: expr.Type == xpath1.String}
	if strings.HasPrefix(source, "/") {
		// A first step has a scope only in a plan with Parents, and a lone / is valid without one.
		if scoped, err := xpath1.Parse("."+source, MaxNesting); err == nil {
			step.ScopedExpr = scoped
		} else if len(p.Steps) > 0 {
			return nil, err
		}
	}
	return step, nil
}

func unknownEngine(name string) error {
	switch {
	case name == "role" || name == "internal:role":
		return errors.New(`the role= engine is not supported; write CSS such as a:has-text("Next") or [role=link]`)
	case strings.HasSuffix(name, ":light"):
		return fmt.Errorf("the %s= engine is not supported; write XPath, which stays out of shadow roots", name)
	case strings.HasPrefix(name, "internal:") || name == "_react" || name == "_vue" || name == "aria-ref":
		return fmt.Errorf("the %s= engine is not supported; write CSS, XPath or text=", name)
	}
	return fmt.Errorf("%s= is not an engine: there are css, xpath, text, id, data-testid, data-test-id, data-test, "+
		`nth and visible; to test an attribute, write [%[1]s="value"]`, name)
}
