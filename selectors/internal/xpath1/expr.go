package xpath1

// A Type is one of XPath's four.
type Type string

// The types, named as errors name them.
const (
	Nodes   Type = "nodes"
	String  Type = "string"
	Number  Type = "number"
	Boolean Type = "boolean"
)

// A Kind says which fields of an Expr apply.
type Kind int

// The kinds of Expr.
const (
	Literal  Kind = iota // Text, with its quotes if it is a string
	Call                 // the function Text, on Args
	Operator             // Args joined by Text; a lone argument is negated
	Filter               // Args[0], narrowed by Predicates
	Path                 // Steps, from Args[0] if there is one, else from the root if Absolute, else from the context
)

// An Expr is an expression whose type has been checked.
type Expr struct {
	Kind       Kind
	Type       Type
	Text       string
	Args       []*Expr
	Predicates []*Expr
	Absolute   bool
	Steps      []Step
}

// A Step is one step of a path, with its abbreviations spelled out.
type Step struct {
	Axis string
	// Test is a name, "*", or a node type with its brackets, such as "text()".
	Test string
	// LowerTest is a name as HTML spells it.
	LowerTest  string
	Predicates []*Expr
}
