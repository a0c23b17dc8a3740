package plan

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

var (
	errTooNested   = fmt.Errorf("it nests more than %d levels deep, which is the limit", MaxNesting)
	errNamespace   = errors.New(`namespaces are not supported; for xlink:href, select "a" with the attribute href`)
	looksLikeXPath = regexp.MustCompile(`^\s*(\(*\.?/([^*]|$)|\(*[\w*-]+/[\w/@]|[\w*-]*\[@|@|[a-z-]+\()`)
)

type cssParser struct {
	scanner
	plan  *Plan
	depth int
	// standard is set within :nth-child(of) and the like, which go to the browser whole.
	standard bool
	// inHas is set within a :has() that goes to the browser.
	inHas bool
}

func (p *Plan) parseCSS(source string) (*Step, error) {
	if strings.Trim(source, cssSpace) == "" {
		return nil, errors.New("it is empty; write a selector such as a[href]")
	}
	parser := cssParser{scanner: scanner{source}, plan: p}
	list, err := parser.list(true)
	if err == nil && parser.rest != "" {
		err = parser.expected("a combinator, a comma or the end")
	}
	if err != nil {
		if looksLikeXPath.MatchString(source) {
			return nil, fmt.Errorf("it is read as CSS but looks like XPath; write xpath=%s", strings.TrimSpace(source))
		}
		return nil, err
	}
	return &Step{Kind: CSSStep, List: list, Native: plainCSS(list)}, nil
}

// plainCSS writes list for querySelectorAll, or returns "" if it has filters.
func plainCSS(list []*Complex) string {
	var out strings.Builder
	for i, complex := range list {
		if i > 0 {
			out.WriteString(",")
		}
		for _, compound := range complex.Compounds {
			if len(compound.Filters) > 0 {
				return ""
			}
			out.WriteString(compound.Combinator + compound.CSS)
		}
	}
	return out.String()
}

// list reads selectors up to a bracket, the end, or the number that ends :nth-match().
// If relative is set, they may start with a combinator.
func (p *cssParser) list(relative bool) ([]*Complex, error) {
	if p.depth++; p.depth > MaxNesting {
		return nil, errTooNested
	}
	defer func() { p.depth-- }()
	var list []*Complex
	for {
		complex, err := p.complex(relative)
		if err != nil {
			return nil, err
		}
		list = append(list, complex)
		beforeComma := p.rest
		if !p.take(",") {
			return list, nil
		}
		if p.skipSpace(); isDigit(p.peek()) {
			p.rest = beforeComma
			return list, nil
		}
	}
}

func (p *cssParser) combinator() string {
	for _, sign := range []string{">", "+", "~"} {
		if p.take(sign) {
			p.skipSpace()
			return sign
		}
	}
	return ""
}

func (p *cssParser) complex(relative bool) (*Complex, error) {
	complex := &Complex{}
	p.skipSpace()
	combinator := " "
	if relative && strings.IndexByte(">+~", p.peek()) >= 0 {
		combinator = p.combinator()
		complex.Compounds = []*Compound{{Combinator: " ", CSS: "*", Filters: []*Filter{{Name: "scope"}}}}
	}
	for combinator != "" {
		compound, err := p.compound()
		if err != nil {
			return nil, err
		}
		compound.Combinator = combinator
		complex.Compounds = append(complex.Compounds, compound)
		spaced := p.skipSpace()
		combinator = p.combinator()
		if combinator == "" && spaced && p.rest != "" && p.peek() != ',' && p.peek() != ')' {
			combinator = " "
		}
	}
	complex.classify()
	return complex, nil
}

// classify sets the flags that let the engines take shortcuts.
func (c *Complex) classify() {
	isScope := func(f *Filter) bool { return f.Name == "scope" }
	rest := c.Compounds
	c.Scoped = slices.ContainsFunc(rest, func(c *Compound) bool { return slices.ContainsFunc(c.Filters, isScope) })
	if first := rest[0]; len(rest) > 1 && first.CSS == "*" && len(first.Filters) == 1 && isScope(first.Filters[0]) {
		c.Anchored, rest = true, rest[1:]
	}
	c.Local = !slices.ContainsFunc(rest, func(c *Compound) bool { return slices.ContainsFunc(c.Filters, dependsOnScope) })
}

