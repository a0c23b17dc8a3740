package xpatheval

import (
	"math"
	"strconv"
	"strings"

	"github.com/antchfx/htmlquery"
	"github.com/antchfx/xpath"
	"golang.org/x/net/html"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
	"github.com/yoink-browser/yoink/selectors/internal/xpath1"
)

// String returns what an expression of type String yields from a node.
func (e *Evaluator) String(expr *xpath1.Expr, from dom.ID) string {
	return e.text(expr, focus{NodeItem(from), 1, 1})
}

func (e *Evaluator) text(expr *xpath1.Expr, at focus) string {
	if expr.Type == xpath1.Nodes {
		if item, ok := e.first(expr, at); ok {
			return e.stringValue(item)
		}
		return ""
	}
	switch value := e.compute(expr, at).(type) {
	case bool:
		return strconv.FormatBool(value)
	case float64:
		if value != math.Trunc(value) || math.Abs(value) >= 1e6 {
			dom.Stop(dom.NeedsBrowser("the XPath turns a fraction or a large number into a string"))
		}
		return strconv.Itoa(int(value))
	default:
		return joinSurrogates(value.(string))
	}
}

func (e *Evaluator) number(expr *xpath1.Expr, at focus) float64 {
	if whole, err := strconv.Atoi(expr.Text); err == nil {
		return float64(whole)
	}
	return e.compute(expr, at).(float64)
}

// truth converts expr to a boolean. It settles "and", "or" and not() itself, to skip what they do not need.
func (e *Evaluator) truth(expr *xpath1.Expr, at focus) bool {
	switch {
	case expr.Type == xpath1.Nodes:
		return e.exists(expr, at)
	case expr.Type == xpath1.String:
		return e.text(expr, at) != ""
	case expr.Type == xpath1.Number:
		number := e.number(expr, at)
		return number != 0 && !math.IsNaN(number)
	case expr.Text == "and":
		return e.truth(expr.Args[0], at) && e.truth(expr.Args[1], at)
	case expr.Text == "or":
		return e.truth(expr.Args[0], at) || e.truth(expr.Args[1], at)
	case expr.Text == "not":
		return !e.truth(expr.Args[0], at)
	}
	return e.compute(expr, at).(bool)
}

func (e *Evaluator) first(expr *xpath1.Expr, at focus) (Item, bool) {
	items := e.items(expr, at)
	if len(items) == 0 {
		return 0, false
	}
	e.requireOrder(items[:min(2, len(items))])
	return items[0], true
}

// compute returns the bool, float64 or string that the library makes of expr.
func (e *Evaluator) compute(expr *xpath1.Expr, at focus) any {
	f := e.formulas[expr]
	if f == nil {
		f = newFormula(expr)
		e.formulas[expr] = f
	}
	standIn := &html.Node{Type: html.ElementNode}
	for _, o := range f.operands {
		for _, value := range e.operandValues(o, at) {
			e.watch.Tick()
			if o.numeric && strings.ContainsAny(value, "eE") {
				value = "" // XPath has no exponents
			}
			standIn.Attr = append(standIn.Attr, html.Attribute{Key: o.name, Val: splitSurrogates(value)})
		}
	}
	return f.compiled.Evaluate(watchedNavigator{htmlquery.CreateXPathNavigator(standIn), e.watch})
}

// operandValues returns the values of the attributes that stand for an operand. False has none.
func (e *Evaluator) operandValues(o operand, at focus) (values []string) {
	switch isNodes := o.expr.Type == xpath1.Nodes; {
	case o.as == xpath1.Nodes:
		for _, item := range e.items(o.expr, at) {
			values = append(values, e.stringValue(item))
		}
	case o.as == xpath1.Boolean:
		if isNodes && e.exists(o.expr, at) || !isNodes && e.inLanguage(e.text(o.expr.Args[0], at), at.item) {
			values = []string{""}
		}
	case isNodes || o.as != o.expr.Type:
		values = []string{e.text(o.expr, at)}
	default:
		values = []string{e.ask(o.expr, at)}
	}
	return values
}

// ask answers a call of one of documentFunctions other than lang().
func (e *Evaluator) ask(call *xpath1.Expr, at focus) string {
	switch call.Text {
	case "position":
		return strconv.Itoa(at.position)
	case "last":
		return strconv.Itoa(at.size)
	case "count":
		return strconv.Itoa(len(e.items(call.Args[0], at)))
	}
	item, ok := at.item, true
	if len(call.Args) > 0 {
		item, ok = e.first(call.Args[0], at)
	}
	switch name, local, uri := e.names(item); {
	case !ok:
		return ""
	case call.Text == "name":
		return name
	case call.Text == "local-name":
		return local
	default:
		return uri
	}
}

// inLanguage is lang(), which reads only xml:lang in the XML namespace, and so only on SVG and MathML.
func (e *Evaluator) inLanguage(language string, item Item) bool {
	for n := e.tree.Node(item.Node()); n != nil; n = n.Parent {
		if value, ok := dom.Attribute(n, "xml:lang"); ok && n.Namespace != "" {
			return strings.HasPrefix(dom.LowerASCII(value)+"-", dom.LowerASCII(language)+"-")
		}
	}
	return false
}

// byID is id().
func (e *Evaluator) byID(arg *xpath1.Expr, at focus) (found []Item) {
	if e.ids == nil {
		e.ids = map[string]Item{}
		for element := range e.tree.ElementsBelow(dom.Root) {
			if id, ok := dom.Attribute(e.tree.Node(element), "id"); ok && e.ids[id] == 0 {
				e.ids[id] = NodeItem(element)
			}
		}
	}
	var lists []string
	if arg.Type == xpath1.Nodes {
		lists = e.operandValues(operand{expr: arg, as: xpath1.Nodes}, at)
	} else {
		lists = []string{e.text(arg, at)}
	}
	for id := range strings.FieldsFuncSeq(strings.Join(lists, " "), func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }) {
		if element, ok := e.ids[id]; ok {
			found = append(found, element)
		}
	}
	return inOrder(found)
}

// A watchedNavigator lets a context end the library's comparison of two large sets.
type watchedNavigator struct {
	*htmlquery.NodeNavigator
	watch *dom.Watch
}

func (w watchedNavigator) Copy() xpath.NodeNavigator {
	moved := *w.NodeNavigator
	return watchedNavigator{&moved, w.watch}
}

func (w watchedNavigator) MoveTo(other xpath.NodeNavigator) bool {
	return w.NodeNavigator.MoveTo(other.(watchedNavigator).NodeNavigator)
}

func (w watchedNavigator) MoveToNextAttribute() bool {
	w.watch.Tick()
	return w.NodeNavigator.MoveToNextAttribute()
}
