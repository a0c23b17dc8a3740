package tex

import (
	"strings"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	functions = element.NewVocabulary(`sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg lim max min sup inf
		det dim gcd arg deg ker`)
	fonts = map[string]string{
		"bold": `\mathbf`, "bold-italic": `\boldsymbol`, "double-struck": `\mathbb`, "script": `\mathcal`, "fraktur": `\mathfrak`,
		"sans-serif": `\mathsf`, "monospace": `\mathtt`,
	}
	// accents are by the element's name and the sign.
	accents = map[string]string{
		"mover^": `\hat`, "moverˆ": `\hat`, "mover~": `\tilde`, "mover˜": `\tilde`, "mover¯": `\overline`, "mover‾": `\overline`,
		"mover―": `\overline`, "mover→": `\vec`, "mover\u20d7": `\vec`, "mover˙": `\dot`, "mover¨": `\ddot`, "mover⏞": `\overbrace`,
		"munder_": `\underline`, "munder―": `\underline`, "munder⏟": `\underbrace`,
	}
	// commands has the signs that TeX spells out. Any other is written as it is.
	commands = func() map[rune]string {
		// The first four are MathML's invisible operators.
		commands := map[rune]string{'\u2061': "", '\u2062': "", '\u2063': "", '\u2064': "", '−': "-", '′': "'", '∗': "*", '∣': "|"}
		for pair := range strings.FieldsSeq(`αalpha βbeta γgamma δdelta ϵepsilon εvarepsilon ζzeta ηeta θtheta ϑvartheta ιiota κkappa
			λlambda μmu νnu ξxi πpi ρrho σsigma τtau υupsilon ϕphi φvarphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma
			ΦPhi ΨPsi ΩOmega ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ∞infty ∂partial ∇nabla ±pm ∓mp ×times ÷div ⋅cdot
			·cdot ∘circ ≤le ≥ge ≠ne ≈approx ≡equiv ∼sim ≃simeq ≅cong ∝propto ≪ll ≫gg ∈in ∉notin ⊂subset ⊃supset ⊆subseteq ⊇supseteq ∪cup
			∩cap ∖setminus ∅emptyset ∀forall ∃exists ¬neg ∧wedge ∨vee ⊕oplus ⊗otimes ⊥perp ∥parallel ∠angle →to ←leftarrow ↔leftrightarrow
			⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto …ldots ⋯cdots ⋮vdots ⋱ddots ⟨langle ⟩rangle ⌊lfloor ⌋rfloor ⌈lceil ⌉rceil ‖|
			ℏhbar ℓell ℜRe ℑIm ℵaleph ℝmathbb{R} ℕmathbb{N} ℤmathbb{Z} ℚmathbb{Q} ℂmathbb{C} \backslash {{ }} $$ %% && ## __`) {
			runes := []rune(pair)
			commands[runes[0]] = `\` + string(runes[1:])
		}
		return commands
	}()
)
