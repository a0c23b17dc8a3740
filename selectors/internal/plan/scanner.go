package plan

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const cssSpace = " \t\n\r\f"

// A scanner reads CSS tokens from the front of rest.
type scanner struct{ rest string }

func (s *scanner) peek() byte {
	if s.rest == "" {
		return 0
	}
	return s.rest[0]
}

func (s *scanner) take(prefix string) (ok bool) {
	s.rest, ok = strings.CutPrefix(s.rest, prefix)
	return ok
}

// skipSpace passes over white space and comments, and reports whether there was white space.
func (s *scanner) skipSpace() (spaced bool) {
	for {
		trimmed := strings.TrimLeft(s.rest, cssSpace)
		spaced = spaced || len(trimmed) < len(s.rest)
		s.rest = trimmed
		if !s.skipComments() {
			return spaced
		}
	}
}

func (s *scanner) skipComments() (skipped bool) {
	for s.take("/*") {
		_, s.rest, _ = strings.Cut(s.rest, "*/")
		skipped = true
	}
	return skipped
}

func (s *scanner) expected(what string) error {
	if s.rest == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %.24q", what, s.rest)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func startsName(c byte) bool {
	return c == '_' || c >= utf8.RuneSelf || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// name reads an identifier, or returns "" if none comes next.
func (s *scanner) name() string {
	if after := strings.TrimPrefix(s.rest, "-"); after == "" || !startsName(after[0]) && after[0] != '\\' && after[0] != '-' {
		return ""
	}
	var name strings.Builder
	for {
		switch c := s.peek(); {
		case startsName(c) || isDigit(c) || c == '-':
			name.WriteByte(c)
			s.rest = s.rest[1:]
		case c == '\\' && len(s.rest) > 1 && !strings.ContainsRune("\n\r\f", rune(s.rest[1])):
			name.WriteRune(s.escape())
		default:
			return name.String()
		}
	}
}

// escape reads a backslash and what it stands for.
func (s *scanner) escape() rune {
	s.take(`\`)
	digits := min(6, len(s.rest)-len(strings.TrimLeft(s.rest, "0123456789abcdefABCDEF")))
	if digits == 0 {
		r, size := utf8.DecodeRuneInString(s.rest)
		s.rest = s.rest[size:]
		return r
	}
	code, err := strconv.ParseInt(s.rest[:digits], 16, 32)
	s.rest = s.rest[digits:]
	if !s.take("\r\n") && strings.IndexByte(cssSpace, s.peek()) >= 0 {
		s.rest = s.rest[1:]
	}
	if err != nil || code == 0 || !utf8.ValidRune(rune(code)) {
		return utf8.RuneError
	}
	return rune(code)
}

func (s *scanner) atString() bool { return s.peek() == '"' || s.peek() == '\'' }

// quoted reads the string that comes next.
func (s *scanner) quoted() (string, error) {
	quote := s.rest[:1]
	s.take(quote)
	var text strings.Builder
	for !s.take(quote) {
		switch c := s.peek(); {
		case c == 0 || c == '\n' || c == '\r' || c == '\f':
			return "", errors.New("a string lacks its closing " + quote)
		case s.take("\\\n") || s.take("\\\r\n"):
		case c == '\\':
			text.WriteRune(s.escape())
		default:
			text.WriteByte(c)
			s.rest = s.rest[1:]
		}
	}
	return text.String(), nil
}

// Escape writes name as a CSS identifier.
func Escape(name string) string {
	var out strings.Builder
	for i, r := range name {
		if r >= utf8.RuneSelf || startsName(byte(r)) || i > 0 && (r == '-' || isDigit(byte(r))) {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, `\%06x `, r)
		}
	}
	return out.String()
}

var stringEscaper = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", `\a `, "\r", `\d `, "\f", `\c `)

// Quote writes text as a CSS string.
func Quote(text string) string { return `"` + stringEscaper.Replace(text) + `"` }
