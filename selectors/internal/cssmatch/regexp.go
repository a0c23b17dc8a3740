package cssmatch

import (
	"regexp"
	"strings"

	"github.com/yoink-browser/yoink/selectors/internal/dom"
)

// jsSpace is the inside of a class that matches what JavaScript's \s does.
const jsSpace = `\t-\r \x{a0}\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`

var (
	// regexpPiece is an escape, a class or one character.
	regexpPiece = regexp.MustCompile(`(?s)\\.|\[(\\.|[^\]\\])*\]|.`)
	classPiece  = regexp.MustCompile(`(?s)\\.|.`)
	// sharedEscape means the same in both languages.
	sharedEscape = regexp.MustCompile(`^\\([dDwWtnrfv]|[[:punct:]])$`)
	// foreignSyntax finds what Go reads otherwise: a class at the end of a range, a count with a leading zero, modifiers.
	foreignSyntax = regexp.MustCompile(`\[(\\.|[^\]\\])*(\\[sdwSDW]-[^\]]|-\\[sdwSDW])|[{,]0\d|\(\?[^:<]`)
)

// compileRegexp returns a test that agrees with a JavaScript regular expression, and takes linear time.
// It stops the search for a pattern, or later a text, on which Go's regexp might not agree.
func compileRegexp(pattern, flags string) func(string) bool {
	translated, ok := translateRegexp(pattern, flags)
	compiled, err := regexp.Compile(translated)
	if !ok || err != nil {
		dom.Stop(dom.NeedsBrowser("the regular expression /" + pattern + "/" + flags + " needs JavaScript's engine"))
	}
	countsUnits := !strings.Contains(flags, "u") && countsCharacters(pattern)
	caseless := strings.Contains(flags, "i")
	differs := func(r rune) bool {
		// Go, unlike JavaScript, folds these signs into k, s, å, ω, θ and ß.
		return countsUnits && r > 0xffff || caseless && strings.ContainsRune("\u212a\u017f\u212b\u2126\u03f4\u1e9e", r)
	}
	return func(text string) bool {
		if strings.ContainsFunc(text, differs) || strings.ContainsFunc(pattern, differs) {
			dom.Stop(dom.NeedsBrowser("JavaScript's regular expressions treat some of the characters differently"))
		}
		return compiled.MatchString(text)
	}
}

// countsCharacters reports whether pattern may tell an emoji, which JavaScript sees as two characters, from a letter.
func countsCharacters(pattern string) bool {
	pieces := append(regexpPiece.FindAllString(pattern, -1), "")
	for i, piece := range pieces {
		wildcard := piece == "." || strings.HasPrefix(piece, "[^") ||
			strings.Contains(piece, `\S`) || strings.Contains(piece, `\D`) || strings.Contains(piece, `\W`)
		if wildcard && pieces[i+1] != "*" || strings.ContainsFunc(piece, func(r rune) bool { return r > 0xffff }) {
			return true
		}
	}
	return false
}

func translateRegexp(pattern, flags string) (translated string, ok bool) {
	var out strings.Builder
	if strings.Contains(flags, "i") {
		out.WriteString("(?i)")
	}
	for _, piece := range regexpPiece.FindAllString(pattern, -1) {
		switch {
		case piece == "." && strings.Contains(flags, "s"):
			piece = `(?s:.)`
		case piece == ".":
			piece = `[^\n\r\x{2028}\x{2029}]`
		case piece == `\s`:
			piece = "[" + jsSpace + "]"
		case piece == `\S`:
			piece = "[^" + jsSpace + "]"
		case piece[0] == '[':
			if piece, ok = translateClass(piece); !ok {
				return "", false
			}
		case piece[0] == '\\' && piece != `\b` && !sharedEscape.MatchString(piece):
			return "", false
		}
		out.WriteString(piece)
	}
	return out.String(), !strings.Contains(flags, "m") && !foreignSyntax.MatchString(pattern)
}

func translateClass(class string) (translated string, ok bool) {
	ok = class != "[]" && class != "[^]"
	translated = "[" + classPiece.ReplaceAllStringFunc(class[1:], func(piece string) string {
		switch {
		case piece == `\s`:
			return jsSpace
		case piece == "[":
			return `\[`
		case piece[0] == '\\' && !sharedEscape.MatchString(piece):
			ok = false
		}
		return piece
	})
	return translated, ok
}
