package markdown

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
	"github.com/yoink-browser/yoink/internal/page/tex"
)

// newFormula returns a <math> that holds TeX, which is how the copy of a page keeps a formula.
func newFormula(source string, display bool) *html.Node {
	formula := element.New(atom.Math, element.NewText(strings.TrimSpace(printable(source))))
	if display {
		element.Set(formula, "display", "block")
	}
	return formula
}

// formulaOf returns the formula that n stands for as a whole, or nil.
func formulaOf(n *html.Node) *html.Node {
	if isTeXScript(n) {
		return newFormula(element.Text(n), strings.Contains(element.Attr(n, "type"), "display"))
	}
	if math := typesetMath(n); math != nil {
		return newFormula(tex.FromMathML(math), element.Attr(math, "display") == "block")
	}
	class := element.Attr(n, "class")
	switch {
	case n.Data == "mjx-container":
		// MathJax 4 draws no MathML, and notes the source on what it draws.
		for below := range n.Descendants() {
			if source := element.Attr(below, "data-latex"); source != "" {
				return newFormula(source, element.Attr(n, "display") == "true")
			}
		}
	case n.DataAtom == atom.Img && mathWords.HasAny(element.Words(class)) && element.Attr(n, "alt") != "":
		return newFormula(strings.Trim(element.Attr(n, "alt"), "$"), false)
	case n.DataAtom == atom.Code && strings.Contains(class, "language-math") && n.Parent != nil && n.Parent.DataAtom != atom.Pre:
		if len(element.ChildElements(n)) == 0 {
			return newFormula(element.Text(n), strings.Contains(class, "display"))
		}
	}
	return nil
}

var mathWords = element.NewVocabulary("math latex tex arithmatex")

func isTeXScript(n *html.Node) bool {
	return n.DataAtom == atom.Script && strings.HasPrefix(element.Attr(n, "type"), "math/tex")
}

// typesetMath returns n if it is MathML. Typesetters draw a formula in parts that screen readers skip, and put MathML beside those.
// For the element around them, it returns that MathML.
func typesetMath(n *html.Node) *html.Node {
	if n.DataAtom == atom.Math {
		return n
	}
	var spoken *html.Node
	drawn := false
	for child := range n.ChildNodes() {
		switch {
		case element.Attr(child, "aria-hidden") == "true":
			drawn = true
		case child.Type == html.ElementNode && spoken == nil:
			spoken = child
		case child.Type == html.ElementNode || element.HasWords(child):
			return nil
		}
	}
	if !drawn || spoken == nil {
		return nil
	}
	if inner := element.ChildElements(spoken); spoken.DataAtom != atom.Math && len(inner) == 1 {
		spoken = inner[0]
	}
	if spoken.DataAtom != atom.Math || element.HasWords(spoken.PrevSibling) || element.HasWords(spoken.NextSibling) {
		return nil
	}
	return spoken
}

// isDrawingOfScript knows what MathJax 2 puts before the script that has a formula's source.
func isDrawingOfScript(n *html.Node) bool {
	for range 3 {
		if class := element.Attr(n, "class"); !strings.Contains(class, "MathJax") && !strings.HasPrefix(class, "MJX") {
			return false
		}
		n = n.NextSibling
		if n == nil || isTeXScript(n) {
			return n != nil
		}
	}
	return false
}

// findFormulas replaces the TeX in a text node with formulas.
func findFormulas(text *html.Node) {
	if !strings.ContainsAny(text.Data, `\$`) {
		return
	}
	parts := tex.Find(text.Data, mathWords.HasAny(element.Words(element.Attr(text.Parent, "class"))))
	for _, part := range parts {
		if part.IsFormula {
			text.Parent.InsertBefore(newFormula(part.Text, part.Display), text)
		} else {
			text.Parent.InsertBefore(element.NewText(part.Text), text)
		}
	}
	if parts != nil {
		element.Remove(text)
	}
}

// A reader that knows no formulas must not find a tag or a link in one.
var formulaEscaper = strings.NewReplacer("<", "< ", "](", "] (", "][", "] [", "]:", "] :", `\$`, `\$`, `\\`, `\\`, "$", `\$`)

// formulaText returns a formula on one line, between its dollar signs.
func formulaText(formula *html.Node) string {
	var words []string
	for line := range strings.Lines(element.Text(formula)) {
		words = append(words, strings.Fields(formulaEscaper.Replace(withoutComment(line)))...)
	}
	if len(words) == 0 {
		return ""
	}
	sign := cmp.Or(map[string]string{"block": "$$"}[element.Attr(formula, "display")], "$")
	return sign + strings.Join(words, " ") + sign
}

// withoutComment cuts a TeX comment, which would swallow the rest of a formula once that is on one line.
func withoutComment(line string) string {
	for i := 0; i < len(line) && strings.HasSuffix(line, "\n"); i++ {
		switch line[i] {
		case '\\':
			i++
		case '%':
			return line[:i]
		}
	}
	return line
}