func dependsOnScope(f *Filter) bool {
	return f.Name == "scope" || f.Name == "nth-match" || slices.ContainsFunc(f.List, func(c *Complex) bool {
		return !c.Local || c.Scoped || f.Name != "has" && len(c.Compounds) > 1
	})
}

func (p *cssParser) compound() (*Compound, error) {
	c := &Compound{}
	found := p.take("*")
	if !found {
		c.Tag = dom.LowerASCII(p.name())
		c.CSS, found = Escape(c.Tag), c.Tag != ""
	}
	for ; ; found = true {
		var err error
		switch p.skipComments(); {
		case p.take("#"):
			err = p.shorthand(c, "#", Attribute{Name: "id", Operator: "="})
		case p.take("."):
			err = p.shorthand(c, ".", Attribute{Name: "class", Operator: "~="})
		case p.take("["):
			err = p.attribute(c)
		case p.take(":"):
			err = p.pseudo(c)
		case p.peek() == '|':
			err = errNamespace
		case !found:
			err = p.expected("a tag, .class, #id, [attribute] or :pseudo-class")
		default:
			c.CSS = cmp.Or(c.CSS, "*")
			return c, nil
		}
		if err != nil {
			return nil, err
		}
	}
}

func (p *cssParser) shorthand(c *Compound, sign string, test Attribute) error {
	if test.Value = p.name(); test.Value == "" {
		return fmt.Errorf(`%w; for one that starts with a digit, write [%s%s"1st"]`,
			p.expected("a name after "+sign), test.Name, test.Operator)
	}
	test.Shorthand = true
	c.Attributes = append(c.Attributes, test)
	c.CSS += sign + Escape(test.Value)
	return nil
}

// attribute reads what follows a [.
func (p *cssParser) attribute(c *Compound) error {
	p.skipSpace()
	test := Attribute{Name: dom.LowerASCII(p.name())}
	p.skipSpace()
	for _, operator := range []string{"=", "~=", "|=", "^=", "$=", "*="} {
		if test.Name != "" && p.take(operator) {
			test.Operator = operator
			break
		}
	}
	switch {
	case test.Operator != "":
		if err := p.attributeValue(&test); err != nil {
			return err
		}
	case p.peek() == '|' || p.peek() == ':' || strings.HasPrefix(p.rest, "*|"):
		return errNamespace
	case test.Name == "":
		return p.expected("an attribute name")
	case p.take("!="):
		value, _, _ := strings.Cut(p.rest, "]")
		return fmt.Errorf("CSS has no !=; write :not([%s=%s])", test.Name, value)
	}
	if !p.take("]") {
		return p.expected("]")
	}
	c.Attributes = append(c.Attributes, test)
	c.CSS += test.CSS()
	return nil
}

func (p *cssParser) attributeValue(test *Attribute) (err error) {
	p.skipSpace()
	written, _, _ := strings.Cut(p.rest, "]")
	quoted := p.atString()
	if !quoted {
		test.Value = p.name()
	} else if test.Value, err = p.quoted(); err != nil {
		return err
	}
	p.skipSpace()
	test.IgnoreCase = p.take("i") || p.take("I")
	p.skipSpace()
	if !quoted && (test.Value == "" || p.rest != "" && p.peek() != ']') {
		return fmt.Errorf("the value needs quotes; write [%s%s%s]", test.Name, test.Operator, Quote(written))
	}
	return nil
}

// CSS writes the test in square brackets.
func (a Attribute) CSS() string {
	css := "[" + Escape(a.Name)
	if a.Operator != "" {
		css += a.Operator + Quote(a.Value)
	}
	if a.IgnoreCase {
		css += " i"
	}
	return css + "]"
}
