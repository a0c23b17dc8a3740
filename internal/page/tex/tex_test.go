package tex

import (
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var formulas = map[string]string{
	`<mroot><mi>x</mi><mn>3</mn></mroot>`:                                             `\sqrt[3]{x}`,
	`<mi>sin</mi><mo>&#x2061;</mo><mi>θ</mi><mo>≤</mo><mn>1</mn>`:                     `\sin\theta\le1`,
	`<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>`:              `{a+b}^{2}`,
	`<munder><mi>lim</mi><mi>n</mi></munder><mover><mi>v</mi><mo>→</mo></mover>`:      `\lim_{n}\vec{v}`,
	`<mfenced><mi>a</mi><mi>b</mi></mfenced><mtext>5% {off}</mtext>`:                  `(a,b)\text{5\% \{off\}}`,
	`<mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr><mtr><mtd>3</mtd></mtr></mtable>`:     `\begin{matrix}1 & 2 \\ 3\end{matrix}`,
	`<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>`:    `{}_{6}^{14}C`,
	`<semantics><mi>x</mi><annotation encoding="StarMath">y</annotation></semantics>`: `x`,
}

func convert(mathML string) string {
	root, err := html.Parse(strings.NewReader("<math>" + mathML))
	if err != nil {
		return ""
	}
	return FromMathML(element.Find(root, atom.Math))
}

func TestFromMathML(t *testing.T) {
	for mathML, want := range formulas {
		if got := convert(mathML); got != want {
			t.Errorf("%s gave %s, want %s", mathML, got, want)
		}
	}
}

func FuzzTheTeXIsNoFarLargerThanItsMathML(f *testing.F) {
	for mathML := range formulas {
		f.Add(mathML)
	}
	f.Fuzz(func(t *testing.T, mathML string) {
		if got := convert(mathML); len(got) > 20*len(mathML) {
			t.Errorf("%q gave %q", mathML, got)
		}
	})
}

func TestPricesAndShellVariablesAreNoFormulas(t *testing.T) {
	for _, text := range []string{"from $5 to $10", "US$5/US$6", "$HOME/$USER_NAME", `write \[ and \] around it`, "cheap $$ or dear $$$"} {
		if parts := Find(text, false); parts != nil {
			t.Errorf("%s gave %v", text, parts)
		}
	}
}
