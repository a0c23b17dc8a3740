package xpath1

import (
	"errors"
	"fmt"
	"slices"
)

// precedence lists the binary operators, from the loosest.
var precedence = []struct {
	operators []string
	result    Type
}{
	{[]string{"or"}, Boolean},
	{[]string{"and"}, Boolean},
	{[]string{"=", "!="}, Boolean},
	{[]string{"<", "<=", ">", ">="}, Boolean},
	{[]string{"+", "-"}, Number},
	{[]string{"*", "div", "mod"}, Number},
}

type parser struct {
	tokens            []token
	depth, maxNesting int
}

// Parse reads an XPath 1.0 expression that yields nodes or a string.
func Parse(source string, maxNesting int) (*Expr, error) {
	tokens, err := lex(source)
	if err != nil {
		return nil, err
	}
	p := parser{tokens: tokens, maxNesting: maxNesting}
	expr, err := p.nested(p.expr)
	switch {
	case err != nil:
		return nil, err
	case p.peek(0).kind != endToken:
		return nil, p.expected("an operator or the end")
	case expr.Type == Number || expr.Type == Boolean:
		return nil, fmt.Errorf("it yields a %s, not links; select elements, attributes or text, "+
			"and put a test in square brackets, as in //a[@rel='next']", expr.Type)
	}
	return expr, nil
}

func (p *parser) peek(ahead int) token { return p.tokens[min(ahead, len(p.tokens)-1)] }

func (p *parser) next() string {
	text := p.tokens[0].text
	p.tokens = p.tokens[1:]
	return text
}

func (p *parser) take(text string) bool {
	if p.peek(0).text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) expected(what string) error {
	if p.peek(0).kind == endToken {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %.24q", what, p.peek(0).rest)
}

func (p *parser) nested(parse func() (*Expr, error)) (*Expr, error) {
	if p.depth++; p.depth > p.maxNesting {
		return nil, fmt.Errorf("it nests more than %d levels deep, which is the limit", p.maxNesting)
	}
	defer func() { p.depth-- }()
	return parse()
}

// until reads an expression and the bracket that closes it.
func (p *parser) until(closing string) (*Expr, error) {
	expr, err := p.nested(p.expr)
	if err == nil && !p.take(closing) {
		err = p.expected(closing)
	}
	return expr, err
}

func (p *parser) expr() (*Expr, error) { return p.binary(0) }

func (p *parser) binary(level int) (*Expr, error) {
	if level == len(precedence) {
		return p.unary()
	}
	left, err := p.binary(level + 1)
	for err == nil && slices.Contains(precedence[level].operators, p.peek(0).text) {
		operator := p.next()
		if operator == "=" && p.peek(0).text == "=" {
			return nil, errors.New("XPath has no ==; write =")
		}
		var right *Expr
		right, err = p.binary(level + 1)
		left = &Expr{Kind: Operator, Type: precedence[level].result, Text: operator, Args: []*Expr{left, right}}
	}
	return left, err
}

func (p *parser) unary() (*Expr, error) {
	if p.take("-") {
		operand, err := p.nested(p.unary)
		return &Expr{Kind: Operator, Type: Number, Text: "-", Args: []*Expr{operand}}, err
	}
	left, err := p.path()
	for err == nil && p.take("|") {
		var right *Expr
		if right, err = p.path(); err == nil && (left.Type != Nodes || right.Type != Nodes) {
			err = errors.New(`| joins paths only; between tests, write "or"`)
		}
		left = &Expr{Kind: Operator, Type: Nodes, Text: "|", Args: []*Expr{left, right}}
	}
	return left, err
}

// primary reads a literal, a call or a bracketed expression. It returns nil if none comes next.
func (p *parser) primary() (*Expr, error) {
	switch t := p.peek(0); {
	case t.kind == stringToken:
		return &Expr{Kind: Literal, Type: String, Text: p.next()}, nil
	case t.kind == numberToken:
		return &Expr{Kind: Literal, Type: Number, Text: p.next()}, nil
	case p.take("("):
		return p.until(")")
	case t.kind != nameToken || p.peek(1).text != "(" || slices.Contains(nodeTypes, t.text):
		return nil, nil
	}
	name := p.next()
	p.take("(")
	var args []*Expr
	for !p.take(")") {
		if len(args) > 0 && !p.take(",") {
			return nil, p.expected("a comma or )")
		}
		arg, err := p.nested(p.expr)
		if err != nil {
			return nil, err
		}
		args = append(args, arg)
	}
	return newCall(name, args)
}
