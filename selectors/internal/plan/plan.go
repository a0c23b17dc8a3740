package plan

import "github.com/yoink-browser/yoink/selectors/internal/xpath1"

// A Plan is a parsed selector. Its JSON is what the page script runs.
type Plan struct {
	Steps []*Step `json:"steps"`
	// Parents, if it is set, gives the elements from each of which Steps start.
	Parents *Plan `json:"parents,omitempty"`
	// NeedsStyles is set if the answer depends on layout.
	NeedsStyles bool `json:"-"`
}

// A Kind says which fields of a Step apply.
type Kind string

// The kinds of Step.
const (
	CSSStep     Kind = "css"
	XPathStep   Kind = "xpath"
	TextStep    Kind = "text"
	NthStep     Kind = "nth"
	VisibleStep Kind = "visible"
	HasStep     Kind = "has" // keeps the elements in which Steps find something: what follows a *capture
)

// A Step is one part of a >> chain.
type Step struct {
	Kind Kind       `json:"kind"`
	List []*Complex `json:"list,omitempty"`
	// Native is List as plain CSS, if it is that.
	Native string `json:"native,omitempty"`
	XPath  string `json:"xpath,omitempty"`
	// Expr is XPath parsed, and ScopedExpr the same as it is read after >>, where a leading slash starts at the element.
	Expr, ScopedExpr *xpath1.Expr `json:"-"`
	// String is set if XPath yields a string and not nodes.
	String  bool    `json:"string,omitempty"`
	Text    *Text   `json:"text,omitempty"`
	Index   int     `json:"index,omitempty"`
	Visible bool    `json:"visible,omitempty"`
	Steps   []*Step `json:"steps,omitempty"`
}

// A Complex is compounds joined by combinators.
type Complex struct {
	Compounds []*Compound `json:"compounds"`
	// Scoped is set if one of the compounds has :scope.
	Scoped bool `json:"scoped,omitempty"`
	// Anchored is set if the first compound is a bare :scope and others follow.
	Anchored bool `json:"anchored,omitempty"`
	// Local is set if, an anchor aside, each compound gives the same answer in every scope.
	Local bool `json:"local,omitempty"`
}

// A Compound is the tests on one element.
type Compound struct {
	// Combinator is " ", ">", "+" or "~": how the element relates to that of the compound before.
	Combinator string `json:"combinator"`
	// CSS is the part that a browser can match. Tag, Attributes and Pseudos are the same, taken apart.
	CSS        string      `json:"css"`
	Tag        string      `json:"-"`
	Attributes []Attribute `json:"-"`
	Pseudos    []Pseudo    `json:"-"`
	Filters    []*Filter   `json:"filters,omitempty"`
}

// An Attribute is an [attribute], #id or .class test.
type Attribute struct {
	Name, Operator, Value string
	IgnoreCase            bool
	// Shorthand is set for #id and .class, which ignore case in quirks mode.
	Shorthand bool
}

// A Pseudo is a standard pseudo-class.
type Pseudo struct {
	Name string
	// Argument is that of :lang() and the like.
	Argument string
	// A, B and Of are those of :nth-child(An+B of Of) and the like.
	A, B int
	Of   []*Complex
}

// A Filter is a pseudo-class that Playwright adds or redefines.
type Filter struct {
	// Name is "is", "not", "has", "scope", "visible", "nth-match", "text" or "has-text".
	Name  string     `json:"name"`
	List  []*Complex `json:"list,omitempty"`
	Text  *Text      `json:"text,omitempty"`
	Index int        `json:"index,omitempty"`
}

// A Mode says how a Text is compared.
type Mode string

// The modes of Text.
const (
	Contains Mode = "contains" // anywhere in the element's text, in any case
	Equals   Mode = "equals"   // a whole stretch of the element's own text
	Regexp   Mode = "regexp"
)

// A Text is what a text selector looks for. Value is normalized unless it is a regular expression.
type Text struct {
	Mode  Mode   `json:"mode"`
	Value string `json:"value"`
	Flags string `json:"flags,omitempty"`
}
