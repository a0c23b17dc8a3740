package office

import (
	"cmp"
	"html"
	"strings"
)

// mathML has, for each part of an Office formula, the element that MathML has for it and its parts in MathML's order.
var mathML = map[string][]string{
	"f": {"mfrac", "num", "den"}, "sSup": {"msup", "e", "sup"}, "sSub": {"msub", "e", "sub"}, "sSubSup": {"msubsup", "e", "sub", "sup"},
	"limLow": {"munder", "e", "lim"}, "limUpp": {"mover", "e", "lim"}, "rad": {"mroot", "e", "deg"},
}

// formula writes the children of n as one row of MathML.
func (a *archive) formula(n *node) {
	a.write("<mrow>")
	for _, part := range n.children {
		a.formulaPart(part)
	}
	a.write("</mrow>")
}

func (a *archive) formulaPart(n *node) {
	sign := func(name, otherwise string) string {
		if given := n.child(n.name+"Pr", name); given != nothing {
			return html.EscapeString(given.attr("val"))
		}
		return otherwise
	}
	each := func(name string, parent *node, tag string) {
		for _, part := range parent.all(name) {
			a.marked([]string{tag}, func() { a.formula(part) })
		}
	}
	switch shape := mathML[n.name]; {
	case strings.HasSuffix(n.name, "Pr") || n.name == "del" || n.name == "moveFrom":
	case n.name == "r" && n.child("rPr", "nor").isOn():
		a.write("<mtext>", html.EscapeString(n.child("t").text), "</mtext>")
	case n.name == "f" && sign("type", "") == "noBar":
		a.write(`<mfrac linethickness="0">`)
		a.formula(n.child("num"))
		a.formula(n.child("den"))
		a.write("</mfrac>")
	case n.name == "sPre":
		a.write("<msubsup><mrow></mrow>")
		a.formula(n.child("sub"))
		a.formula(n.child("sup"))
		a.write("</msubsup>")
		a.formula(n.child("e"))
	case n.name == "t":
		for _, r := range n.text {
			a.write("<mi>", html.EscapeString(string(r)), "</mi>")
		}
	case n.name == "rad" && len(n.child("deg").all("t")) == 0:
		each("e", n, "msqrt")
	case shape != nil:
		a.marked(shape[:1], func() {
			for _, name := range shape[1:] {
				a.formula(n.child(name))
			}
		})
	case n.name == "nary":
		a.write("<msubsup><mo>", sign("chr", "∫"), "</mo>")
		a.formula(n.child("sub"))
		a.formula(n.child("sup"))
		a.write("</msubsup>")
		a.formula(n.child("e"))
	case n.name == "d":
		a.write(`<mfenced open="`, sign("begChr", "("), `" close="`, sign("endChr", ")"), `" separators="`, sign("sepChr", "|"), `">`)
		each("e", n, "")
		a.write("</mfenced>")
	case n.name == "acc" || n.name == "bar":
		a.write("<mover>")
		a.formula(n.child("e"))
		a.write("<mo>", cmp.Or(tagIf(n.name == "bar", "¯"), sign("chr", "^")), "</mo></mover>")
	case n.name == "m":
		a.marked([]string{"mtable"}, func() {
			for _, row := range n.all("mr") {
				a.marked([]string{"mtr"}, func() { each("e", row, "") })
			}
		})
	case n.name == "eqArr":
		a.marked([]string{"mtable"}, func() { each("e", n, "mtr") })
	default:
		a.formula(n)
	}
}
