// Package symbolfont knows the fonts that draw signs in place of letters, so that 5 µg is not read as 5 mg.
package symbolfont

import "strings"

// symbol is Adobe's encoding of the Symbol font from 0x20, and upperSymbol from 0xa0. The pieces of tall brackets are left out.
var (
	symbol      = []rune(" !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼")
	upperSymbol = []rune("€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑")
	wingdings   = map[rune]rune{
		0x22: '✂', 0x28: '☎', 0x2a: '✉', 0x4a: '☺', 0x4b: '😐', 0x4c: '☹', 0x6f: '☐', 0x71: '☐', 0x72: '☐', 0x78: '☒', 0xa8: '☐', 0xab: '★',
		0xdf: '←', 0xe0: '→', 0xe1: '↑', 0xe2: '↓', 0xe7: '←', 0xe8: '→', 0xe9: '↑', 0xea: '↓', 0xf0: '⇨',
		0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑',
	}
	wingdings2 = map[rune]rune{0x4f: '✗', 0x50: '✓', 0x51: '☒', 0x52: '☑', 0x53: '☒', 0x54: '☒', 0xa3: '☐'}
)

// privateBase is where Windows puts the codes of such fonts.
const privateBase = 0xf000

// IsPrivate reports whether a character has a meaning only in its font.
func IsPrivate(r rune) bool { return r >= privateBase+' ' && r <= privateBase+0xff }

// Decode returns what a font draws for a character. An ornament with no meaning of its own becomes a bullet.
func Decode(font string, r rune) rune {
	code := r
	if IsPrivate(r) {
		code -= privateBase
	}
	if code <= ' ' || code > 0xff {
		return min(r, code)
	}
	// A PDF puts the name of a subset before a plus.
	name := strings.ToLower(strings.ReplaceAll(font[strings.IndexByte(font, '+')+1:], " ", ""))
	isSymbol, signs := name == "symbol" || strings.HasPrefix(name, "symbolmt") || strings.HasPrefix(name, "symbol,"), map[rune]rune(nil)
	// LibreOffice draws both kinds with its own font, and keeps their codes. These are bullets far more often than Symbol's signs.
	if name == "opensymbol" && IsPrivate(r) {
		name, isSymbol = "wingdings", !strings.ContainsRune("§¨Øvnüû", code)
	}
	switch {
	case isSymbol && code < ' '+rune(len(symbol)):
		return symbol[code-' ']
	case isSymbol && code >= 0xa0 && code < 0xa0+rune(len(upperSymbol)):
		return upperSymbol[code-0xa0]
	case isSymbol && code == 0xf2:
		return '∫'
	case strings.HasPrefix(name, "wingdings2"):
		signs = wingdings2
	case strings.HasPrefix(name, "wingdings") && !strings.HasPrefix(name, "wingdings3"):
		signs = wingdings
	case !strings.Contains(name, "dings") && !strings.Contains(name, "dingbats"):
		return r
	}
	if sign, isKnown := signs[code]; isKnown {
		return sign
	}
	return '•'
}
