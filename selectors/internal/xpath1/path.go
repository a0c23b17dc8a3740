package xpath1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

var (
	nodeTypes = []string{"node", "text", "comment", "processing-instruction"}
	axes      = strings.Fields(`ancestor ancestor-or-self attribute child descendant descendant-or-self
		following following-sibling namespace parent preceding preceding-sibling self`)
)

func (p *parser) atSlash() bool { return p.peek(0).text == "/" || p.peek(0).text == "//" }

func (p *parser) atStep() bool {
	return p.peek(0).kind == nameToken || slices.Contains([]string{".", "..", "@", "*"}, p.peek(0).text)
}

// path reads a location path, or a primary expression with the predicates and steps that follow it.
func (p *parser) path() (*Expr, error) {
	start, err := p.primary()
	if err != nil {
		return nil, err
	}
	if start == nil {
		return p.steps(&Expr{Kind: Path, Type: Nodes, Absolute: p.atSlash()})
	}
	if start.Type != Nodes && (p.atSlash() || p.peek(0).text == "[") {
		return nil, fmt.Errorf("%s cannot follow a %s", p.peek(0).text, start.Type)
	}
	predicates, err := p.predicates()
	if err != nil {
		return nil, err
	}
	if len(predicates) > 0 {
		start = &Expr{Kind: Filter, Type: Nodes, Args: []*Expr{start}, Predicates: predicates}
	}
	if !p.atSlash() {
		return start, nil
	}
	return p.steps(&Expr{Kind: Path, Type: Nodes, Args: []*Expr{start}})
}

func (p *parser) steps(path *Expr) (*Expr, error) {
	for first := true; first || p.atSlash(); first = false {
		if p.take("//") {
			path.Steps = append(path.Steps, Step{Axis: "descendant-or-self", Test: "node()"})
		} else if p.take("/") && first && path.Absolute && !p.atStep() {
			break
		}
		step, err := p.step()
		if err != nil {
			return nil, err
		}
		path.Steps = append(path.Steps, step)
	}
	return path, nil
}

func (p *parser) step() (step Step, err error) {
	step.Axis = "child"
	switch {
	case p.take("."):
		return Step{Axis: "self", Test: "node()"}, nil
	case p.take(".."):
		return Step{Axis: "parent", Test: "node()"}, nil
	case p.take("@"):
		step.Axis = "attribute"
	case p.peek(1).text == "::":
		if step.Axis = p.next(); !slices.Contains(axes, step.Axis) {
			return step, fmt.Errorf("%s:: is not an axis; there are %s", step.Axis, strings.Join(axes, ", "))
		}
		p.take("::")
	}
	if step.Test, err = p.nodeTest(); err != nil {
		return step, err
	}
	step.LowerTest = dom.LowerASCII(step.Test)
	step.Predicates, err = p.predicates()
	return step, err
}

func (p *parser) nodeTest() (string, error) {
	if p.take("*") {
		return "*", nil
	}
	if p.peek(0).kind != nameToken {
		return "", p.expected("a name, a path or a value")
	}
	name := p.next()
	if strings.Contains(name, ":") {
		return "", fmt.Errorf("%s has a namespace prefix, and none is declared; write *[name()='%[1]s']", name)
	}
	if !p.take("(") {
		return name, nil
	}
	if !slices.Contains(nodeTypes, name) {
		return "", fmt.Errorf("%s() cannot be a step in XPath 1.0; put the path inside the call", name)
	}
	if name == "processing-instruction" && p.peek(0).kind == stringToken {
		p.next()
	}
	if !p.take(")") {
		return "", p.expected(")")
	}
	return name + "()", nil
}

func (p *parser) predicates() ([]*Expr, error) {
	var predicates []*Expr
	for p.take("[") {
		predicate, err := p.until("]")
		if err != nil {
			return nil, err
		}
		predicates = append(predicates, predicate)
	}
	return predicates, nil
}
