package plan

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

// plainPseudos are Chromium's pseudo-classes that take no argument.
var plainPseudos = strings.Fields(`active any-link autofill checked default defined disabled empty enabled
	first-child first-of-type focus focus-visible focus-within fullscreen host hover in-range indeterminate invalid
	last-child last-of-type link modal only-child only-of-type open optional out-of-range picture-in-picture
	placeholder-shown popover-open read-only read-write required root target user-invalid user-valid valid visited`)

// pseudoAdvice says what to write for the pseudo-classes of jQuery and other tools.
var pseudoAdvice = map[string]string{
	"contains":    `write :has-text("…")`,
	"icontains":   `write :has-text("…")`,
	"containsown": `write :text("…")`,
	"matches":     `write :is(…) for selectors, or :text-matches("…") for a regular expression`,
	"first":       "write >> nth=0 after the selector, or :first-child",
	"last":        "write >> nth=-1 after the selector, or :last-child",
	"eq":          "write >> nth=N after the selector",
	"nth":         "write >> nth=N after the selector",
	"gt":          "write :nth-child(n+N), or XPath such as (//a)[position() > N]",
	"lt":          "write :nth-child(-n+N), or XPath such as (//a)[position() < N]",
	"even":        "write :nth-child(even)",
	"odd":         "write :nth-child(odd)",
	"hidden":      "write :not(:visible)",
	"parent":      "write :not(:empty), or >> .. for an element's parent",
	"header":      "write :is(h1, h2, h3, h4, h5, h6)",
	"selected":    "write :checked",
	"light":       "write XPath, which stays out of shadow roots",
	"above":       layoutAdvice,
	"below":       layoutAdvice,
	"left-of":     layoutAdvice,
	"right-of":    layoutAdvice,
	"near":        layoutAdvice,
}

const layoutAdvice = "select by structure instead, with +, ~ or :has()"

var anPlusB = regexp.MustCompile(`^(?i)(?:(odd)|(even)|([+-]?\d*)n(?:\s*([+-])\s*(\d+))?|([+-]?\d+))`)

// pseudo reads what follows a colon.
func (p *cssParser) pseudo(c *Compound) error {
	if p.take(":") {
		return pseudoElementError(dom.LowerASCII(p.name()))
	}
	start := p.rest
	name := dom.LowerASCII(p.name())
	if name == "" {
		return p.expected("a pseudo-class after the colon")
	}
	if advice, ok := pseudoAdvice[name]; ok {
		return fmt.Errorf(":%s is not supported; %s", name, advice)
	}
	pseudo := Pseudo{Name: name}
	var filter *Filter
	var err error
	switch {
	case p.take("("):
		p.skipSpace()
		if filter, err = p.arguments(&pseudo); err != nil {
			return err
		}
		if p.skipSpace(); !p.take(")") {
			return p.expected("the ) that closes :" + name + "(")
		}
	case name == "scope" || name == "visible":
		filter = &Filter{Name: name}
		p.plan.NeedsStyles = p.plan.NeedsStyles || name == "visible"
	case !slices.Contains(plainPseudos, name):
		return fmt.Errorf(":%s is not a pseudo-class, or lacks its argument; "+
			`if the colon is part of a name, escape it, as in .md\:flex`, name)
	}
	switch {
	case filter == nil:
		c.Pseudos = append(c.Pseudos, pseudo)
		c.CSS += ":" + start[:len(start)-len(p.rest)]
	case p.standard && (filter.List == nil || filter.Name == "nth-match"):
		return fmt.Errorf(":%s cannot be used within :nth-child(of …) or :host(); write :nth-match(…, N)", name)
	default:
		c.Filters = append(c.Filters, filter)
	}
	return nil
}

func pseudoElementError(name string) error {
	switch name {
	case "attr":
		return errors.New("::attr() is Scrapy's; for links use the attribute option (--attribute), " +
			"and for a field write XPath that ends in the attribute, such as xpath=.//a/@href")
	case "text":
		return errors.New("::text is Scrapy's; leave it out, since a field or a link has its text, or write XPath that ends in /text()")
	}
	return fmt.Errorf("::%s is a pseudo-element, and only elements can be selected; leave it out", name)
}

