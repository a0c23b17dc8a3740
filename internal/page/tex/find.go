package tex

import (
	"regexp"
	"strings"
)

// A Part is a formula, or the text between two.
type Part struct {
	Text               string
	IsFormula, Display bool
}

var (
	// The groups are those of \(…\), \[…\], $$…$$, an environment and $…$.
	delimited = regexp.MustCompile(`(?s)\\\((.+?)\\\)|\\\[(.+?)\\\]|\$\$(.+?)\$\$|` +
		`(\\begin\{(?:equation|align|gather|multline|eqnarray)\*?\}.+?\\end\{(?:equation|align|gather|multline|eqnarray)\*?\})|` +
		`\$([^\s$](?:[^$\n]*[^\s$\\])?)\$`)
	// Prices and shell variables also stand between dollar signs.
	surelyTeX  = regexp.MustCompile(`\\[a-zA-Z]{2}|[_^]\{|\w\^\w|^[a-zA-Z](_\w)?$`)
	plainWords = regexp.MustCompile(`^[\s,]*(\pL{2,}[\s,.]*)*$`)
)

// Find splits text at the formulas that a typesetter's script would draw. It returns nil if there are none.
// With isMath, the text is known to be meant for one.
func Find(text string, isMath bool) (parts []Part) {
	if !strings.ContainsAny(text, `\$`) {
		return nil
	}
	done := 0
	for _, match := range delimited.FindAllStringSubmatchIndex(text, -1) {
		group := 1
		for match[2*group] < 0 {
			group++
		}
		source := text[match[2*group]:match[2*group+1]]
		needsProof := group == 5 || group == 3 && !strings.ContainsAny(source, `\^_=`)
		if !isMath && (plainWords.MatchString(source) || needsProof && !surelyTeX.MatchString(source)) {
			continue
		}
		parts = append(parts, Part{Text: text[done:match[0]]}, Part{Text: source, IsFormula: true, Display: group > 1 && group < 5})
		done = match[1]
	}
	if parts == nil {
		return nil
	}
	return append(parts, Part{Text: text[done:]})
}
