package markdown

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yoink-browser/yoink/internal/page/element"
)

var (
	// What starts a list, a heading, a quotation, a rule or a table. The group is where the backslash goes.
	blockStart = regexp.MustCompile(`^\s*(?:\d{1,9}()[.)](?:\s|$)|()(?:#+(?:\s|$)|>|[-+](?:\s|$))|[:|\s]*()[-=][-=:|\s]*$)`)
	entity     = regexp.MustCompile(`^&#?\w{1,32};`)
)

// Escape keeps inline text from being read as Markdown or HTML. It leaves alone what is safe, such as snake_case.
func Escape(text string) string {
	if !strings.ContainsAny(text, "\\`*_[]<&~") {
		return text
	}
	var out strings.Builder
	previous := ' '
	for i, r := range text {
		next, _ := utf8.DecodeRuneInString(text[min(i+1, len(text)):])
		switch {
		case strings.ContainsRune("\\`*[]~", r),
			r == '_' && (!element.IsAlphanumeric(previous) || !element.IsAlphanumeric(next)),
			r == '<' && next != ' ',
			r == '&' && entity.MatchString(text[i:]):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
		previous = r
	}
	return out.String()
}

// escapeLineStart does the same for what has a meaning only at the start of a line.
func escapeLineStart(text string) string {
	found := blockStart.FindStringSubmatchIndex(text)
	if found == nil {
		return text
	}
	at := max(found[2], found[4], found[6])
	return text[:at] + `\` + text[at:]
}