// arguments reads what is between a pseudo-class's brackets. It returns a Filter, or else fills in pseudo.
func (p *cssParser) arguments(pseudo *Pseudo) (*Filter, error) {
	switch name := pseudo.Name; name {
	case "is", "where", "not", "has":
		return p.logical(strings.Replace(name, "where", "is", 1))
	case "nth-match":
		return p.nthMatch()
	case "text", "text-is", "has-text", "text-matches":
		return p.textFilter(name)
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		return nil, p.nth(pseudo)
	case "lang", "dir", "state":
		if pseudo.Argument = p.name(); pseudo.Argument == "" {
			return nil, p.expected("an unquoted name in :" + name + "()")
		}
		return nil, nil
	case "host", "host-context":
		list, err := p.standardList()
		if err == nil && (len(list) > 1 || len(list[0].Compounds) > 1) {
			err = fmt.Errorf(":%s() takes one selector, without combinators", name)
		}
		return nil, err
	}
	return nil, fmt.Errorf(":%s() is not a pseudo-class that takes an argument", pseudo.Name)
}

func (p *cssParser) logical(name string) (*Filter, error) {
	if p.standard && name == "has" {
		if p.inHas {
			return nil, errors.New(":has() cannot be nested within :nth-child(of …)")
		}
		p.inHas = true
		defer func() { p.inHas = false }()
	}
	list, err := p.list(!p.standard || name == "has")
	return &Filter{Name: name, List: list}, err
}

func (p *cssParser) standardList() ([]*Complex, error) {
	defer func(was bool) { p.standard = was }(p.standard)
	p.standard = true
	return p.list(false)
}

func (p *cssParser) nthMatch() (*Filter, error) {
	list, err := p.list(true)
	if err != nil {
		return nil, err
	}
	p.take(",")
	p.skipSpace()
	after := strings.TrimLeft(p.rest, "0123456789")
	index, err := strconv.ParseInt(p.rest[:len(p.rest)-len(after)], 10, 32)
	if err != nil || index < 1 {
		return nil, errors.New(":nth-match() takes a selector and a position from 1, as in :nth-match(a, 2)")
	}
	p.rest = after
	return &Filter{Name: "nth-match", List: list, Index: int(index)}, nil
}

func (p *cssParser) textFilter(name string) (*Filter, error) {
	if !p.atString() {
		written, _, _ := strings.Cut(p.rest, ")")
		return nil, fmt.Errorf("the text needs quotes; write :%s(%s)", name, Quote(written))
	}
	value, err := p.quoted()
	if err != nil {
		return nil, err
	}
	filter := &Filter{Name: "text", Text: &Text{Mode: Contains, Value: dom.Normalize(value)}}
	switch name {
	case "has-text":
		filter.Name = name
	case "text-is":
		filter.Text.Mode = Equals
	case "text-matches":
		var flags string
		if p.skipSpace(); p.take(",") {
			if p.skipSpace(); !p.atString() {
				return nil, p.expected(`quoted flags, such as "i",`)
			}
			if flags, err = p.quoted(); err != nil {
				return nil, err
			}
		}
		filter.Text, err = parseRegexp(value, flags)
	}
	return filter, err
}

// nth reads An+B, and for the -child forms an optional "of" list.
func (p *cssParser) nth(pseudo *Pseudo) (err error) {
	m := anPlusB.FindStringSubmatch(p.rest)
	if m == nil {
		return p.expected("a position such as 2, odd or 3n+1")
	}
	p.take(m[0])
	a, b := m[3], cmp.Or(m[4]+m[5], "0")
	switch {
	case m[1] != "":
		a, b = "2", "1"
	case m[2] != "":
		a = "2"
	case m[6] != "":
		a, b = "0", m[6]
	case strings.Trim(a, "+-") == "":
		a += "1"
	}
	step, errA := strconv.ParseInt(a, 10, 30)
	offset, errB := strconv.ParseInt(b, 10, 30)
	if errA != nil || errB != nil {
		return fmt.Errorf("the position %s is out of range", m[0])
	}
	pseudo.A, pseudo.B = int(step), int(offset)
	if p.skipSpace() && strings.HasSuffix(pseudo.Name, "-child") {
		before := p.rest
		if p.name() != "of" {
			p.rest = before
			return nil
		}
		pseudo.Of, err = p.standardList()
	}
	return err
}
