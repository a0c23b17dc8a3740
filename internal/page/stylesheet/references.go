package stylesheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/css"
)

// References returns the addresses of the files that a sheet or a style attribute names, as they are written.
// It leaves out a custom property's, which is relative to wherever that is used, and the names in conditions and namespaces.
// Of a font's sources it has the one that a browser takes, since sites leave the fallbacks out on purpose.
func References(text string) (refs []string) {
	lexer := css.NewLexer(parse.NewInputString(text))
	var isPassedOver, isImport, isFont bool
	var functions []string
	for previous := css.SemicolonToken; ; {
		kind, data := lexer.Next()
		switch kind {
		case css.ErrorToken:
			return slices.DeleteFunc(refs, func(ref string) bool { return ref == "" || ref[0] == '#' })
		case css.WhitespaceToken, css.CommentToken:
			continue
		case css.SemicolonToken, css.LeftBraceToken, css.RightBraceToken:
			isPassedOver, isImport, isFont, functions = false, false, false, nil
		case css.AtKeywordToken:
			isPassedOver, isImport = true, strings.EqualFold(string(data), "@import")
		case css.CustomPropertyNameToken:
			isPassedOver = isPassedOver || previous == css.SemicolonToken || previous == css.LeftBraceToken
		case css.IdentToken:
			isFont = isFont || strings.EqualFold(string(data), "src")
		case css.FunctionToken, css.LeftParenthesisToken:
			functions = append(functions, strings.ToLower(string(data)))
		case css.RightParenthesisToken:
			functions = functions[:max(len(functions)-1, 0)]
		case css.URLToken, css.StringToken:
			inSet := len(functions) > 0 && strings.HasSuffix(functions[len(functions)-1], "image-set(")
			address := addressIn(kind, string(data))
			if (isImport || !isPassedOver && (kind == css.URLToken || inSet)) && (!isFont || !bygoneFont.MatchString(address)) {
				refs, isPassedOver = append(refs, address), isPassedOver || isFont
			}
			isImport = false
		}
		previous = kind
	}
}

var bygoneFont = regexp.MustCompile(`(?i)\.(eot|svg)($|[?#])`)

var escape = regexp.MustCompile(`(?is)\\([0-9a-f]{1,6}\s?|.)`)

func addressIn(kind css.TokenType, token string) string {
	if kind == css.URLToken {
		_, token, _ = strings.Cut(strings.TrimSuffix(token, ")"), "(")
	}
	token = strings.TrimSpace(token)
	if len(token) > 1 && strings.ContainsRune(`"'`, rune(token[0])) {
		token = strings.TrimSuffix(token[1:], token[:1])
	}
	return escape.ReplaceAllStringFunc(token, func(escaped string) string {
		if code, err := strconv.ParseInt(strings.TrimSpace(escaped[1:]), 16, 32); err == nil {
			return string(rune(code))
		}
		return escaped[1:]
	})
}
