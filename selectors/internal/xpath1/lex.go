package xpath1

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

type tokenKind int

const (
	endToken tokenKind = iota
	signToken
	nameToken
	numberToken
	stringToken
)

type token struct {
	kind tokenKind
	text string
	rest string // the source from this token on
}

const (
	space  = " \t\r\n"
	ncName = `[\pL_][\pL\p{Nd}\p{Mn}\p{Mc}_.-]*`
)

var tokenPatterns = []struct {
	kind    tokenKind
	pattern *regexp.Regexp
}{
	{numberToken, regexp.MustCompile(`^(\d+(\.\d*)?|\.\d+)`)},
	{stringToken, regexp.MustCompile(`^("[^"]*"|'[^']*')`)},
	{nameToken, regexp.MustCompile(`^` + ncName + `(:(\*|` + ncName + `))?`)},
	{signToken, regexp.MustCompile(`^(//|::|\.\.|!=|<=|>=|[/()\[\]@,|+=<>*.-])`)},
}

func lex(source string) ([]token, error) {
	var tokens []token
	for {
		if source = strings.TrimLeft(source, space); source == "" {
			return append(tokens, token{}), nil
		}
		next, err := firstToken(source)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, next)
		source = source[len(next.text):]
	}
}

func firstToken(source string) (token, error) {
	for _, t := range tokenPatterns {
		if text := t.pattern.FindString(source); text != "" {
			return token{t.kind, text, source}, nil
		}
	}
	switch source[0] {
	case '"', '\'':
		return token{}, errors.New("a string lacks its closing " + source[:1])
	case '$':
		return token{}, errors.New("there are no XPath variables; write the value in quotes")
	case '&':
		return token{}, errors.New(`XPath has no &&; write "and"`)
	case '!':
		return token{}, errors.New("XPath has no !; write not(…)")
	}
	return token{}, fmt.Errorf("XPath cannot have %.24q outside plain quotes", source)
}
