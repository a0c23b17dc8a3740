package xpatheval

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/antchfx/xpath"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/xpath1"
)

// A formula is an expression with each part that reads the document replaced by an attribute, as in
// contains(@v0, 'x'). The library evaluates it on a stand-in element that carries those parts' values.
type formula struct {
	compiled *xpath.Expr
	operands []operand
}

type operand struct {
	name string
	expr *xpath1.Expr
	// as is Nodes for the values of all its items, else the type to which it is converted.
	as xpath1.Type
	// numeric is set if its values will be read as numbers.
	numeric bool
}

// documentFunctions are those that Evaluator.ask answers.
var documentFunctions = []string{"position", "last", "count", "name", "local-name", "namespace-uri", "lang"}

var contextItem = &xpath1.Expr{Kind: xpath1.Path, Type: xpath1.Nodes}

func newFormula(expr *xpath1.Expr) *formula {
	f := &formula{}
	var err error
	if f.compiled, err = xpath.Compile(f.write(expr)); err != nil {
		dom.Stop(dom.NeedsBrowser(err.Error()))
	}
	return f
}

func (f *formula) operand(expr *xpath1.Expr, as xpath1.Type, numeric bool) string {
	name := "v" + strconv.Itoa(len(f.operands))
	f.operands = append(f.operands, operand{name, expr, as, numeric})
	if as == xpath1.Nodes {
		return "@" + name
	}
	return fmt.Sprintf("%s(@%s)", as, name)
}

// write returns the source for expr, which does not yield nodes.
func (f *formula) write(expr *xpath1.Expr) string {
	switch {
	case expr.Kind == xpath1.Literal && expr.Type == xpath1.Number:
		return "number('" + expr.Text + "')"
	case expr.Kind == xpath1.Literal:
		return splitSurrogates(expr.Text)
	case expr.Kind == xpath1.Operator:
		return f.writeOperator(expr)
	case slices.Contains(documentFunctions, expr.Text):
		return f.operand(expr, expr.Type, false)
	}
	args := expr.Args
	if len(args) == 0 && expr.Type != xpath1.Boolean {
		args = []*xpath1.Expr{contextItem}
	}
	written := make([]string, len(args))
	for i, arg := range args {
		written[i] = f.writeAs(arg, parameterType(expr.Text, i))
	}
	return expr.Text + "(" + strings.Join(written, ",") + ")"
}

func parameterType(function string, index int) xpath1.Type {
	switch {
	case function == "sum":
		return xpath1.Nodes
	case function == "boolean" || function == "not":
		return xpath1.Boolean
	case function == "substring" && index > 0, slices.Contains([]string{"number", "floor", "ceiling", "round"}, function):
		return xpath1.Number
	}
	return xpath1.String
}

// writeAs returns the source for expr converted to a type. As Nodes, it is a set of numbers.
func (f *formula) writeAs(expr *xpath1.Expr, as xpath1.Type) string {
	switch {
	case expr.Type == xpath1.Nodes:
		return f.operand(expr, as, as == xpath1.Number || as == xpath1.Nodes)
	case expr.Type == as:
		return f.write(expr)
	case expr.Type == xpath1.String && as == xpath1.Number:
		// XPath has no exponents, but the library reads them.
		return "number(translate(" + f.write(expr) + ",'eE','xx'))"
	case expr.Type == xpath1.Number && as == xpath1.String:
		return f.operand(expr, as, false)
	}
	return fmt.Sprintf("%s(%s)", as, f.write(expr))
}

func (f *formula) writeOperator(expr *xpath1.Expr) string {
	if len(expr.Args) == 1 {
		return "(number('-1') * " + f.writeAs(expr.Args[0], xpath1.Number) + ")"
	}
	either := func(t xpath1.Type) bool { return expr.Args[0].Type == t || expr.Args[1].Type == t }
	equality := expr.Text == "=" || expr.Text == "!="
	as := xpath1.Number
	switch {
	case expr.Text == "and" || expr.Text == "or", either(xpath1.Boolean) && (equality || either(xpath1.Nodes) && expr.Type == xpath1.Boolean):
		as = xpath1.Boolean
	case equality && !either(xpath1.Number):
		as = xpath1.String
	}
	side := func(arg *xpath1.Expr) string {
		if comparesEach := arg.Type == xpath1.Nodes && expr.Type == xpath1.Boolean && as != xpath1.Boolean; comparesEach {
			return f.operand(arg, xpath1.Nodes, as == xpath1.Number)
		}
		return f.writeAs(arg, as)
	}
	return "(" + side(expr.Args[0]) + " " + expr.Text + " " + side(expr.Args[1]) + ")"
}

// Chromium measures and cuts strings in UTF-16 units, and the library in runes. So while the library has a string,
// each half of a surrogate pair is a rune of its own, moved up to a private plane.
const surrogateShift = 0xf0000

func isAstral(r rune) bool { return r > 0xffff }

func splitSurrogates(text string) string {
	if !strings.ContainsFunc(text, isAstral) {
		return text
	}
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(text)) {
		if r := rune(unit); utf16.IsSurrogate(r) {
			out.WriteRune(r + surrogateShift)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func joinSurrogates(text string) string {
	if !strings.ContainsFunc(text, isAstral) {
		return text
	}
	var units []uint16
	for _, r := range text {
		units = append(units, uint16(r%surrogateShift))
	}
	return string(utf16.Decode(units))
}
